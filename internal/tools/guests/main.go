// Command guests compiles a guest to wasm, rewrites its jumps and compresses it. The same source gives the same bytes.
package main

import (
	"bytes"
	"errors"
	"flag"
	"log"
	"os"

	"github.com/klauspost/compress/gzip"

	"github.com/quire-review/quire/internal/tools/shell"
)

// A pass stays only while it saves a fifth of some work's time. The figures are medians of 13 runs under wazero on the
// benchmark's review of 16 MiB, with Go 1.26: drawing the rows of every seventh file, searching, and analysing.
var (
	// It saves 20% of the time for rows, 21% for a search and 11% for the analysis, and 5% of the download.
	thread = flag.Bool("thread", true, "turn forward jumps into direct branches")
	// After thread, it saves another 20% for rows, 22% for a search and 9% for the analysis. Alone it saves nothing.
	prune = flag.Bool("prune", true, "close the unused ways through each function's br_table")
)

var yield = flag.Bool("yield", false, "call the host often, which a guest under wazero must")

// coldPackages are compiled without inlining. No guest spends time in them, and the download is about 2% smaller.
var coldPackages = []string{"fmt", "internal/poll", "log", "mime", "os", "reflect", "regexp/syntax", "syscall", "time"}

func main() {
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: guests [-thread=false] [-prune=false] [-yield] PACKAGE OUT.wasm.gz")
	}
	if err := build(flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func build(pkg, out string) error {
	module, err := compile(pkg, out+".linked")
	if err != nil {
		return err
	}
	if *thread {
		module = rewriteFunctions(module, threadJumps)
	}
	if *prune {
		module = rewriteFunctions(module, pruneDispatch)
	}
	if *yield {
		module = addYields(module)
	}
	module = joinData(module)
	var compressed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression) // fails only for an unknown level
	_, err = zipper.Write(module)
	if err := errors.Join(err, zipper.Close()); err != nil {
		return err
	}
	return os.WriteFile(out, compressed.Bytes(), 0o644)
}

func compile(pkg, scratchFile string) ([]byte, error) {
	defer os.Remove(scratchFile)
	args := []string{"build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid="}
	for _, cold := range coldPackages {
		args = append(args, "-gcflags="+cold+"=-l")
	}
	args = append(args, "-o", scratchFile, pkg)
	wasi := shell.Shell{Env: []string{"GOOS=wasip1", "GOARCH=wasm", "GOFLAGS=", "CGO_ENABLED=0"}}
	if _, err := wasi.Run("go", args...); err != nil {
		return nil, err
	}
	return os.ReadFile(scratchFile)
}
