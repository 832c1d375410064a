package engine

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/decode"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/letagents"
)

// What a step of an import asks of the host. It is the first byte of the result.
const (
	stepHungry = 'H'
	stepText   = 'T'
	stepDone   = 'D'
)

const (
	textChunk = 256 << 10
	// maxImportBytes is the limit on patch that packing has too.
	maxImportBytes = 2 << 30
)

var errAbandoned = errors.New("the import was abandoned")

// An importer indexes a file that is not an archive, without packing it, and is read as a review meanwhile.
// Decoders pull their input while hosts push it, so the work runs as a coroutine that each step resumes.
type importer struct {
	name string
	// text is the decoded patches end to end, which the host keeps.
	text     source
	manifest archive.Manifest
	patches  map[string]*importedPatch

	resume func() (byte, bool)
	stop   func()
	yield  func(byte) bool
	input  []byte // the rest of the current payload
	ended  bool   // no payload follows
	output []byte
	done   bool
	err    error
}

type importedPatch struct {
	start   int64 // in the importer's text
	indexer *diff.Indexer
	index   *diff.Index // nil when the indexer has moved on
}

func (e *Engine) startImport(r *request) {
	if e.importer != nil {
		e.importer.stop()
	}
	im := &importer{name: r.text("source"), patches: map[string]*importedPatch{}}
	im.manifest.Title = r.text("title")
	im.resume, im.stop = iter.Pull(func(yield func(byte) bool) {
		im.yield = yield
		im.err, im.done = im.run(), true
	})
	e.importer = im
}

func (e *Engine) stepImport(r *request) error {
	im := e.importer
	if im == nil || len(im.input) > 0 && len(r.payload) > 0 {
		return fmt.Errorf("%w: no import is waiting for bytes", errBadRequest)
	}
	if len(r.payload) > 0 {
		im.input = append([]byte(nil), r.payload...)
	}
	im.ended, im.output = im.ended || r.flag("end"), nil
	step, paused := im.resume()
	if !paused {
		step = stepDone
	}
	e.reply.Data = append(e.reply.Data, step)
	e.reply.Data = append(e.reply.Data, im.output...)
	return im.err
}

// Read gives decoders the host's bytes.
func (im *importer) Read(into []byte) (int, error) {
	for len(im.input) == 0 {
		if im.ended {
			return 0, io.EOF
		}
		if !im.yield(stepHungry) {
			return 0, errAbandoned
		}
	}
	n := copy(into, im.input)
	im.input = im.input[n:]
	return n, nil
}

func (im *importer) run() error {
	stream, decoded, err := decode.Open(im)
	if err != nil {
		return err
	}
	head, err := stream.Peek(letagents.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if letagents.Is(head) {
		return im.importLetagents(stream)
	}
	im.manifest.Views = []archive.View{{Name: archive.Contribution, State: archive.StateReady}}
	if err := im.index(archive.Contribution, stream, decoded); err != nil {
		return err
	}
	return im.patches[archive.Contribution].finish(nil)
}

// index reads one patch. Unless it is the host's file itself, the host gets the text before any row of it is read.
func (im *importer) index(view string, text io.Reader, decoded bool) error {
	patch := &importedPatch{start: im.text.size, indexer: diff.NewIndexer()}
	im.patches[view] = patch
	buffer := make([]byte, textChunk)
	for {
		n, readErr := fill(text, buffer)
		if im.text.size += int64(n); im.text.size > maxImportBytes {
			return fmt.Errorf("%w: the limit for one review is 2 GiB", diff.ErrTooLarge)
		}
		if decoded && n > 0 {
			if im.output = buffer[:n]; !im.yield(stepText) {
				return errAbandoned
			}
		}
		patch.index = nil
		if _, err := patch.indexer.Write(buffer[:n]); err != nil {
			return err
		}
		if readErr == io.EOF { //nolint:errorlint // only a bare EOF is a clean end
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// fill is io.ReadFull that leaves the source's error as it is.
func fill(source io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = source.Read(buffer[n:])
		n += more
	}
	return n, err
}

func (p *importedPatch) finish(omitted []diff.File) error {
	for _, file := range omitted {
		if err := p.indexer.Omit(file); err != nil {
			return err
		}
	}
	parts, err := p.indexer.Finish()
	if err == nil {
		p.index, err = diff.OpenIndex(parts)
	}
	return err
}

// importLetagents has no views until the end, since the default one comes last.
func (im *importer) importLetagents(stream io.Reader) error {
	take := func(view string, patch io.Reader) error { return im.index(view, patch, true) }
	review, err := letagents.Read(stream, take)
	if err != nil {
		return err
	}
	var views []archive.View
	for _, snapshot := range []letagents.Snapshot{review.Contribution, review.Workspace} {
		patch := im.patches[snapshot.Name]
		if err := patch.indexer.End(); err != nil {
			return err
		}
		omitted, err := snapshot.Reconcile(patch.indexer.Snapshot())
		if err != nil {
			return err
		}
		if err := patch.finish(omitted); err != nil {
			return err
		}
		views = append(views, snapshot.View)
	}
	im.manifest.Views = views
	return nil
}

// Patch returns a view as far as it has been indexed.
func (im *importer) Patch(name string) (*diff.Patch, error) {
	view, err := im.manifest.View(name)
	if err != nil {
		return nil, err
	}
	patch := im.patches[view.Name]
	if patch.index == nil {
		patch.index = patch.indexer.Snapshot()
	}
	return &diff.Patch{Index: patch.index, Text: plainText{&im.text, patch.start}}, nil
}
