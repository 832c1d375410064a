package prerender

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/highlight"
	"github.com/quire-review/quire/views"
)

const (
	// lexLimit is when a lexer is given up on. A page waits for less, and finds the result in the cache next time.
	lexLimit = 2 * time.Second
	// An export has no reader waiting, and its bytes should not depend on how busy the machine is.
	exportLexLimit = time.Minute
	maxSpanBytes   = 256 << 10 // what colour may add to a page
)

// A ColourBudget is how many rows of a page get colour, and how long the page waits for it.
type ColourBudget struct {
	rows int
	wait time.Duration
}

var (
	// FirstScreens fills a tall window, and leaves the rest of a page to its script.
	FirstScreens = ColourBudget{rows: 75, wait: 30 * time.Millisecond}
	// WholePage is for a browser without scripts.
	WholePage = ColourBudget{rows: math.MaxInt, wait: 500 * time.Millisecond}
)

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
