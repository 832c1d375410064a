package prerender

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/quire-review/quire/internal/highlight"
	"github.com/quire-review/quire/views"
)

const (
	// lexLimit is when a lexer is given up on. A page waits for less, and finds the result in the cache next time.
	lexLimit = 2 * time.Second
	// An export has no reader waiting, and its bytes should not depend on how busy the machine is.
	exportLexLimit = time.Minute
	maxSpanBytes   = 256 << 10 // what colour may add to a page
	maxColouring   = 4         // pages at once
	maxCachedPages = 1000
	maxCachedBytes = 4 << 20
)

// A ColourBudget is how many rows of a page get colour, and how long the page waits for it.
type ColourBudget struct {
	rows int
	wait time.Duration
}

var (
	// FirstScreens leaves the rest of a page to its script.
	FirstScreens = ColourBudget{rows: 100, wait: 30 * time.Millisecond}
	// WholePage is for a browser without scripts.
	WholePage = ColourBudget{rows: math.MaxInt, wait: 500 * time.Millisecond}
)

// A ColourCache colours prerendered pages, and remembers recent ones.
type ColourCache struct {
	pages   *lru.Cache[string, []views.Block]
	bytes   atomic.Int64 // of pages
	running singleflight.Group
	slots   chan struct{}
}

func NewColourCache() *ColourCache {
	c := &ColourCache{slots: make(chan struct{}, maxColouring)}
	evicted := func(_ string, blocks []views.Block) { c.bytes.Add(-int64(sizeOf(blocks))) }
	c.pages, _ = lru.NewWithEvict(maxCachedPages, evicted) // the size is valid
	return c
}

// Colour leaves the blocks plain if their colour is not there in time.
func (c *ColourCache) Colour(ctx context.Context, blocks []views.Block, budget ColourBudget) {
	key := colourKey(blocks, budget.rows)
	coloured, cached := c.pages.Get(key)
	if !cached {
		page := slices.Clone(blocks)
		done := c.running.DoChan(key, func() (any, error) {
			return c.add(context.WithoutCancel(ctx), key, page, budget.rows), nil
		})
		select {
		case result := <-done:
			coloured = result.Val.([]views.Block)
		case <-time.After(budget.wait):
		}
	}
	for i := range coloured {
		blocks[i].Rows = coloured[i].Rows
	}
}

// add colours a page and keeps it. It returns nil if too many pages are being coloured.
func (c *ColourCache) add(ctx context.Context, key string, page []views.Block, rows int) []views.Block {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	default:
		return nil
	}
	colourBlocks(ctx, page, rows, lexLimit)
	if known, _ := c.pages.ContainsOrAdd(key, page); !known {
		c.bytes.Add(int64(sizeOf(page)))
	}
	for c.bytes.Load() > maxCachedBytes && c.pages.Len() > 1 {
		c.pages.RemoveOldest()
	}
	return page
}

func colourKey(blocks []views.Block, rows int) string {
	hash := sha256.New()
	for i := range blocks {
		_, _ = fmt.Fprintf(hash, "%d %q %s\x00", rows, blocks[i].File.Path, blocks[i].Rows) // a hash takes every write
	}
	return string(hash.Sum(nil))
}

// colourBlocks colours the first rows of a page.
func colourBlocks(ctx context.Context, blocks []views.Block, rows int, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	bytesLeft := maxSpanBytes
	for i := 0; i < len(blocks) && rows > 0 && ctx.Err() == nil; i++ {
		block := &blocks[i]
		coloured := highlight.Rows(ctx, block.File.Path, block.Rows, rows)
		bytesLeft -= len(coloured) - len(block.Rows)
		if bytesLeft < 0 {
			return
		}
		block.Rows = coloured
		rows -= strings.Count(block.Rows, "<code>")
	}
}
