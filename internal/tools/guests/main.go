// Command build compiles a guest to wasm, threads its jumps and compresses it. The same source gives the same bytes.
//
//	go run ./build PACKAGE OUT.wasm.gz
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
)

// coldPackages are compiled without inlining. No guest spends time in them, and the download is about 2% smaller.
var coldPackages = []string{"fmt", "internal/poll", "log", "mime", "os", "reflect", "regexp/syntax", "syscall", "time"}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: build PACKAGE OUT.wasm.gz")
		os.Exit(2)
	}
	if err := build(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func build(pkg, out string) error {
	scratch, err := os.MkdirTemp("", "quire-guest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "guest.wasm")
	args := []string{"build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", path}
	for _, cold := range coldPackages {
		args = append(args, "-gcflags="+cold+"=-l")
	}
	compile := exec.CommandContext(context.Background(), "go", append(args, pkg)...)
	compile.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOFLAGS=", "CGO_ENABLED=0")
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if module, err = rewriteFunctions(module, func(code []instruction) []instruction { return pruneDispatch(threadJumps(code)) }); err != nil {
		return err
	}
	var compressed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
	if err != nil {
		return err
	}
	_, err = zipper.Write(module)
	if err := errors.Join(err, zipper.Close()); err != nil {
		return err
	}
	return os.WriteFile(out, compressed.Bytes(), 0o644)
}
