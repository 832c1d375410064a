package report

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
)

// WriteJSON streams all pages as one, which has no cursor.
func (o Of) WriteJSON(ctx context.Context, w io.Writer) error {
	head, err := o.Head(ctx)
	if err != nil {
		return err
	}
	text, err := json.Marshal(head)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10) // keeps its first error for Flush
	_, _ = out.Write(terminal.JSON(bytes.TrimSuffix(text, []byte("}"))))
	for _, name := range []string{"to_read", "patterns", "unique", "moves", "hints", "folders"} {
		if err := o.writeList(ctx, out, name); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// writeList passes on the engine's own JSON, since decoding and encoding it costs a good part of an analysis.
func (o Of) writeList(ctx context.Context, out *bufio.Writer, name string) error {
	list := func(ctx context.Context, view string, from, limit int) (driver.List[json.RawMessage], error) {
		return o.Reader.RawList(ctx, name, view, from, limit)
	}
	fmt.Fprintf(out, `,"%s":[`, name)
	separator := ""
	_, err := each(ctx, o.View, list, math.MaxInt32, func(item json.RawMessage) error {
		_, _ = out.WriteString(separator)
		separator = ","
		_, err := out.Write(terminal.JSON(item))
		return err
	})
	fmt.Fprint(out, "]")
	return err
}
