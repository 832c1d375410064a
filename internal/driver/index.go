package driver

import (
	"bytes"
	"context"
	"io"

	"github.com/quire-review/quire/shared/diff"
)

// maxIndexChunk bounds the work of one call, which cannot be cancelled.
const maxIndexChunk = 256 << 10

// Index indexes the patch that feed writes, followed by the changed files that it does not hold.
func (d *Driver) Index(
	ctx context.Context, feed func(io.Writer) (omitted []diff.File, err error),
) (parts diff.Parts, err error) {
	err = d.runner.RunLong(ctx, func(call Call) error {
		if _, _, err := send(call, request("index.start"), nil); err != nil {
			return err
		}
		omitted, err := feed(indexWriter{ctx, call})
		if err != nil {
			return err
		}
		for i := range omitted {
			if _, _, err := send(call, omitRequest(&omitted[i]), nil); err != nil {
				return err
			}
		}
		_, result, err := send(call, request("index.finish"), nil)
		if err == nil {
			parts, err = diff.ParseParts(bytes.Clone(result))
		}
		return err
	})
	return parts, err
}

func omitRequest(file *diff.File) request {
	return request("index.omit").text("path", file.Path).text("previous_path", file.PreviousPath).
		text("status", string(file.Status)).number("additions", file.Additions).number("deletions", file.Deletions).
		flag("binary", file.Binary).text("reason", file.Omitted)
}

type indexWriter struct {
	ctx  context.Context // io.Writer has no other way to take one
	call Call
}

func (w indexWriter) Write(text []byte) (written int, err error) {
	for written < len(text) {
		if err := w.ctx.Err(); err != nil {
			return written, err
		}
		chunk := text[written:min(len(text), written+maxIndexChunk)]
		if _, _, err := send(w.call, request("index.write"), chunk); err != nil {
			return written, err
		}
		written += len(chunk)
	}
	return written, nil
}
