package server

import (
	"context"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/server/internal/prerender"
)

// WriteViewer writes the offline viewer: one HTML file that opens archives and patches.
func WriteViewer(ctx context.Context, w io.Writer) error {
	return prerender.WriteViewer(ctx, w)
}

// WriteHTML streams an archive as one HTML file that opens at the named view. Its bytes depend on nothing else.
func WriteHTML(ctx context.Context, w io.Writer, source driver.Source, reader *driver.Review, view string) error {
	return prerender.WriteHTML(ctx, w, source, reader, view)
}
