package prerender

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"net/url"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

const (
	maxPagesBytes = 40 << 20
	maxListsBytes = 12 << 20
	maxColouring  = 4 // pages at once
)

// A Cache remembers recent pages of stored reviews. It holds only what an archive and an address decide: nothing of
// comments, of verdicts or of the reader.
type Cache struct {
	pages     *web.Cache[string, drawn]
	lists     *web.Cache[string, []views.Entry]
	colouring singleflight.Group
	slots     chan struct{}
}

func NewCache() *Cache {
	return &Cache{
		pages: web.NewCache[string, drawn](maxPagesBytes), lists: web.NewCache[string, []views.Entry](maxListsBytes),
		slots: make(chan struct{}, maxColouring),
	}
}

// drawn is the rows of a page with their links. Nothing may change it once it is in a cache.
type drawn struct {
	here, start string
	blocks      []views.Block
	pager       views.Pager
	coloured    bool
	failed      bool // something could not be read
}

// key names something that a renderer draws, by all that decides it.
func (r *Renderer) key(more ...string) string {
	texts := append([]string{r.Archive, r.View.Name, r.Link, r.Images, strconv.FormatBool(r.Split)}, more...)
	var joined []byte
	for _, text := range texts {
		joined = append(binary.AppendUvarint(joined, uint64(len(text))), text...)
	}
	sum := sha256.Sum256(joined)
	return string(sum[:])
}

// Fill adds the rows, the file list and their pagers. The rows stay plain if their colour is not there in time.
func (r *Renderer) Fill(ctx context.Context, review *views.Review, query url.Values, budget ColourBudget) (err error) {
	key := r.key(review.Link, query.Encode(), strconv.Itoa(budget.rows))
	page, cached := r.Cache.pages.Get(key)
	if !cached {
		if page, err = r.draw(ctx, review.Link, query); err != nil {
			return err
		}
		r.Cache.keep(key, page)
	}
	if !page.coloured {
		page = r.Cache.awaitColour(ctx, key, page, budget)
	}
	review.Here, review.Blocks, review.Pager = page.here, slices.Clone(page.blocks), page.pager
	review.List, err = r.list(ctx, &page, query)
	return err
}

// keep leaves out a page for which something could not be read, since the next try may succeed.
func (c *Cache) keep(key string, page drawn) {
	if !page.failed {
		c.pages.Add(key, page, sizeOf(page.blocks)+entryBytes*len(page.blocks))
	}
}

func (c *Cache) awaitColour(ctx context.Context, key string, plain drawn, budget ColourBudget) drawn {
	done := c.colouring.DoChan(key+strconv.FormatBool(plain.failed), func() (any, error) {
		select {
		case c.slots <- struct{}{}:
			defer func() { <-c.slots }()
		default:
			return plain, nil
		}
		page := plain
		page.blocks, page.coloured = slices.Clone(plain.blocks), true
		colourBlocks(context.WithoutCancel(ctx), page.blocks, budget.rows, lexLimit)
		c.keep(key, page)
		return page, nil
	})
	select {
	case result := <-done:
		return result.Val.(drawn)
	case <-time.After(budget.wait):
		return plain
	}
}

func (r *Renderer) draw(ctx context.Context, viewLink string, query url.Values) (page drawn, err error) {
	shared := r.Reader
	defer func() { r.Reader = shared }()
	err = shared.OnOneEngine(ctx, func(reader *driver.Review) error {
		r.Reader = reader
		return r.fill(ctx, &page, viewLink, query)
	})
	page.failed = r.failed
	return page, err
}
