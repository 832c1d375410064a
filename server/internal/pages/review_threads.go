package pages

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// These bound the markup that threads add to a page of rows.
const (
	maxInsetBytes    = 96 << 10
	insetThreadBytes = 16 << 10
)

// A page that may have scripts spends little on threads, since those draw them all. One known to have none waits.
var (
	glance   = hub.Effort{Threads: 100, Wait: 50 * time.Millisecond, Keep: 20}
	thorough = hub.Effort{Threads: 20_000, Wait: 10 * time.Second, Keep: 100}
)

func effortFor(r *http.Request) hub.Effort {
	from, err := url.Parse(r.Referer())
	if err == nil && strings.HasSuffix(from.Path, "/comments") || colourBudgetFor(r) == prerender.WholePage {
		return thorough
	}
	return glance
}

// addComments links a page to its comments, and sets those of its rows among them. The rows must not change after it.
func (s *Site) addComments(c *web.Context, review model.StoredReview, v *linkedView, viewer *views.Review) error {
	at := commentsAddressOf(review.ID, v.at, v.View.Name)
	rows := pageRows{blocks: viewer.Blocks, split: viewer.Split, ends: map[*views.Block]map[int64]int{}}
	found, err := s.Hub.ThreadsAt(c.Ctx, c.Caller, review, v.View.Name, effortFor(c.Request()), rows.shows)
	if err != nil {
		return err
	}
	whole := rows.insert(at, found.Threads)
	viewer.Comments = &views.CommentLinks{Total: found.Total, List: at.with(), Omitted: !whole || found.Partial}
	if len(viewer.Blocks) > 0 && viewer.Blocks[0].Form.Shown && found.Total > len(found.Threads) {
		viewer.Comments.Omitted = true // a readable form has no place for those on lines
	}
	query := c.QueryParams()
	if len(viewer.Blocks) > 0 && (query.Has("path") || query.Has("file")) && c.Caller.Role.Includes(model.RoleComment) {
		offerLinkedRow(viewer.Comments, at, &viewer.Blocks[0], query.Get("offset"))
	}
	return nil
}

// offerLinkedRow makes the form behind links start at the line with an offset, or else at the file.
func offerLinkedRow(links *views.CommentLinks, at commentsAddress, block *views.Block, offset string) {
	side, line := "", ""
	links.Subject = "this file"
	const firstLines = 6 // side by side, a row has up to three pairs
	for _, row := range prerender.RowOpening.FindAllStringSubmatch(block.Rows, firstLines) {
		if row[1] == offset && row[3] != "" {
			side, line, links.Subject = model.SideAfter, row[3], "line "+row[3]
		} else if row[1] == offset && row[2] != "" {
			side, line, links.Subject = model.SideBefore, row[2], "old line "+row[2]
		}
	}
	links.List = at.with("path", block.File.Path, "file", strconv.Itoa(block.File.Index), "side", side, "line", line)
}

// pageRows is the blocks of a page, as places for threads.
type pageRows struct {
	blocks []views.Block
	split  bool
	ends   map[*views.Block]map[int64]int
}

func (s *pageRows) shows(place *model.Place) bool {
	block, _ := s.spotOf(place)
	return block != nil
}

// spotOf returns the block and the byte of its rows at which a thread stands, or nil if that is not on the page.
func (s *pageRows) spotOf(place *model.Place) (*views.Block, int) {
	if place == nil || place.File == nil {
		return nil, 0
	}
	i := slices.IndexFunc(s.blocks, func(b views.Block) bool { return b.File.Index == *place.File })
	if i < 0 {
		return nil, 0
	}
	block := &s.blocks[i]
	if place.Line == 0 && block.Offset == 0 {
		return block, 0
	}
	if end, shown := s.endsIn(block)[place.EndOffset]; shown && place.Line > 0 {
		return block, end
	}
	return nil, 0
}

// endsIn returns, by the unified offset of each line, the byte at which its row ends.
func (s *pageRows) endsIn(block *views.Block) map[int64]int {
	if s.ends[block] != nil {
		return s.ends[block]
	}
	nextRow := `<div data-kind="`
	if s.split {
		nextRow = `<div class="pair"`
	}
	ends := map[int64]int{}
	for _, match := range prerender.RowOpening.FindAllStringSubmatchIndex(block.Rows, -1) {
		offset, _ := strconv.ParseInt(block.Rows[match[2]:match[3]], 10, 64) // the engine wrote it
		rest, _, _ := strings.Cut(block.Rows[match[1]:], nextRow)
		ends[offset] = match[1] + len(rest)
	}
	s.ends[block] = ends
	return ends
}

// insert reports whether all threads had room.
func (s *pageRows) insert(at commentsAddress, threads []model.Thread) (whole bool) {
	whole = true
	bytesLeft := maxInsetBytes
	for i := range threads {
		block, end := s.spotOf(threads[i].Place)
		if block == nil {
			continue
		}
		if !threads[i].Outdated && !threads[i].Place.Outside { // the rows above are the quote
			threads[i].Quote = nil
		}
		thread := at.threadOf(&threads[i], insetThreadBytes)
		if weight := weightOfThread(&thread); weight <= bytesLeft {
			bytesLeft -= weight
			addInset(block, end, thread)
		} else {
			whole = false
		}
	}
	return whole
}

func weightOfThread(t *views.Thread) (bytes int) {
	for _, line := range t.Quote {
		bytes += frameBytes + len(line.Text)
	}
	for i := range t.Comments {
		bytes += weightOf(&t.Comments[i])
	}
	return bytes + frameBytes
}

func addInset(block *views.Block, at int, thread views.Thread) {
	i, found := slices.BinarySearchFunc(block.Insets, at, func(inset views.Inset, at int) int { return inset.At - at })
	if !found {
		block.Insets = slices.Insert(block.Insets, i, views.Inset{At: at})
	}
	block.Insets[i].Threads = append(block.Insets[i].Threads, thread)
}

// commenter tells a review's scripts who reads it, and where the events since this page was drawn begin.
func (s *Site) commenter(c *web.Context, review model.StoredReview) (views.Commenter, error) {
	ctx, caller := c.Ctx, c.Caller
	role, err := s.Hub.RoleIn(ctx, caller, review)
	if err != nil {
		return views.Commenter{}, err
	}
	scope, err := s.Hub.ScopeOf(ctx, review)
	if err != nil {
		return views.Commenter{}, err
	}
	last, err := s.Hub.LastEvent(ctx, review.Room)
	query := url.Values{"review": {review.ID}, "after": {strconv.FormatInt(last, 10)}}
	events := "/api/v1/events?" + query.Encode()
	return views.Commenter{ID: caller.ID, Role: string(role), Workspace: scope.Key(), Events: events}, err
}
