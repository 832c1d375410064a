package syntax

import (
	"context"
	"embed"
	"fmt"
	"sync"

	"github.com/quire-review/quire/wasm"
)

//go:embed modules/*.wasm.gz
var modules embed.FS

//go:embed modules/LICENCES.txt
var licences string

// Licences returns the terms of the software in the grammars' modules, for a release's notices.
func Licences() string { return licences }

const (
	instanceBytes = 128 << 20
	// idleBytes is the most that an idle instance keeps. There may be some for each grammar.
	idleBytes = 24 << 20
)

// The shim's requests.
var (
	symbolsRequest = []byte("s")
	parseRequest   = []byte("p")
)

// A grammar is a module, compiled on first use, and the canonical form of its language.
type grammar struct {
	module   string
	language *language
	// disguise, if set, returns a text of the same length for the parser. The tree still has the true one.
	disguise func(source []byte) []byte

	mu    sync.Mutex
	pool  *wasm.Pool
	kinds *kinds
}

// parse reads source into t, or sets t.skipped.
func (g *grammar) parse(ctx context.Context, source []byte, t *tree) error {
	pool, err := g.start()
	if err != nil {
		return err
	}
	parsed := source
	if g.disguise != nil {
		parsed = g.disguise(source)
	}
	err = pool.Run(ctx, func(call wasm.Call) error {
		kinds, err := g.loadKinds(call)
		if err != nil {
			return err
		}
		t.reset(g.language, kinds, source)
		records, trap := call(parseRequest, parsed)
		switch {
		case trap != nil: // out of memory, stack or counted work
			t.skipped = TooComplex
		case len(records) == 0:
			t.skipped = SyntaxError
		default:
			t.load(records)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("run the %s grammar: %w", g.module, err)
	}
	return nil
}

func (g *grammar) start() (*wasm.Pool, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pool != nil {
		return g.pool, nil
	}
	module, err := modules.ReadFile("modules/" + g.module + ".wasm.gz")
	if err != nil {
		return nil, fmt.Errorf("load the %s grammar: %w", g.module, err)
	}
	g.pool = wasm.NewPool(wasm.Config{
		Module: module, CacheDir: wasm.UserCacheDir(), MemoryBytes: instanceBytes, IdleBytes: idleBytes,
	})
	return g.pool, nil
}

func (g *grammar) loadKinds(call wasm.Call) (*kinds, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.kinds != nil {
		return g.kinds, nil
	}
	symbols, err := call(symbolsRequest, nil)
	if err != nil {
		return nil, err
	}
	g.kinds = newKinds(string(symbols), g.language)
	return g.kinds, nil
}
