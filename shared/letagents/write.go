package letagents

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/quire-review/quire/shared/internal/jsonout"
	"github.com/quire-review/quire/shared/internal/units"
)

// An outgoing is a snapshot on its way into an archive.
type outgoing struct {
	Snapshot
	writePatch func(io.Writer) error // nil without a patch
}

// The JSON around the two snapshots.
const (
	beforeWorkspace    = `{"version":1,"workspace":`
	beforeContribution = `,"contribution":`
	afterSnapshots     = `}`
)

func writeArchive(w io.Writer, workspace, contribution *outgoing) error {
	buffered := bufio.NewWriterSize(w, bufferSize)
	text := base64.NewEncoder(base64.StdEncoding, &meter{to: buffered, what: "text"})
	json := gzip.NewWriter(text)
	if err := workspace.writeTo(&escaper{to: json}, beforeWorkspace); err != nil {
		return err
	}
	if err := contribution.writeTo(&escaper{to: json}, beforeContribution); err != nil {
		return err
	}
	_, _ = io.WriteString(json, afterSnapshots) // Close repeats its error
	for _, end := range []func() error{json.Close, text.Close, buffered.Flush} {
		if err := end(); err != nil {
			return err
		}
	}
	return nil
}

// writeTo writes the snapshot after some JSON.
func (o *outgoing) writeTo(e *escaper, before string) error {
	head := jsonout.Writer{Data: []byte(before)}
	head.Object("", func() { o.describe(&head) })
	if _, err := e.to.Write(append(bytes.TrimSuffix(head.Data, []byte("}")), `,"patch":"`...)); err != nil {
		return err
	}
	if o.writePatch != nil {
		if err := o.writePatch(e); err != nil {
			return err
		}
	}
	if err := e.emit(len(e.held)); err != nil {
		return err
	}
	_, err := io.WriteString(e.to, `"}`)
	return err
}

func (v *Snapshot) describe(w *jsonout.Writer) {
	w.String("captured_at", v.CapturedAt)
	w.StringOrNull("branch", v.Branch)
	w.StringOrNull("base_revision", v.BaseRevision)
	w.String("state", v.State)
	w.Array("files", func() {
		for _, file := range v.Files {
			w.Object("", func() {
				w.String("path", file.Path)
				w.StringOrNull("previous_path", file.PreviousPath)
				w.String("status", string(file.Status))
				w.Int("additions", file.Additions)
				w.Int("deletions", file.Deletions)
				w.Bool("binary", file.Binary)
			})
		}
	})
	w.Int("additions", v.Additions)
	w.Int("deletions", v.Deletions)
	w.Int("hidden_files", int64(v.HiddenFiles))
	w.Bool("patch_truncated", v.Truncated)
}

// An escaper writes the inside of a JSON string, from chunks that may end within a character.
type escaper struct {
	to            io.Writer
	held, escaped []byte
	notUTF8       bool
}

func (e *escaper) Write(chunk []byte) (int, error) {
	if e.held = append(e.held, chunk...); len(e.held) == 0 {
		return 0, nil
	}
	return len(chunk), e.emit(units.Boundary(e.held, len(e.held)-1))
}

// emit writes the first n held bytes.
func (e *escaper) emit(n int) error {
	e.notUTF8 = e.notUTF8 || !utf8.Valid(e.held[:n])
	e.escaped = jsonout.AppendString(e.escaped[:0], e.held[:n])
	e.held = append(e.held[:0], e.held[n:]...)
	_, err := e.to.Write(e.escaped[1 : len(e.escaped)-1])
	return err
}

// A meter refuses more than MaxBytes.
type meter struct {
	to      io.Writer
	what    string
	written int64
}

func (m *meter) Write(data []byte) (int, error) {
	if m.written += int64(len(data)); m.written > MaxBytes {
		return 0, tooLarge(m.what)
	}
	return m.to.Write(data)
}
