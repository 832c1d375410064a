package engine

import (
	"fmt"

	"github.com/quire-review/quire/shared/diff"
)

func (e *Engine) index(r *request) error {
	if e.indexer == nil {
		return fmt.Errorf("%w: no patch is being indexed", errBadRequest)
	}
	switch r.operation {
	case "index.write":
		_, err := e.indexer.Write(r.payload)
		return err
	case "index.omit":
		return e.indexer.Omit(diff.File{
			Path: r.text("path"), PreviousPath: r.text("previous_path"), Status: diff.Status(r.text("status")),
			Additions: r.number("additions"), Deletions: r.number("deletions"), Binary: r.flag("binary"),
			Omitted: r.text("reason"),
		})
	default:
		parts, err := e.indexer.Finish()
		e.indexer, e.reply.Data = nil, parts.Append(e.reply.Data)
		return err
	}
}
