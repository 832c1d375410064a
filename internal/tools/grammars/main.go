// Command build compiles each pinned grammar, with tree-sitter's runtime and the shim, to a compressed WASI module.
// The same pins give the same bytes.
//
//	go run ./build SHIM OUT
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: build SHIM OUT")
		os.Exit(2)
	}
	if err := build(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func build(shimFolder, out string) error {
	b, err := newBuilder(shimFolder)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.runtime, err = fetchRuntime(b.scratch); err != nil {
		return err
	}
	// This also fetches each release, before two grammars can ask for one at once.
	licences, err := b.licences()
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(out, "LICENCES.txt"), licences); err != nil {
		return err
	}
	shim, err := b.compileShim()
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range grammars {
		group.Go(func() error {
			path, err := b.module(g, shim)
			if err != nil {
				return err
			}
			module, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return writeFile(filepath.Join(out, g.name+".wasm.gz"), module)
		})
	}
	return group.Wait()
}

func newBuilder(shimFolder string) (*builder, error) {
	toolchain, err := toolchainVersions()
	if err != nil {
		return nil, fmt.Errorf("the grammars need Debian's clang, lld, wasi-libc and libclang-rt-14-dev-wasm32: %w", err)
	}
	tools := os.Getenv("QUIRE_TOOLS")
	if tools == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		tools = filepath.Join(userCache, "quire-tools")
	}
	cache, err := filepath.Abs(filepath.Join(tools, "grammars"))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, err
	}
	shim, err := filepath.Abs(shimFolder)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(cache, "scratch-")
	return &builder{cache: cache, scratch: scratch, shim: shim, toolchain: toolchain}, err
}

func toolchainVersions() ([]byte, error) {
	return run(".", "dpkg-query", "--show", clang, "lld-14", "wasi-libc", "libclang-rt-14-dev-wasm32")
}

// run returns what a program prints when it is run in a folder.
func run(folder, program string, args ...string) ([]byte, error) {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Dir = folder
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, complaints.Bytes())
	}
	return output, nil
}

// readAll returns the contents of the files that match a pattern.
func readAll(pattern string) (texts []string, err error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		texts = append(texts, string(text))
	}
	return texts, nil
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
