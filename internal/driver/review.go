package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/engine"
)

// Source is the bytes of an archive.
type Source struct {
	// Key names the bytes. Engines cache by it, so one key must always mean the same bytes.
	Key   string
	Size  int64
	Bytes io.ReaderAt
}

// Review reads one archive. It is safe for concurrent use.
type Review struct {
	driver   *Driver
	source   Source
	filtered bool
}

// Open does no I/O; a damaged archive fails when it is read.
func (d *Driver) Open(source Source) *Review { return &Review{driver: d, source: source} }

// OnOneEngine gives short work a Review whose reads all go to one engine, so that each finds what the last one decoded.
// That Review is for one goroutine, until work returns.
func (r *Review) OnOneEngine(ctx context.Context, work func(*Review) error) error {
	return r.driver.runner.Run(ctx, func(call Call) error {
		return work(New(&held{call: call, others: r.driver.runner}).Open(r.source))
	})
}

// Position names a row.
type Position struct {
	View       string // empty for the default
	Path       string
	File       int // the file's position, used when Path is empty
	Offset     int64
	TextOffset int64
	SingleLine bool
	// Split makes Rows render, and count its offsets in, side-by-side rows.
	Split bool
	// Images is the URL that the addresses of images in a heading extend.
	Images string
}

// FileList is a run of a view's files.
type FileList struct {
	Files []diff.File `json:"files"`
	Total int         `json:"total"`
}

// File is a file with what the engine finds out by reading its first rows.
type File struct {
	diff.File
	// Fold is why it starts folded, or "".
	Fold       string `json:"fold"`
	Expandable bool   `json:"expandable"`
}

// Rows is rows Offset up to End of a file, rendered.
type Rows struct {
	File    File   `json:"file"`
	Offset  int64  `json:"offset"`
	End     int64  `json:"end"`
	Heading string `json:"heading"`
	HTML    string `json:"html"`
}

// Describe returns the manifest and the totals of each view.
func (r *Review) Describe(ctx context.Context) (Description, error) {
	return ask[Description](ctx, r, r.request("review"))
}

// Files returns up to limit files, and 1,000 at most, from a position on.
func (r *Review) Files(ctx context.Context, view string, from, limit int) (FileList, error) {
	question := r.request("files").text("view", view)
	return ask[FileList](ctx, r, question.number("from", int64(from)).number("limit", int64(limit)))
}

// File returns the file of a place.
func (r *Review) File(ctx context.Context, place Position) (diff.File, error) {
	return ask[diff.File](ctx, r, r.requestAt("file", place).flag("bare", true))
}

// Page returns the page that starts at a place, as JSON.
func (r *Review) Page(ctx context.Context, place Position) ([]byte, error) {
	return r.askBytes(ctx, r.requestAt("page", place))
}

// Rows renders up to limit rows from a place. Links in them extend the URL link.
func (r *Review) Rows(ctx context.Context, place Position, limit int, link string) (rows Rows, err error) {
	question := r.requestAt("rows", place).number("limit", int64(limit)).text("link", link).flag("raw", true)
	err = r.read(ctx, question, func(result []byte) error {
		head, html, _ := bytes.Cut(result, []byte("\n"))
		rows.HTML = string(html)
		return decode(head, &rows)
	})
	return rows, err
}

// Convert returns the offset of a place's row in the other layout than place.Split says.
func (r *Review) Convert(ctx context.Context, place Position) (int64, error) {
	to := "split"
	if place.Split {
		to = "unified"
	}
	converted, err := ask[struct{ Offset int64 }](ctx, r, r.requestAt("convert", place).text("to", to))
	return converted.Offset, err
}

// Content returns one side of the file of a place, if the archive holds it.
func (r *Review) Content(ctx context.Context, place Position, before bool) ([]byte, error) {
	return r.askBytes(ctx, r.requestAt("content", place).textIf(before, "side", "before"))
}

// Fingerprint identifies the change of the file of a place. It is "" where the patch does not say what changed.
func (r *Review) Fingerprint(ctx context.Context, place Position) (string, error) {
	answer, err := ask[struct{ Fingerprint string }](ctx, r, r.requestAt("fingerprint", place))
	return answer.Fingerprint, err
}

func (r *Review) request(operation string) request {
	return request(operation).text("source", r.source.Key).number("size", r.source.Size)
}

func (r *Review) requestAt(operation string, place Position) request {
	return r.request(operation).text("view", place.View).text("path", place.Path).number("file", int64(place.File)).
		number("offset", place.Offset).number("text_offset", place.TextOffset).flag("single_line", place.SingleLine).
		textIf(place.Split, "layout", "split").text("images", place.Images)
}

func ask[T any](ctx context.Context, r *Review, question request) (answer T, err error) {
	err = r.read(ctx, question, func(result []byte) error { return decode(result, &answer) })
	return answer, err
}

func (r *Review) askBytes(ctx context.Context, question request) (data []byte, err error) {
	err = r.read(ctx, question, func(result []byte) error {
		data = bytes.Clone(result)
		return nil
	})
	return data, err
}

func (r *Review) read(ctx context.Context, question request, use func(result []byte) error) error {
	return r.driver.runner.Run(ctx, func(call Call) error {
		result, err := r.answer(ctx, call, question, nil)
		if err != nil {
			return err
		}
		return use(result)
	})
}

// answer repeats a request until the engine has the bytes to answer it.
func (r *Review) answer(ctx context.Context, call Call, question request, payload []byte) ([]byte, error) {
	for ctx.Err() == nil {
		status, body, err := send(call, question, payload)
		if err != nil || status != engine.Need {
			return body, err
		}
		if err := r.supply(call, body); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

var supplyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// supply sends the ranges that a reply lists, each as an offset and a length.
func (r *Review) supply(call Call, reply []byte) error {
	var ranges [][2]int64
	if err := decode(reply, &ranges); err != nil {
		return err
	}
	buffer := supplyBuffers.Get().(*[]byte)
	defer supplyBuffers.Put(buffer)
	for _, needed := range ranges {
		offset, size := needed[0], int(min(needed[1], r.source.Size))
		*buffer = slices.Grow((*buffer)[:0], size)
		data := (*buffer)[:size]
		if n, err := r.source.Bytes.ReadAt(data, offset); n < len(data) {
			if errors.Is(err, io.EOF) {
				return Classify(fmt.Errorf("%w: it is cut short", diff.ErrCorrupt))
			}
			return fmt.Errorf("read the archive: %w", err)
		}
		if _, _, err := send(call, r.request("supply").number("offset", offset), data); err != nil {
			return err
		}
	}
	return nil
}

// Description is an archive's manifest, with totals.
type Description struct {
	Title      string        `json:"title"`
	Summary    string        `json:"summary"`
	Agent      string        `json:"agent"`
	Repository string        `json:"repository"`
	Authors    []string      `json:"authors"`
	Notes      []string      `json:"notes"`
	Extensions []string      `json:"extensions"`
	Views      []ViewSummary `json:"views"`
}

// ViewSummary is one view of a review, with its totals.
type ViewSummary struct {
	archive.View
	Totals diff.Summary `json:"totals"`
	// Analysed says that the archive holds an analysis of the view.
	Analysed bool `json:"analysed"`
}

// View returns the view with a name, or the default one for an empty name.
func (d Description) View(name string) (ViewSummary, error) {
	for _, view := range d.Views {
		if name == "" || view.Name == name {
			return view, nil
		}
	}
	return ViewSummary{}, Classify(fmt.Errorf("the view %q is %w", name, diff.ErrNotFound))
}

// Digest names the patch of a view by its size and both its ends.
func (r *Review) Digest(ctx context.Context, view string) (string, error) {
	return ask[string](ctx, r, r.request("digest").text("view", view))
}

// Extension returns one of the sections that Description.Extensions names.
func (r *Review) Extension(ctx context.Context, name string) ([]byte, error) {
	return r.askBytes(ctx, r.request("extension").text("name", name))
}

// Listed returns the public form of a file.
func Listed(file diff.File) model.ListedFile {
	listed := model.ListedFile{
		Path: file.Path, Status: string(file.Status), Additions: file.Additions, Deletions: file.Deletions,
		Binary: file.Binary, Omitted: file.Omitted, Commit: (*model.Commit)(file.Commit),
	}
	if file.PreviousPath != "" {
		listed.PreviousPath = &file.PreviousPath
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		listed.OldMode, listed.NewMode = file.OldMode, file.NewMode
	}
	return listed
}
