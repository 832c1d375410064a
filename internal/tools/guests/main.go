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

var (
	thread = flag.Bool("thread", true, "turn forward jumps into direct branches")
	prune  = flag.Bool("prune", true, "close the unused ways through each function's br_table")
)

// coldPackages are compiled without inlining. No guest spends time in them, and the download is about 2% smaller.
var coldPackages = []string{"fmt", "internal/poll", "log", "mime", "os", "reflect", "regexp/syntax", "syscall", "time"}

func main() {
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: guests [-thread=false] [-prune=false] PACKAGE OUT.wasm.gz")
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
