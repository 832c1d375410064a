package driver

import (
	"bytes"
	"context"
)

// EachRawRun passes on all items of a list, some at a time, as the text between the brackets of its JSON. It does not
// decode them, which would cost a good part of an analysis.
func (r *Review) EachRawRun(ctx context.Context, operation, view string, use func(items []byte) error) error {
	const start, end = `"items":[`, `],`
	var rest struct{ Total, Next int }
	for first := true; first || rest.Next < rest.Total; first = false {
		err := r.read(ctx, r.request(operation).text("view", view).number("from", int64(rest.Next)), func(result []byte) error {
			itemsEnd := bytes.LastIndex(result, []byte(end)) // only numbers and a flag follow
			if err := decode(append([]byte("{"), result[itemsEnd+len(end):]...), &rest); err != nil {
				return err
			}
			if !first {
				if err := use([]byte(",")); err != nil {
					return err
				}
			}
			return use(result[bytes.Index(result, []byte(start))+len(start) : itemsEnd])
		})
		if err != nil {
			return err
		}
	}
	return nil
}
