package archive

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// Archive reads a .quire file by ranges. It is not safe for concurrent use.
type Archive struct {
	Manifest Manifest

	source   io.ReaderAt
	size     int64
	sections directory
	patches  [maxViews]*diff.Patch
	frames   frameCache
	decoder  frameDecoder

	contents      viewTables[contentEntry]
	attributes    viewTables[attributeEntry]
	filters       viewTables[[]byte]
	contentStream *stream
}

// Open reads an archive's footer and manifest. Errors of source come back unchanged, from every method.
func Open(source io.ReaderAt, size int64) (*Archive, error) {
	a := &Archive{source: source, size: size, frames: frameCache{Capacity: cachedFrames}}
	listed, err := a.readFooter()
	if err != nil {
		return nil, err
	}
	data, err := a.read(listed, "directory")
	if err != nil {
		return nil, err
	}
	if !wire.Decode(data, a.sections.code) {
		return nil, corrupt("its directory is damaged")
	}
	if data, err = a.slot(0).Whole(manifestTag); err != nil {
		return nil, err
	}
	if !wire.Decode(data, a.Manifest.code) || !a.Manifest.valid() {
		return nil, corrupt("its manifest is damaged")
	}
	return a, nil
}

func (m *Manifest) valid() bool {
	for i, view := range m.Views {
		known := view.Name == Contribution || view.Name == Workspace || view.Name == Since
		if !known || view.Patch > i || i > 0 && view.Name == m.Views[0].Name {
			return false
		}
	}
	return 0 < len(m.Views) && len(m.Views) <= maxViews
}

func (a *Archive) readFooter() (extent, error) {
	footer := make([]byte, footerSize)
	if a.size >= headerSize+footerSize {
		if err := table.ReadFull(a.source, footer, a.size-footerSize); err != nil {
			return extent{}, err
		}
	}
	stamp := footer[footerSize-stampSize:]
	if !bytes.HasPrefix(stamp, []byte(signature)) {
		return extent{}, a.explainMissingFooter()
	}
	fields := footer[wrapperSize:]
	size, checksum := littleEndian.Uint32(fields[8:]), littleEndian.Uint32(fields[12:])
	return extent{int64(littleEndian.Uint64(fields)), int64(size), int64(checksum)}, checkVersion(stamp)
}

func (a *Archive) explainMissingFooter() error {
	header, err := a.bytesAt(0, min(headerSize, max(a.size, 0)))
	if err != nil {
		return err
	}
	if !Is(header) {
		return corrupt("it is not a .quire file")
	}
	if len(header) == headerSize {
		if err := checkVersion(header[wrapperSize:]); err != nil {
			return err
		}
	}
	return corrupt("it has no footer, so it was cut short or is still being written")
}

func (a *Archive) bytesAt(offset, size int64) ([]byte, error) {
	data := make([]byte, size)
	return data, table.ReadFull(a.source, data, offset)
}

// find returns the first section with a tag, or nil.
func (a *Archive) find(tag string, slot int) *section {
	for i := range a.sections {
		if s := &a.sections[i]; s.tag == tag && s.slot == slot {
			return s
		}
	}
	return nil
}

func (a *Archive) holds(e extent) bool {
	return 0 <= e.offset && e.offset <= a.size && e.size <= a.size-e.offset
}

// read returns an extent after checking it. what names it in errors.
func (a *Archive) read(e extent, what string) ([]byte, error) { return a.readInto(nil, e, what) }

// readInto is read with memory to use again.
func (a *Archive) readInto(buffer []byte, e extent, what string) ([]byte, error) {
	if !a.holds(e) || e.size > maxWholeBytes {
		return nil, corrupt("its %s lies outside the file", what)
	}
	data := slices.Grow(buffer[:0], int(e.size))[:e.size]
	if err := table.ReadFull(a.source, data, e.offset); err != nil {
		return nil, err
	}
	if wire.Checksum(data) != e.checksum {
		return nil, corrupt("its %s fails its checksum", what)
	}
	return data, nil
}

// slotSections are the sections of one patch.
type slotSections struct {
	archive *Archive
	slot    int
}

func (a *Archive) slot(slot int) slotSections { return slotSections{a, slot} }

func (s slotSections) find(tag string) (extent, error) {
	for _, found := range s.archive.sections {
		if found.tag == tag && found.slot == s.slot && s.archive.holds(found.extent) {
			return found.extent, nil
		}
	}
	return extent{}, corrupt("it has no %q section", tag)
}

func (s slotSections) Whole(tag string) ([]byte, error) {
	e, err := s.find(tag)
	if err != nil {
		return nil, err
	}
	return s.archive.read(e, tag+" section")
}

func (s slotSections) Ranged(tag string) (*io.SectionReader, error) {
	e, err := s.find(tag)
	return io.NewSectionReader(s.archive.source, e.offset, e.size), err
}

// View returns the view with a name, or the default one for an empty name.
func (m *Manifest) View(name string) (*View, error) {
	for i := range m.Views {
		if name == "" || m.Views[i].Name == name {
			return &m.Views[i], nil
		}
	}
	return nil, fmt.Errorf("the view %q is %w", name, diff.ErrNotFound)
}

// Patch returns the patch of a view, or of the default one for an empty name.
func (a *Archive) Patch(name string) (*diff.Patch, error) {
	view, err := a.Manifest.View(name)
	if err != nil {
		return nil, err
	}
	if patch := a.patches[view.Patch]; patch != nil {
		return patch, nil
	}
	index, err := diff.OpenIndex(a.slot(view.Patch))
	if err != nil {
		return nil, err
	}
	text, err := a.openStream(patchFrames, view.Patch)
	if err != nil {
		return nil, err
	}
	a.patches[view.Patch] = &diff.Patch{Index: index, Text: text}
	return a.patches[view.Patch], nil
}

// WritePatch writes the patch of a view to w, byte for byte.
func (a *Archive) WritePatch(w io.Writer, view string) error {
	patch, err := a.Patch(view)
	if err != nil {
		return err
	}
	return patch.Text.(*stream).copyTo(w, 0, patch.Summary.Bytes)
}
