package report

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"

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
		fmt.Fprintf(out, `,"%s":[`, name)
		err := o.Reader.EachRawRun(ctx, name, o.View, func(items []byte) error {
			_, err := out.Write(terminal.JSON(items))
			return err
		})
		if err != nil {
			return err
		}
		fmt.Fprint(out, "]")
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}
