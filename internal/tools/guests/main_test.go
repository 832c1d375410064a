package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestARewrittenModuleResumesAndRecovers(t *testing.T) {
	path, ctx := filepath.Join(t.TempDir(), "resume.wasm.gz"), t.Context()
	if err := build("./testdata/resume", path); err != nil {
		t.Fatal(err)
	}
	code := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	module := must(runtime.InstantiateWithConfig(ctx, code, wazero.NewModuleConfig().WithStartFunctions("_initialize")))
	const n = 500
	for _, name := range []string{"deep", "handed", "recovered", "nested", "tangled"} {
		if got, err := module.ExportedFunction(name).Call(ctx, n); err != nil || got[0] != n*(n+1)/2 {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}
