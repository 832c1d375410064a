package input

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/shared/archive"
)

const stdinTitle = "Standard input"

// idleAfter is how long a pipe may stay silent before it counts as no input. Editors, agents and CI runners
// leave standard input open and never write to it.
const idleAfter = 2 * time.Second

// openDefault takes standard input if it has data, and otherwise the working tree.
func (in *Input) openDefault(ctx context.Context, request Request) error {
	info, err := request.Stdin.Stat()
	switch {
	case err != nil, info.IsDir(), info.Mode()&fs.ModeCharDevice != 0, info.Mode().IsRegular() && info.Size() == 0:
		return in.openGit(ctx, request)
	case info.Mode().IsRegular():
		return in.openFile(ctx, request.Stdin, stdinTitle)
	}
	stream := in.interruptibleFile(ctx, request.Stdin)
	first := make(chan error, 1)
	go func() {
		_, err := stream.Peek(1)
		first <- err
	}()
	select {
	case err := <-first:
		if !errors.Is(err, io.EOF) {
			return in.openStream(ctx, stream, stdinTitle)
		}
	case <-time.After(idleAfter):
		request.Warn("standard input was silent for %v, so this is the working tree; "+
			"give - as the input to wait for a patch", idleAfter)
	}
	return in.openGit(ctx, request)
}

// openStream lets a patch flow through, but saves an archive, which is read out of order.
func (in *Input) openStream(ctx context.Context, stream *bufio.Reader, title string) error {
	head, err := stream.Peek(archive.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return readError(title, err)
	}
	if !archive.Is(head) {
		return in.takeIn(ctx, stream, title)
	}
	file, err := in.temporaryFile()
	if err != nil {
		return err
	}
	if in.Size, err = io.Copy(file, stream); err != nil {
		return fmt.Errorf("save %s to a temporary file: %w", title, err)
	}
	in.archive = io.NewSectionReader(file, 0, in.Size)
	return nil
}

func (in *Input) interruptibleFile(ctx context.Context, file *os.File) *bufio.Reader {
	return in.interruptible(ctx, func() (io.ReadCloser, error) { return io.NopCloser(file), nil })
}

// interruptible returns a reader that fails as soon as ctx ends, which a blocked open or read of a pipe does not.
func (in *Input) interruptible(ctx context.Context, open func() (io.ReadCloser, error)) *bufio.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	in.onClose(func() {
		stop()
		_ = reader.Close()
	})
	go func() {
		source, err := open()
		if err == nil {
			_, err = io.Copy(writer, source)
			_ = source.Close()
		}
		writer.CloseWithError(err)
	}()
	return bufio.NewReader(reader)
}

// temporaryFile returns a file that lasts until Close.
func (in *Input) temporaryFile() (*os.File, error) {
	file, remove, err := ingest.TemporaryFile("")
	if err == nil {
		in.onClose(remove)
	}
	return file, err
}
