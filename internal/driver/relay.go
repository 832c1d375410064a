package driver

import (
	"context"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// relayed are the operations that a page may ask of a server. Each is short, gives JSON, and changes no engine.
var relayed = []string{
	"review", "file", "paths", "locate", "convert", "page", "rows", "context", "lines", "quote", "fingerprint",
}

// maxRelayedURLBytes bounds the addresses that every row of a reply repeats.
const maxRelayedURLBytes = 2 << 10

// Relay returns the engine's result for a request that a page has made.
func (r *Review) Relay(ctx context.Context, operation string, fields map[string][]string) ([]byte, error) {
	if !slices.Contains(relayed, operation) {
		return nil, model.BadRequest("a server does not answer that operation")
	}
	question := r.request(operation) // of two fields with one name the engine takes the first, so the source stands
	for name, values := range fields {
		if strings.ContainsAny(name, "=\x00") {
			return nil, model.BadRequest("the engine has no such field")
		}
		if (name == "link" || name == "images") && len(values[0]) > maxRelayedURLBytes {
			return nil, model.BadRequest("%s is too long", name)
		}
		question = question.text(name, values[0])
	}
	return r.askBytes(ctx, question)
}
