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

// The figures are for drawing rows, searching and analysing under wazero, on the benchmark's review of 1 MiB with Go 1.26.
var (
	// Without it, each takes 1.5 to 2 times as long.
	nest = flag.Bool("nest", true, "turn Go's jumps into blocks and loops")
	// After nest, it saves another tenth.
	base = flag.Bool("base", true, "reach each function's variables from one base")
)

var yield = flag.Bool("yield", false, "call the host often, which a guest under wazero must")

// coldPackages are compiled without inlining. No guest spends time in them, and the download is about 2% smaller.
var coldPackages = []string{"fmt", "internal/poll", "log", "mime", "os", "reflect", "regexp/syntax", "syscall", "time"}

func main() {
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: guests [-nest=false] [-base=false] [-yield] PACKAGE OUT.wasm.gz")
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
	if *nest {
		module = rewriteFunctions(module, optimise)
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

// optimise keeps the shape of the few functions that are written by hand.
func optimise(code []instruction) []instruction {
	size, isUsual := frameSize(code)
	if f := parseFunction(code); isUsual && f != nil {
		if *base {
			f.fixFrameBase(size)
		}
		code = dropBlocks(simplify(f.nest()))
	}
	return addElses(simplify(code))
}
