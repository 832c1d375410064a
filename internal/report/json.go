package report

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/quire-review/quire/internal/terminal"
)

// WriteJSON streams all pages as one, which has no cursor.
func (o Of) WriteJSON(ctx context.Context, w io.Writer) error {
	head, err := o.Head(ctx)
	if err != nil {
		return err
	}
	s := stream{out: bufio.NewWriterSize(w, 64<<10), view: o.View}
	text, err := json.Marshal(head)
	if err != nil {
		return err
	}
	_, s.err = s.out.Write(terminal.JSON(bytes.TrimSuffix(text, []byte("}"))))
	writeList(ctx, &s, "patterns", o.Reader.Patterns)
	writeList(ctx, &s, "unique", o.Reader.Unique)
	writeList(ctx, &s, "moves", o.Reader.Moves)
	writeList(ctx, &s, "hints", o.Reader.Hints)
	writeList(ctx, &s, "folders", o.topFolders)
	if s.err != nil {
		return s.err
	}
	fmt.Fprintln(s.out, "}")
	return s.out.Flush()
}

// A stream keeps its first error.
type stream struct {
	out  *bufio.Writer
	view string
	err  error
}

func writeList[T any](ctx context.Context, s *stream, name string, list Lister[T]) {
	if s.err != nil {
		return
	}
	fmt.Fprintf(s.out, `,"%s":[`, name)
	separator := ""
	_, s.err = Each(ctx, s.view, list, math.MaxInt32, func(item T) error {
		text, err := json.Marshal(item)
		if err == nil {
			_, _ = s.out.WriteString(separator) // the next write has its error
			_, err = s.out.Write(terminal.JSON(text))
		}
		separator = ","
		return err
	})
	fmt.Fprint(s.out, "]")
}
