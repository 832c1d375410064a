package wasm

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/klauspost/compress/gzip"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const pageBytes = 64 << 10

// A program is the compiled engine.
type program struct {
	runtime wazero.Runtime
	module  wazero.CompiledModule
	cache   wazero.CompilationCache
}

func compile(config Config) (*program, error) {
	code, err := gunzip(config.Module)
	if err != nil {
		return nil, fmt.Errorf("unpack the engine: %w", err)
	}
	if config.CacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(config.CacheDir); err == nil {
			// A cache that is full, read-only or damaged fails the compilation, which then runs without it.
			if p, err := compileWith(code, config, cache); err == nil {
				return p, nil
			}
		}
	}
	return compileWith(code, config, wazero.NewCompilationCache())
}

func gunzip(module []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(module))
	if err != nil {
		return nil, err
	}
	code := make([]byte, binary.LittleEndian.Uint32(module[len(module)-4:])) // gzip ends with the size
	_, err = io.ReadFull(reader, code)
	return code, err
}

// compileWith leaves WithCloseOnContextDone off, which makes indexing six times slower. Each call does bounded work
// instead, and the guests call sched_yield often, where Go can preempt them.
func compileWith(code []byte, config Config, cache wazero.CompilationCache) (*program, error) {
	workers := runtime.GOMAXPROCS(0)
	if config.Unhurried {
		workers = max(workers/2, 1)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), workers)
	settings := wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false).
		WithMemoryLimitPages(uint32(config.MemoryBytes / pageBytes))
	p := &program{runtime: wazero.NewRuntimeWithConfig(ctx, settings), cache: cache}
	if err := p.load(ctx, code); err != nil {
		return nil, errors.Join(fmt.Errorf("compile the engine: %w", err), p.close())
	}
	return p, nil
}

func (p *program) load(ctx context.Context, code []byte) (err error) {
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, p.runtime); err != nil {
		return err
	}
	p.module, err = p.runtime.CompileModule(ctx, code)
	return err
}

func (p *program) close() error {
	if p == nil {
		return nil
	}
	ctx := context.Background()
	return errors.Join(p.runtime.Close(ctx), p.cache.Close(ctx))
}
