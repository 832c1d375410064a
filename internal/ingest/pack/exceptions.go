package pack

import (
	"context"

	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/patterns"
)

// A BaseReader returns up to maxBytes of a file at the base of a change, or nothing if there is no such file.
type BaseReader func(ctx context.Context, path string, maxBytes int64) ([]byte, error)

// writeExceptions keeps the list of exceptions from each patch's base. Of one that is too large it keeps enough to
// show that. One that cannot be read is left out, which loses no change and makes a check only stricter.
func writeExceptions(ctx context.Context, w *archive.Writer, sources []contentSource) error {
	for _, source := range sources {
		if source.Base == nil || source.Contents == nil {
			continue
		}
		text, err := source.Base(ctx, patterns.ExceptionsFile, explain.MaxExceptionsBytes+1)
		if err != nil || len(text) == 0 {
			continue
		}
		if err := w.Extend(archive.Extension{Name: explain.ExceptionsName(source.patch), Data: text}); err != nil {
			return err
		}
	}
	return ctx.Err()
}
