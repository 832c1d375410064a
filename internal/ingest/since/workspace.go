package since

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// A workspace is the view of everything since the base revision.
type workspace struct {
	*archive.Archive
	info archive.View
	view *sides.View
	// listed has the entries by their path, and origins by the path that they had in the base revision.
	listed, origins map[string]*diff.File
	// omitted has the files whose change the patch leaves out.
	omitted map[string]*diff.File
	// keptModes has the modes that the patch does not name.
	keptModes map[string]string
	encodings map[int]string // by the position of a file
	history   pack.History
	leftOut   model.LeftOut
	// replayed gives the sides of the entries that were moved to another base revision.
	replayed map[*diff.File]func(before bool) (content, error)
}

func openWorkspace(a *archive.Archive) (w *workspace, err error) {
	w = &workspace{Archive: a, info: a.Manifest.Views[len(a.Manifest.Views)-1]}
	w.listed, w.origins, w.omitted = map[string]*diff.File{}, map[string]*diff.File{}, map[string]*diff.File{}
	w.replayed = map[*diff.File]func(bool) (content, error){}
	if w.view, err = sides.Open(a, w.info.Name); err != nil {
		return nil, err
	}
	for i := range w.view.Patch.Summary.Files {
		file, err := w.view.Patch.File(i)
		if err != nil {
			return nil, err
		}
		w.add(&file)
	}
	leftOut, err := a.Extension(model.LeftOutExtension)
	if err != nil && !errors.Is(err, diff.ErrNotFound) {
		return nil, err
	}
	w.leftOut = model.ParseLeftOut(leftOut)
	if w.history, err = pack.ReadHistory(a); err != nil {
		return nil, err
	}
	if w.encodings, err = explain.Encodings(w.view); err != nil {
		return nil, err
	}
	w.keptModes, err = pack.KeptModes(a)
	return w, err
}

// files returns the entries that have a change, in the order of the patch.
func (w *workspace) files() []*diff.File {
	files := slices.AppendSeq(slices.Collect(maps.Values(w.listed)), maps.Values(w.origins))
	slices.SortFunc(files, func(a, b *diff.File) int { return cmp.Compare(a.Index, b.Index) })
	return slices.Compact(files)
}

func (w *workspace) replaceFiles(files []*diff.File) {
	clear(w.listed)
	clear(w.origins)
	for _, file := range files {
		w.add(file)
	}
}

// lists reports whether a path is among the changes, on either side.
func (w *workspace) lists(path string) bool {
	return w.listed[path] != nil || w.origins[path] != nil || w.omitted[path] != nil || w.leftOut.Has(path)
}

func (w *workspace) add(file *diff.File) {
	if file.Omitted != "" {
		w.omitted[file.Path] = file
		return
	}
	if file.Status != diff.Deleted {
		w.listed[file.Path] = file
	}
	// A copy says what its source was, but leaves that in place.
	if origin := originOf(file); origin != "" && (w.origins[origin] == nil || file.Status != diff.Copied) {
		w.origins[origin] = file
	}
}

// originOf returns the path of the base revision that a file's rows apply to, or "" for a new file.
func originOf(file *diff.File) string {
	if file.Status == diff.Added {
		return ""
	}
	return cmp.Or(file.PreviousPath, file.Path)
}

// removed reports whether the turn has deleted a path of the base revision, or moved its file away.
func (w *workspace) removed(path string) bool {
	file := w.origins[path]
	return file != nil && file.Status != diff.Copied && w.listed[path] == nil
}

// writeHunks writes a file's rows as the patch has them. Errors of the output are left to its owner.
func (w *workspace) writeHunks(out io.Writer, file *diff.File) error {
	markers := map[diff.Kind][]byte{diff.KindAdded: {'+'}, diff.KindDeleted: {'-'}, diff.KindContext: {' '}}
	lineEnd := []byte{'\n'}
	return w.view.EachRow(file, func(row *diff.Row, scanner *diff.Scanner) error {
		_, _ = out.Write(markers[row.Kind])
		for offset := int64(0); offset < row.Size; offset += diff.FrameSize {
			text, err := scanner.Bytes(offset, min(row.Size-offset, diff.FrameSize))
			if err != nil {
				return err
			}
			_, _ = out.Write(text)
		}
		_, err := out.Write(lineEnd)
		return err
	})
}

// A content is what an archive has of one side of a file.
type content struct {
	// known says that text is the whole file. size may be set without it.
	known bool
	text  []byte
	size  int64
}

// content returns a side as it is stored, or as the rows give it.
func (w *workspace) content(file *diff.File, before bool) (content, error) {
	if replayed := w.replayed[file]; replayed != nil {
		return replayed(before)
	}
	return contentOf(w.view.Read(file, before))
}

func contentOf(side sides.Side, err error) (content, error) {
	return content{known: side.Known, text: side.Text, size: side.Size}, err
}
