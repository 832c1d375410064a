package prerender

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/highlight"
	"github.com/quire-review/quire/views"
)

const (
	// lexLimit is when a lexer is given up on. A page waits for less, and finds the result in the cache next time.
	lexLimit = 2 * time.Second
	// An export has no reader waiting, and its bytes should not depend on how busy the machine is.
	exportLexLimit   = time.Minute
	maxColouredBytes = 4 << 20
	maxSpanBytes     = 256 << 10 // what colour may add to a page
	maxColouring     = 4         // pages at once
)

// A colourBudget is how many rows of a page get colour, and how long the page waits for it.
type colourBudget struct {
	rows int
	wait time.Duration
}

var (
	firstScreens = colourBudget{100, 30 * time.Millisecond} // a script colours the rest
	WholePage    = colourBudget{math.MaxInt, 500 * time.Millisecond}
)

// ColourBudgetFor knows a browser without scripts by its following a link to a row of the page that it is on.
func ColourBudgetFor(r *http.Request) colourBudget {
	if from, err := url.Parse(r.Referer()); err == nil && from.Path == r.URL.Path && r.URL.Query().Has("path") {
		return WholePage
	}
	return firstScreens
}

// Colourist colours prerendered pages, and remembers recent ones. Its zero value is ready.
type Colourist struct {
	mu      sync.Mutex
	pages   map[[sha256.Size]byte]*colouredPage
	bytes   int
	running int
}

type colouredPage struct {
	done   chan struct{}
	blocks []views.Block // to be read once done is closed
}

// Colour leaves the blocks plain if their colour is not there in time.
func (c *Colourist) Colour(ctx context.Context, blocks []views.Block, budget colourBudget) {
	page := c.start(ctx, blocks, budget.rows)
	if page == nil {
		return
	}
	select {
	case <-page.done:
		for i := range blocks {
			blocks[i].Rows = page.blocks[i].Rows
		}
	case <-time.After(budget.wait):
	}
}

// start returns nil if too many pages are being coloured.
func (c *Colourist) start(ctx context.Context, blocks []views.Block, rows int) *colouredPage {
	key := colourKey(blocks, rows)
	c.mu.Lock()
	defer c.mu.Unlock()
	if page := c.pages[key]; page != nil || c.running == maxColouring {
		return page
	}
	if c.pages == nil || c.bytes > maxColouredBytes {
		c.pages, c.bytes = map[[sha256.Size]byte]*colouredPage{}, 0
	}
	page := &colouredPage{make(chan struct{}), slices.Clone(blocks)}
	c.pages[key] = page
	c.running++
	go func() {
		defer close(page.done)
		colourBlocks(context.WithoutCancel(ctx), page.blocks, rows, lexLimit)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.bytes += sizeOf(page.blocks)
		c.running--
	}()
	return page
}

func colourKey(blocks []views.Block, rows int) [sha256.Size]byte {
	hash := sha256.New()
	for i := range blocks {
		_, _ = fmt.Fprintf(hash, "%d %q %s\x00", rows, blocks[i].File.Path, blocks[i].Rows) // a hash takes every write
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// colourBlocks colours the first rows of a page.
func colourBlocks(ctx context.Context, blocks []views.Block, rows int, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	bytesLeft := maxSpanBytes
	for i := 0; i < len(blocks) && rows > 0 && ctx.Err() == nil; i++ {
		block := &blocks[i]
		coloured := highlight.Rows(ctx, block.File.Path, block.Rows, rows)
		if bytesLeft -= len(coloured) - len(block.Rows); bytesLeft < 0 {
			return
		}
		block.Rows = coloured
		rows -= strings.Count(block.Rows, "<code>")
	}
}
