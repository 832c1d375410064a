package pack

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/explain/readable"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// Caps on stored contents. A file past one is still shown in full as a change, but cannot be expanded.
const (
	maxTextBytes    = 4 << 20
	maxImageBytes   = archive.MaxContentBytes
	maxContentBytes = 256 << 20 // in all
	// maxProbedBytes is how much of binary files is read to find those that are text in UTF-16.
	maxProbedBytes = 32 << 20
)

// Contents gives the whole text of changed files.
type Contents interface {
	// Content returns one side of the file that the patch calls path. ok is false if that side is absent,
	// is not a file, or has more than maxBytes.
	Content(path string, before bool, maxBytes int64) (data []byte, ok bool, err error)
	// Size is Content for the length alone.
	Size(path string, before bool) (size int64, ok bool, err error)
}

// Encodings is what Contents also are if they know of .gitattributes.
type Encodings interface {
	// Encoding returns the encoding that .gitattributes names for a file, or "". It is called after Attributes.
	Encoding(path string) string
}

// A contentSource is a view whose patch has been written.
type contentSource struct {
	ViewSpec
	patch int
	index diff.Parts
	// isWorkspace is also set for a contribution that is the only view, or whose patch the workspace shares.
	isWorkspace bool
}

// contentWriter writes each distinct content once.
type contentWriter struct {
	archive   *archive.Writer
	stream    io.Writer
	size      int64
	positions map[[sha256.Size]byte]int64
	modes     []byte // the data of modesExtension
	probed    int64
	described int // counts the sides that the archive has been told of
	// encodings has the encoding attribute of each patch's files, by their position.
	encodings map[int]map[int]string
}

func writeContents(ctx context.Context, w *archive.Writer, sources []contentSource) error {
	reader, writer := io.Pipe()
	frames := compress(ctx, reader)
	defer frames.stop()
	c := contentWriter{archive: w, stream: writer, positions: map[[sha256.Size]byte]int64{}}
	c.encodings = map[int]map[int]string{}
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(driver.Recovering(func() error { return c.addAll(sources) }))
	}()
	err := frames.each(func(f *frame) error { return w.ContentFrame(f.wait()) })
	reader.CloseWithError(err)
	<-done
	if err != nil {
		return err
	}
	return c.writeExtensions()
}

func (c *contentWriter) writeExtensions() error {
	var extensions []archive.Extension
	if c.modes != nil {
		extensions = append(extensions, archive.Extension{Name: modesExtension, Data: c.modes})
	}
	for _, patch := range slices.Sorted(maps.Keys(c.encodings)) {
		data, err := json.Marshal(c.encodings[patch])
		if err != nil {
			return err
		}
		extensions = append(extensions, archive.Extension{Name: explain.EncodingsName(patch), Data: data})
	}
	return c.archive.Extend(extensions...)
}

func (c *contentWriter) addAll(sources []contentSource) error {
	for _, source := range sources {
		if err := c.addPatch(source); err != nil {
			return err
		}
	}
	return nil
}

func (c *contentWriter) addPatch(source contentSource) (err error) {
	var attributes map[string]string
	if source.Attributes != nil {
		attributes, err = source.Attributes()
	}
	if err != nil || source.Contents == nil && source.Mode == nil && len(attributes) == 0 {
		return err
	}
	described := c.described
	var code *diff.File
	index, err := diff.OpenIndex(source.index)
	for i := 0; err == nil && i < index.Summary.Files; i++ {
		var file diff.File
		if file, err = index.File(i); err != nil {
			break
		}
		if value := attributes[file.Path]; value != "" {
			c.archive.Attribute(source.patch, i, value)
		}
		c.addMode(source, &file)
		err = c.addFile(source, &file)
		if code == nil && file.Omitted == "" && mentions.FamilyOf(file.Path) != nil {
			code = &file
		}
	}
	// A change that only adds and deletes files needs no contents. One size tells it from a bare patch, which is not parsed.
	if err == nil && c.described == described && code != nil && source.Contents != nil {
		return c.addSize(source, code, code.Status == diff.Deleted)
	}
	return err
}

func (c *contentWriter) addFile(source contentSource, file *diff.File) error {
	if file.Omitted != "" || source.Contents == nil {
		return nil
	}
	hasEncoding := c.addEncoding(source, file)
	switch {
	case traits.MediaType(file.Path) != "":
		return c.addSides(source, file, maxImageBytes)
	case file.Binary && hasEncoding:
		return c.addSides(source, file, maxTextBytes)
	case file.Binary:
		return c.addBinary(source, file)
	case file.Status == diff.Added || file.Status == diff.Deleted: // the patch has all of such a text
		return nil
	case packages.IsLockfile(file.Path):
		return c.addSide(source, file, false, maxLockfileBytes)
	case readable.KindByName(file.Path) == readable.Notebook: // which holds images
		return c.addSide(source, file, false, maxImageBytes)
	default:
		return c.addSide(source, file, false, maxTextBytes)
	}
}

// addEncoding reports whether the file has one.
func (c *contentWriter) addEncoding(source contentSource, file *diff.File) bool {
	known, ok := source.Contents.(Encodings)
	if !ok {
		return false
	}
	name := known.Encoding(file.Path)
	if name == "" {
		return false
	}
	if c.encodings[source.patch] == nil {
		c.encodings[source.patch] = map[int]string{}
	}
	c.encodings[source.patch][file.Index] = name
	return true
}

// addBinary stores both sides if either is text in UTF-16, and otherwise their sizes.
func (c *contentWriter) addBinary(source contentSource, file *diff.File) error {
	for _, before := range []bool{true, false} {
		isText, err := c.startsAsUTF16(source, file, before)
		if err != nil {
			return err
		}
		if isText {
			return c.addSides(source, file, maxTextBytes)
		}
	}
	if err := c.addSize(source, file, true); err != nil {
		return err
	}
	return c.addSize(source, file, false)
}

func (c *contentWriter) startsAsUTF16(source contentSource, file *diff.File, before bool) (bool, error) {
	const leastCost = 16 << 10 // asking git for a file takes as long as reading this much
	if c.probed >= maxProbedBytes {
		return false, nil
	}
	size, ok, err := source.Contents.Size(file.Path, before)
	if !ok || size > maxTextBytes {
		return false, err
	}
	data, _, err := source.Contents.Content(file.Path, before, maxTextBytes)
	if readable.StartsAsUTF16(data) {
		return true, err
	}
	c.probed += max(size, leastCost)
	return false, err
}

func (c *contentWriter) addSides(source contentSource, file *diff.File, maxBytes int64) error {
	if err := c.addSide(source, file, true, maxBytes); err != nil {
		return err
	}
	return c.addSide(source, file, false, maxBytes)
}

func (c *contentWriter) addSide(source contentSource, file *diff.File, before bool, maxBytes int64) error {
	data, ok, err := source.Contents.Content(file.Path, before, min(maxBytes, maxContentBytes-c.size))
	if err != nil {
		return err
	}
	if !ok {
		return c.addSize(source, file, before)
	}
	sum := sha256.Sum256(data)
	position, stored := c.positions[sum]
	if !stored {
		if _, err := c.stream.Write(data); err != nil {
			return err
		}
		position = c.size
		c.positions[sum] = position
		c.size += int64(len(data))
	}
	info := archive.ContentInfo{Size: int64(len(data)), Stored: true, Lines: archive.CountLines(data)}
	c.archive.Content(source.patch, file.Index, before, position, info)
	c.described++
	return nil
}

func (c *contentWriter) addSize(source contentSource, file *diff.File, before bool) error {
	size, ok, err := source.Contents.Size(file.Path, before)
	if ok {
		c.archive.Content(source.patch, file.Index, before, 0, archive.ContentInfo{Size: size})
		c.described++
	}
	return err
}
