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
func (h *Hub) Threads(
	ctx context.Context, caller model.Caller, review model.StoredReview, f ThreadFilter,
) (page model.Threads, err error) {
	after, err := strconv.ParseInt(cmp.Or(f.Cursor, "0"), 10, 64)
	if err != nil {
		return page, model.BadRequest("the cursor is not one that this server gave")
	}
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return page, err
	}
	reader := caller.Person()
	limit := min(cmp.Or(f.Limit, threadsAtOnce), MaxThreadsAtOnce)
	var stored []store.ThreadHead
	if f.File != nil {
		stored, err = h.threadsInFile(ctx, reader, turn, review, f)
		page.Total = len(stored)
		stored = slices.DeleteFunc(stored, func(t store.ThreadHead) bool { return t.Sequence <= after })
	} else if page.Total, err = h.store.CountThreads(ctx, reader, turn); err == nil {
		stored, err = h.store.Threads(ctx, reader, turn, after, limit+1)
	}
	if err != nil {
		return page, err
	}
	if len(stored) > limit {
		stored = stored[:limit]
		page.NextCursor = new(strconv.FormatInt(stored[limit-1].Sequence, 10))
	}
	page.Threads, err = h.showThreads(ctx, reader, review, f.View, stored)
	return page, err
}

// threadsInFile must place every thread, since code can move to any file.
func (h *Hub) threadsInFile(
	ctx context.Context, reader model.Person, turn, review model.StoredReview, f ThreadFilter,
) (inFile []store.ThreadHead, err error) {
	stored, err := h.store.Threads(ctx, reader, turn, 0, math.MaxInt32)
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
func (h *Hub) Thread(
	ctx context.Context, caller model.Caller, review model.StoredReview, view, comment string,
) (none model.Thread, err error) {
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return none, err
	}
	reader := caller.Person()
	stored, err := h.store.ThreadOf(ctx, reader, turn, comment)
	if err != nil {
		return none, err
	}
	shown, err := h.showThreads(ctx, reader, review, view, []store.ThreadHead{stored})
	if err != nil {
		return none, err
	}
	if len(shown) == 0 {
		return none, model.NotFound("comment")
	}
	return shown[0], nil
}

// AllThreads is Threads without pages.
func (h *Hub) AllThreads(
	ctx context.Context, caller model.Caller, review model.StoredReview, view string,
) (threads []model.Thread, err error) {
	filter := ThreadFilter{View: view, Limit: MaxThreadsAtOnce}
	for {
		page, err := h.Threads(ctx, caller, review, filter)
		threads = append(threads, page.Threads...)
		if err != nil || page.NextCursor == nil {
			return threads, err
		}
		filter.Cursor = *page.NextCursor
	}
}

func anchorOf(thread store.ThreadHead) (anchor.Anchor, error) {
	taken := anchor.Anchor{Quote: []model.QuotedLine{}}
	if err := json.Unmarshal(thread.Anchor, &taken); err != nil {
		return taken, fmt.Errorf("read the anchor of thread %s: %w", thread.ID, err)
	}
	return taken, nil
}

// showThreads places threads and adds their comments. It leaves out one that has been deleted meanwhile.
func (h *Hub) showThreads(
	ctx context.Context, reader model.Person, review model.StoredReview, view string, stored []store.ThreadHead,
) ([]model.Thread, error) {
	threads, err := h.place(ctx, review, view, stored)
	if err != nil {
		return nil, err
	}
	comments, err := h.store.CommentsOf(ctx, reader, stored)
	for i := range threads {
		t := &threads[i]
		for _, comment := range comments[t.ID] {
			t.Comments = append(t.Comments, show(reader, comment, t.Origin, t.Quote))
		}
	}
	return slices.DeleteFunc(threads, func(t model.Thread) bool { return len(t.Comments) == 0 }), err
}

func showAdded(reader model.Person, comment store.ThreadComment) (model.CreatedComment, error) {
	origin := comment.In.Origin
	taken, err := anchorOf(comment.In)
	shown := show(reader, comment.StoredComment, origin, taken.Quote)
	return model.CreatedComment{Comment: shown, Location: origin}, err
}

func show(reader model.Person, c model.StoredComment, origin model.Location, quote []model.QuotedLine) model.Comment {
	var replaceable []string
	if origin.Side == model.SideAfter {
		for _, line := range quote {
			replaceable = append(replaceable, line.Text)
		}
	}
	c.Mine = c.AuthorID == reader.ID
	c.HTML = markdown.Comment(c.Body, replaceable)
	c.Attachments = linked(c.Attachments)
	return c.Comment
}
