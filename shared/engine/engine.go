// Package engine answers requests about reviews without doing any I/O, so that the same code runs
// natively, under wazero and in a browser. Its protocol, in docs/internals/engine.md, is private to one build of
// Quire; programs use the other packages of shared.
package engine

import (
	"errors"
	"fmt"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/jsonout"
	"github.com/quire-review/quire/shared/internal/lru"
)

// The first byte of a reply.
const (
	Result = 'R'
	Need   = 'N'
	Failed = 'E'
)

const openSources = 6

// Engine holds open reviews and their caches. Its zero value is ready, for one caller at a time.
type Engine struct {
	// Start, if set, is that of each patterns.Analyser. It lets a host with threads use a second one.
	Start func(work func()) (wait func())

	sources  lru.Cache[string, *source]
	indexer  *diff.Indexer
	importer *importer
	finder   finder
	analysis *analysis
	reply    jsonout.Writer
	html     []byte
}

// Call answers one request. The reply is valid until the next call, and the arguments are not kept.
func (e *Engine) Call(fields, payload []byte) []byte {
	r := parseRequest(fields, payload)
	e.startReply(Result)
	err := e.answer(r)
	var missing *missingRange
	switch {
	case r.err != nil:
		e.writeError(r.err)
	case errors.As(err, &missing):
		e.startReply(Need)
		e.reply.Array("", func() {
			for ; missing != nil; missing = missing.previous {
				e.reply.Array("", func() {
					e.reply.Int("", missing.offset)
					e.reply.Int("", missing.length)
				})
			}
		})
	case err != nil:
		e.writeError(err)
	}
	return e.reply.Data
}

func (e *Engine) answer(r *request) error {
	switch r.operation {
	case "supply":
		return e.source(r).supply(r.number("offset"), r.payload)
	case "review":
		return e.read(r, e.review)
	case "files":
		return e.readView(r, e.files)
	case "locate":
		return e.readView(r, e.locate)
	case "file":
		return e.readFile(r, e.file)
	case "page":
		return e.readFile(r, e.page)
	case "rows":
		return e.readFile(r, e.rows)
	case "excerpt":
		return e.readView(r, e.excerpt)
	case "convert":
		return e.readFile(r, e.convert)
	case "context":
		return e.readFile(r, e.context)
	case "lines":
		return e.readFile(r, e.lines)
	case "quote":
		return e.readFile(r, e.quote)
	case "content":
		return e.readFile(r, e.content)
	case "fingerprint":
		return e.readFile(r, e.fingerprint)
	case "search":
		return e.readView(r, e.search)
	case "search.spans":
		return e.searchSpans(r)
	case "paths":
		return e.readView(r, e.paths)
	case "digest":
		return e.readView(r, e.digest)
	case "extension":
		return e.readView(r, e.extension)
	case "overview", "patterns", "places", "near", "uses", "unique", "findings", "to_read", "moves",
		"hints", "folders", "remaining":
		return e.readView(r, e.readAnalysis)
	case "marks":
		return e.readFile(r, e.marks)
	case "analyse.start":
		return e.read(r, func(opened review) error { return e.startAnalysis(r, opened) })
	case "analyse.step":
		return e.readView(r, e.stepAnalysis)
	case "analyse.sources":
		return e.sourcesToParse(r)
	case "analyse.take":
		return e.takeAnalysis(r)
	case "analyse.drop":
		e.analysis = nil
		return nil
	case "import.start":
		e.startImport(r)
		return nil
	case "import.step":
		return e.stepImport(r)
	case "index.start":
		e.indexer = diff.NewIndexer()
		return nil
	case "index.write", "index.omit", "index.finish":
		return e.index(r)
	default:
		return fmt.Errorf("%w: there is no operation %q", errBadRequest, r.operation)
	}
}

func (e *Engine) startReply(status byte) {
	e.reply = jsonout.Writer{Data: append(e.reply.Data[:0], status)}
}

func (e *Engine) writeError(err error) {
	e.startReply(Failed)
	e.reply.Object("", func() {
		e.reply.String("code", ErrorCode(err))
		e.reply.String("message", err.Error())
	})
}

// ErrorCode returns the protocol's name for an error from a package of shared, or "" for any other.
func ErrorCode(err error) string {
	switch {
	case errors.Is(err, errBadRequest):
		return "bad_request"
	case errors.Is(err, diff.ErrNotFound):
		return "not_found"
	case errors.Is(err, diff.ErrInvalid):
		return "invalid_patch"
	case errors.Is(err, diff.ErrTooLarge):
		return "too_large"
	case errors.Is(err, archive.ErrUnsupported):
		return "unsupported_format"
	case errors.Is(err, diff.ErrCorrupt):
		return "corrupt"
	default:
		return ""
	}
}
