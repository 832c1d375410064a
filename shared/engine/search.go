package engine

import (
	"bytes"
	"errors"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/jsonout"
	"github.com/quire-review/quire/shared/internal/units"
	"github.com/quire-review/quire/shared/search"
)

const (
	// searchRead leaves room within keptBytes for the index blocks that are read meanwhile.
	searchRead   = keptBytes - 4*minRead
	spansPerLine = 200
)

// A finder keeps the last pattern, and its frames in the last patch, since a search is many calls.
type finder struct {
	search.Searcher
	pattern  *search.Pattern
	filtered *diff.Patch
	frames   search.Frames
}

func (f *finder) compile(r *request) (err error) {
	query := search.Query{
		Text: r.text("text"), Regexp: r.flag("regexp"), IgnoreCase: r.flag("ignore_case"),
		Added: r.flag("added"), Deleted: r.flag("deleted"),
	}
	if f.pattern == nil || f.pattern.Query != query {
		f.filtered = nil
		if f.pattern, err = search.Compile(query); err != nil {
			return queryError{err}
		}
	}
	return nil
}

// A queryError is a bad request in the words of package search alone, since people read it.
type queryError struct{ error }

func (queryError) Is(target error) bool { return target == errBadRequest }

// framesIn returns the frames that may match, by the archive's filter if the host trusts that.
func (f *finder) framesIn(r *request, v *openView, s *source) (search.Frames, error) {
	if !r.flag("filter") || v.archive == nil {
		return nil, nil
	}
	if f.filtered == v.patch {
		return f.frames, nil
	}
	var frames search.Frames
	filter, err := v.archive.Filter(v.view)
	if err == nil {
		err = s.gather(func(*gathering) (err error) {
			frames, err = f.pattern.Frames(filter.Bucket)
			return err
		})
	}
	if errors.Is(err, diff.ErrNotFound) || errors.Is(err, diff.ErrCorrupt) { // a plain scan finds the same
		frames = nil
	} else if err != nil {
		return nil, err
	}
	f.filtered, f.frames = v.patch, frames
	return frames, nil
}

// readAhead asks for much of the patch at once: a large range, or if few frames may match, the next of those.
type readAhead struct {
	*diff.Patch
	source *source
	frames search.Frames
}

func (t readAhead) Chunk(position int64) ([]byte, error) {
	chunk, err := t.Text.Chunk(position)
	missing, ok := errors.AsType[*missingRange](err)
	if !ok {
		return chunk, err
	}
	few := t.frames.AreFew()
	return nil, t.source.gather(func(g *gathering) error {
		first := position / diff.FrameSize
		for frame := first; frame*diff.FrameSize < t.Summary.Bytes && g.size < searchRead; frame++ {
			if few && frame != first && !t.frames.Has(frame) {
				continue
			}
			lacked := g.size
			if _, _ = t.Text.Chunk(frame * diff.FrameSize); g.size == lacked {
				break // what follows is there already, or it is the table of frames that is lacking
			}
		}
		if !few && g.size >= searchRead {
			g.last = nil // one range serves better
		}
		missing.length = max(missing.length, min(searchRead, t.source.size-missing.offset))
		return missing
	})
}

func (e *Engine) search(r *request, v *openView) error {
	if err := e.finder.compile(r); err != nil {
		return err
	}
	span := search.Range{
		From: search.Cursor{Row: r.number("row"), Units: r.number("units")},
		To:   maxNumber, Skip: r.number("skip"), Limit: r.number("limit"),
	}
	if r.text("to") != "" {
		span.To = r.number("to")
	}
	frames, err := e.finder.framesIn(r, v, e.source(r))
	if err != nil {
		return err
	}
	patch := &diff.Patch{Index: v.patch.Index, Text: readAhead{v.patch, e.source(r), frames}}
	result, err := e.finder.StepIn(frames, patch, e.finder.pattern, span)
	if err != nil && result.Next == span.From { // otherwise the next step meets it, and no work is repeated
		return err
	}
	growing := v.archive == nil && !e.importer.done
	e.reply.Object("", func() {
		e.reply.Int("count", result.Count)
		e.reply.Array("matches", func() {
			for i := range result.Matches {
				writeMatch(&e.reply, &result.Matches[i])
			}
		})
		if result.Next.Row >= span.To || result.Next.Row >= patch.Summary.Rows && !growing {
			e.reply.Null("next")
			return
		}
		e.reply.Object("next", func() {
			e.reply.Int("row", result.Next.Row)
			e.reply.Int("units", result.Next.Units)
		})
	})
	return nil
}

func writeMatch(w *jsonout.Writer, m *search.Match) {
	w.Object("", func() {
		w.String("path", m.Path)
		w.Int("file", int64(m.File))
		w.Int("offset", m.Offset)
		w.String("kind", m.Kind.String())
		w.IntOrNull("before", m.Before, m.Kind.HasBefore())
		w.IntOrNull("after", m.After, m.Kind.HasAfter())
		w.String("text", m.Text)
		w.Int("text_offset", m.TextOffset)
		w.Int("text_length", m.TextLength)
	})
}

// searchSpans says where the matches are in lines that the host shows, so that it needs no regexps of its own.
func (e *Engine) searchSpans(r *request) error {
	if err := e.finder.compile(r); err != nil {
		return err
	}
	e.reply.Array("", func() {
		for line := range bytes.SplitSeq([]byte(r.text("lines")), []byte{'\n'}) {
			e.reply.Array("", func() {
				at, counted := 0, int64(0)
				for _, span := range e.finder.pattern.Spans(line, spansPerLine) {
					for _, edge := range span {
						at, counted = edge, counted+units.Count(line[at:edge])
						e.reply.Int("", counted)
					}
				}
			})
		}
	})
	return nil
}
