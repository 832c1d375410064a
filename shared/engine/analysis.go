package engine

import (
	"errors"
	"fmt"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/patterns"
)

const (
	takenBytes = 1 << 20
	// scanRead is the least that a step asks for, since it will read on. Two such spans outlive a call.
	scanRead = keptBytes / 2
)

var errNotStarted = fmt.Errorf("%w: no analysis of this view has been started", errBadRequest)

// An analysis is the one that this engine is making, or has made.
type analysis struct {
	patterns.Analyser
	source string
	view   string
	reader *patterns.Reader
}

// made returns the engine's own analysis if it is of the view that a request names.
func (e *Engine) made(r *request) *analysis {
	if a := e.analysis; a != nil && a.source == r.text("source") && a.view == r.text("view") {
		return a
	}
	return nil
}

func (e *Engine) startAnalysis(r *request, opened review) error {
	if opened.growing {
		return fmt.Errorf("%w: the import is not done", errBadRequest)
	}
	_, err := opened.patch(r.text("view"))
	if err == nil {
		e.analysis = &analysis{source: r.text("source"), view: r.text("view")}
		e.analysis.Start = e.Start
		if r.flag("parser") {
			e.analysis.UseParser()
		}
	}
	return err
}

func (e *Engine) stepAnalysis(r *request, v *openView) error {
	a := e.made(r)
	if a == nil {
		return errNotStarted
	}
	before := a.Rows()
	a.Parsed(r.payload)
	err := a.Step(v.archive, v.view, v.patch)
	var missing *missingRange
	if errors.As(err, &missing) {
		missing.length = max(missing.length, min(scanRead, e.source(r).size-missing.offset))
		if a.Rows() > before { // ending the call here frees the bytes that are done
			err = nil
		}
	}
	e.reply.Object("", func() {
		e.reply.Bool("done", a.Result() != nil)
		e.reply.Int("rows", a.Rows())
		e.reply.Int("total", v.patch.Summary.Rows)
		e.reply.Bool("parse", len(a.ToParse()) > 0)
		if result := a.Result(); result != nil {
			e.reply.Int("size", result.Size())
		}
	})
	return err
}

func (e *Engine) sourcesToParse(r *request) error {
	a := e.made(r)
	if a == nil {
		return errNotStarted
	}
	e.reply.Data = append(e.reply.Data, a.ToParse()...)
	return nil
}

func (e *Engine) takeAnalysis(r *request) error {
	a, offset := e.made(r), r.number("offset")
	if a == nil || a.Result() == nil || offset >= a.Result().Size() {
		return fmt.Errorf("%w: no finished analysis of this view has such bytes", errBadRequest)
	}
	start := len(e.reply.Data)
	e.reply.Data = append(e.reply.Data, make([]byte, min(takenBytes, a.Result().Size()-offset))...)
	_, err := a.Result().ReadAt(e.reply.Data[start:], offset)
	return err
}

func (e *Engine) openAnalysis(r *request, v *openView) (reader *patterns.Reader, err error) {
	if a := e.made(r); a != nil && a.Result() != nil {
		if a.reader == nil {
			a.reader, err = patterns.Open(a.Result(), v.patch)
		}
		return a.reader, err
	}
	if v.archive == nil {
		return nil, fmt.Errorf("the analysis is %w", diff.ErrNotFound)
	}
	s := e.source(r)
	if reader, ok := s.analyses.Get(v.patch); ok {
		return reader, nil
	}
	stored, err := v.archive.Analysis(v.view)
	if err != nil {
		return nil, err
	}
	if reader, err = patterns.Open(stored, v.patch); err == nil {
		s.analyses.Capacity = len(v.archive.Manifest.Views)
		s.analyses.Add(v.patch, reader)
	}
	return reader, err
}

func (e *Engine) readAnalysis(r *request, v *openView) error {
	reader, err := e.openAnalysis(r, v)
	if err != nil {
		return err
	}
	reply, page := e.reply.Data, patterns.Page{From: r.number("from"), Limit: r.number("limit")}
	switch r.operation {
	case "overview":
		reply, err = reader.AppendOverview(reply)
	case "patterns":
		reply, err = reader.AppendPatterns(reply, page)
	case "places":
		reply, err = reader.AppendPlaces(reply, r.number("pattern"), page)
	case "near":
		reply, err = reader.AppendNear(reply, r.number("pattern"), page)
	case "unique":
		reply, err = reader.AppendUnique(reply, r.flag("left"), page)
	case "uses":
		reply, err = reader.AppendUses(reply, r.number("pattern"), page)
	case "findings":
		reply, err = reader.AppendFindings(reply, page)
	case "to_read":
		reply, err = reader.AppendToRead(reply, page)
	case "moves":
		reply, err = reader.AppendMoves(reply, page)
	case "hints":
		reply, err = reader.AppendHints(reply, page)
	case "folders":
		reply, err = reader.AppendFolders(reply, r.number("folder"), page)
	case "remaining":
		reply, err = reader.AppendRemaining(reply, page)
	}
	e.reply.Data = reply
	return err
}

func (e *Engine) marks(r *request, f *openFile) error {
	reader, err := e.openAnalysis(r, f.openView)
	if err == nil {
		e.reply.Data, err = reader.AppendMarks(e.reply.Data, f.File, r.number("offset"), r.number("end"))
	}
	return err
}
