// Package wasm runs the engine under wazero, in a pool of instances with capped memory. It only moves
// bytes; docs/internals/engine.md describes them.
package wasm

//go:generate go run ../internal/tools/guests -yield ./engine ../static/dist/engine.wasm.gz
//go:generate go run ../internal/tools/guests ./colour ../static/dist/colour.wasm.gz

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

const (
	defaultMemoryBytes = 384 << 20
	defaultIdleBytes   = 96 << 20
)

// Config sets up a pool.
type Config struct {
	// Module is the engine, compressed with gzip.
	Module []byte
	// CacheDir keeps compiled code between runs. The pool works without it if it is empty or cannot be used.
	CacheDir string
	// MemoryBytes caps each instance; 0 means 384 MiB.
	MemoryBytes int
	// IdleBytes is the memory past which an instance is retired, since wasm memory never shrinks; 0 means 96 MiB.
	IdleBytes int
	// Readers is how many calls of Run go on at once; 0 means one for each processor.
	Readers int
	// Unhurried compiles on half of the processors, for a host that has other work meanwhile.
	Unhurried bool
}

// UserCacheDir returns the folder in which the user's programs share compiled code, or "" if there is none.
func UserCacheDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "quire", "engine")
}

// Call sends a request and its payload to an engine. The reply is valid until the next call.
type Call = func(request, payload []byte) (reply []byte, err error)

// Pool lends out instances of the engine. It is safe for concurrent use.
type Pool struct {
	compiled chan struct{} // closed once program or err is set
	program  *program
	err      error

	idleBytes int
	readers   chan struct{} // holds a value for each call of Run

	mu     sync.Mutex
	idle   []*instance
	closed bool
	busy   sync.WaitGroup
}

var errClosed = errors.New("the engine has been shut down")

// NewPool starts to compile the engine and returns at once. Run reports a failure to compile.
func NewPool(config Config) *Pool {
	if config.MemoryBytes == 0 {
		config.MemoryBytes = defaultMemoryBytes
	}
	if config.IdleBytes == 0 {
		config.IdleBytes = defaultIdleBytes
	}
	if config.Readers == 0 {
		config.Readers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{
		compiled:  make(chan struct{}),
		idleBytes: config.IdleBytes,
		readers:   make(chan struct{}, config.Readers),
	}
	go func() {
		defer close(p.compiled)
		p.program, p.err = compile(config)
	}()
	return p
}

// Compiled is closed once Run no longer waits for the compilation.
func (p *Pool) Compiled() <-chan struct{} { return p.compiled }

// Run lends an instance to short work, and waits while Config.Readers are out.
func (p *Pool) Run(ctx context.Context, work func(Call) error) error {
	select {
	case p.readers <- struct{}{}:
		defer func() { <-p.readers }()
		return p.RunLong(ctx, work)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// RunLong lends an instance to work that may take long, such as indexing an upload, without holding up
// readers. The caller bounds how many go on at once.
func (p *Pool) RunLong(ctx context.Context, work func(Call) error) error {
	select {
	case <-p.compiled:
	case <-ctx.Done():
		return ctx.Err()
	}
	if p.err != nil {
		return p.err
	}
	in, err := p.take()
	if err != nil {
		return err
	}
	defer p.busy.Done()
	if in == nil {
		if in, err = p.program.instantiate(); err != nil {
			return err
		}
	}
	defer p.giveBack(in)
	return work(in.call)
}

// take returns the instance used last, whose caches are warmest, or nil if none is idle.
func (p *Pool) take() (in *instance, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	p.busy.Add(1)
	if last := len(p.idle) - 1; last >= 0 {
		in = p.idle[last]
		p.idle = p.idle[:last]
	}
	return in, nil
}

func (p *Pool) giveBack(in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if in.trap != nil || int(in.module.Memory().Size()) > p.idleBytes || len(p.idle) > cap(p.readers) {
		in.close()
		return
	}
	p.idle = append(p.idle, in)
}

// Close waits for running work and frees the engine. It does not wait for a compilation that nothing used.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.busy.Wait()
	select {
	case <-p.compiled:
		return p.program.close()
	default:
		go func() {
			<-p.compiled
			_ = p.program.close()
		}()
		return nil
	}
}
