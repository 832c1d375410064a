package driver

import (
	"bytes"
	"context"
)

// Digest names the patch of a view by its size and both its ends.
func (r *Review) Digest(ctx context.Context, view string) (string, error) {
	return ask[string](ctx, r, r.request("digest").text("view", view))
}

// Extension returns one of the sections that Description.Extensions names.
func (r *Review) Extension(ctx context.Context, name string) (data []byte, err error) {
	err = r.read(ctx, r.request("extension").text("name", name), func(result []byte) error {
		data = bytes.Clone(result)
		return nil
	})
	return data, err
}
