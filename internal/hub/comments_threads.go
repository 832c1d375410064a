package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// The sizes of a page of threads.
const (
	threadsAtOnce    = 200
	MaxThreadsAtOnce = 1000
)

// ThreadFilter picks threads. Its zero means the first page of the default view.
type ThreadFilter struct {
	View string
	// File keeps the threads that are placed in the file at that position.
	File   *int
	Cursor string
	Limit  int
}

// Threads returns one page of the threads that a review lists for the caller.
func (h *Hub) Threads(ctx context.Context, caller model.Caller, review store.Review, f ThreadFilter) (page model.Threads, err error) {
	after, err := strconv.ParseInt(cmp.Or(f.Cursor, "0"), 10, 64)
	if err != nil {
		return page, model.BadRequest("the cursor is not one that this server gave")
	}
	turn, err := h.Store.Turn(ctx, review)
	if err != nil {
		return page, err
	}
	reader, limit := store.PersonOf(caller), min(cmp.Or(f.Limit, threadsAtOnce), MaxThreadsAtOnce)
	var stored []store.Thread
	if f.File != nil {
		stored, err = h.threadsInFile(ctx, reader, turn, review, f)
		page.Total = len(stored)
		stored = slices.DeleteFunc(stored, func(t store.Thread) bool { return t.Sequence <= after })
	} else if page.Total, err = h.Store.CountThreads(ctx, reader, turn); err == nil {
		stored, err = h.Store.Threads(ctx, reader, turn, after, limit+1)
	}
	if err != nil {
		return page, err
	}
	if len(stored) > limit {
		stored, page.NextCursor = stored[:limit], new(strconv.FormatInt(stored[limit-1].Sequence, 10))
	}
	page.Threads, err = h.showThreads(ctx, reader, review, f.View, stored)
	return page, err
}

// threadsInFile must place every thread, since code can move to any file.
func (h *Hub) threadsInFile(ctx context.Context, reader store.Person, turn, review store.Review, f ThreadFilter) (inFile []store.Thread, err error) {
	stored, err := h.Store.Threads(ctx, reader, turn, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	placed, err := h.place(ctx, review, f.View, stored)
	for i, thread := range placed {
		if thread.Place != nil && *thread.Place.File == *f.File {
			inFile = append(inFile, stored[i])
		}
	}
	return inFile, err
}

// Thread returns the thread that holds a comment, as a view of a review lists it.
func (h *Hub) Thread(ctx context.Context, caller model.Caller, review store.Review, view, comment string) (none model.Thread, err error) {
	turn, err := h.Store.Turn(ctx, review)
	if err != nil {
		return none, err
	}
	reader := store.PersonOf(caller)
	stored, err := h.Store.ThreadOf(ctx, reader, turn, comment)
	if err != nil {
		return none, err
	}
	shown, err := h.showThreads(ctx, reader, review, view, []store.Thread{stored})
	if len(shown) == 0 {
		return none, cmp.Or[error](err, model.NotFound("comment"))
	}
	return shown[0], nil
}

func anchorOf(thread store.Thread) (anchor.Anchor, error) {
	taken := anchor.Anchor{Quote: []model.QuotedLine{}}
	if err := json.Unmarshal(thread.Anchor, &taken); err != nil {
		return taken, fmt.Errorf("read the anchor of thread %s: %w", thread.ID, err)
	}
	return taken, nil
}

// showThreads places threads and adds their comments. It leaves out one that has been deleted meanwhile.
func (h *Hub) showThreads(ctx context.Context, reader store.Person, review store.Review, view string, stored []store.Thread) ([]model.Thread, error) {
	threads, err := h.place(ctx, review, view, stored)
	if err != nil {
		return nil, err
	}
	comments, err := h.Store.CommentsOf(ctx, reader, stored)
	for i := range threads {
		t := &threads[i]
		for _, comment := range comments[t.ID] {
			t.Comments = append(t.Comments, show(reader, comment, t.Origin, t.Quote))
		}
	}
	return slices.DeleteFunc(threads, func(t model.Thread) bool { return len(t.Comments) == 0 }), err
}

func showEntry(reader store.Person, entry store.Entry) (model.Comment, error) {
	taken, err := anchorOf(entry.In)
	return show(reader, entry.Comment, entry.In.Origin, taken.Quote), err
}

func show(reader store.Person, c store.Comment, origin model.Location, quote []model.QuotedLine) model.Comment {
	var replaceable []string
	if origin.Side == model.SideAfter {
		for _, line := range quote {
			replaceable = append(replaceable, line.Text)
		}
	}
	c.Mine, c.HTML, c.Attachments = c.AuthorID == reader.ID, markdown.Comment(c.Body, replaceable), linked(c.Attachments)
	return c.Comment
}
