package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"
)

// Another release of clang would give other bytes.
const clang = "clang-14"

var compileFlags = []string{"--target=wasm32-wasi", "-std=gnu11", "-O2", "-DNDEBUG", "-mbulk-memory", "-msign-ext", "-fvisibility=hidden", "-w", "-c"}

// linkFlags have no -O, with which clang would run wasm-opt wherever that is installed. The stack comes first, so that
// overflowing it traps.
var linkFlags = []string{"--target=wasm32-wasi", "-mexec-model=reactor", "-Wl,--strip-all,--stack-first,-z,stack-size=262144"}

// A builder makes modules, and keeps each step's result under a hash of all that went into it.
type builder struct {
	cache, scratch string
	runtime        string // the folder of the runtime's module
	shim           string // the folder of the shim
	toolchain      []byte // the versions of the compiler and the C library
}

// cached returns the path of a step's result. It calls produce, with a path to write, only if the result is missing.
func (b *builder) cached(name string, inputs []any, produce func(out string) error) (string, error) {
	key := sha256.Sum256(fmt.Appendln(nil, b.toolchain, inputs))
	path := filepath.Join(b.cache, fmt.Sprintf("%x-%s", key[:12], name))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	out := filepath.Join(b.scratch, name)
	if err := produce(out); err != nil {
		return "", fmt.Errorf("build %s: %w", name, err)
	}
	return path, os.Rename(out, path)
}

func (b *builder) compileShim() (string, error) {
	sources, err := readAll(filepath.Join(b.shim, "*"))
	if err != nil {
		return "", err
	}
	// The runtime's endian.h knows no WASI, whose headers are those of Linux.
	flags := slices.Concat(compileFlags, []string{"-D__linux__", "-D_WASI_EMULATED_PROCESS_CLOCKS", "-fno-builtin-malloc"})
	return b.cached("shim.o", []any{flags, runtimeSum, sources}, func(out string) error {
		includes := []string{"-I", filepath.Join(b.runtime, "src"), "-I", filepath.Join(b.runtime, "include")}
		_, err := run(b.shim, clang, slices.Concat(flags, includes, []string{"-o", out, "shim.c"})...)
		return err
	})
}

// compileGrammar returns the objects of a grammar's parser and scanner.
func (b *builder) compileGrammar(g grammar) (objects []string, err error) {
	headers, err := readAll(filepath.Join(b.shim, "*.h"))
	if err != nil {
		return nil, err
	}
	flags := slices.Concat(compileFlags, []string{"-I.", "-Dtree_sitter_" + g.name + "=grammar"})
	preludes := map[string][]string{"parser": {"-include", filepath.Join(b.shim, "grammar.h")}}
	for _, source := range []string{"parser", "scanner"} {
		object, err := b.cached(g.name+"-"+source+".o", []any{flags, g, headers}, func(out string) error {
			root := filepath.Join(b.scratch, g.name)
			if err := g.release.unpack(b.cache, root); err != nil {
				return err
			}
			folder := filepath.Join(root, g.folder)
			file := source + ".c"
			if _, err := os.Stat(filepath.Join(folder, file)); err != nil {
				file = os.DevNull // not every grammar has a scanner
			}
			_, err := run(folder, clang, slices.Concat(flags, preludes[source], []string{"-o", out, "-x", "c", file})...)
			return err
		})
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// module returns the path of a grammar's compressed module.
func (b *builder) module(g grammar, shim string) (string, error) {
	objects, err := b.compileGrammar(g)
	if err != nil {
		return "", err
	}
	objects = append(objects, shim)
	return b.cached(g.name+".wasm.gz", []any{linkFlags, objects}, func(out string) error {
		if _, err := run(b.scratch, clang, slices.Concat(linkFlags, objects, []string{"-o", out})...); err != nil {
			return err
		}
		return compress(out)
	})
}

func compress(path string) error {
	module, err := os.ReadFile(path)
	if err != nil {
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
	return writeFile(path, compressed.Bytes())
}
