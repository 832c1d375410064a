package archive

import (
	"bytes"
	"hash/crc32"
	"io"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/table"
)

// CheckLayout checks every section and the frames of contents and analyses against their checksums, and that
// zstd -dc would print the default view's patch and nothing else. Reading a patch checks its own frames.
func (a *Archive) CheckLayout() error {
	if err := a.checkStamps(); err != nil {
		return err
	}
	for _, s := range a.sections {
		if err := a.checkSection(s); err != nil {
			return err
		}
	}
	if err := a.checkFrames(contentFrames, 0, "frame of contents"); err != nil {
		return err
	}
	for i, view := range a.Manifest.Views {
		if view.Patch == i && a.HasAnalysis(view.Name) {
			if err := a.checkFrames(analysisFrames, i, "frame of the analysis"); err != nil {
				return err
			}
		}
	}
	return a.checkFraming()
}

func (a *Archive) checkFrames(layout *table.Layout[extent], slot int, what string) error {
	frames, err := table.Open(layout, a.slot(slot))
	if err != nil {
		return err
	}
	for n := range frames.Len() {
		frame, err := frames.At(n)
		if err == nil {
			_, err = a.read(*frame, what)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Archive) checkSection(s section) error {
	if !a.holds(s.extent) || s.offset < headerSize {
		return corrupt("its %q section lies outside the file", s.tag)
	}
	wrapper, err := a.bytesAt(s.offset-wrapperSize, wrapperSize)
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, io.NewSectionReader(a.source, s.offset, s.size)); err != nil {
		return err
	}
	if int64(sum.Sum32()) != s.checksum || !bytes.Equal(wrapper, appendWrapper(nil, int(s.size))) {
		return corrupt("its %q section fails its checksum", s.tag)
	}
	return nil
}

func (a *Archive) checkStamps() error {
	header, err := a.bytesAt(0, headerSize)
	if err != nil {
		return err
	}
	stamp, err := a.bytesAt(a.size-stampSize, stampSize)
	if err != nil {
		return err
	}
	if !Is(header) || !bytes.Equal(header[wrapperSize:], stamp) {
		return corrupt("its header is damaged")
	}
	return nil
}

// checkFraming walks the file as zstd would.
func (a *Archive) checkFraming() error {
	frames, err := table.Open(patchFrames, a.slot(0))
	if err != nil {
		return err
	}
	wrapper := make([]byte, wrapperSize)
	offset, next := int64(0), 0
	for offset < a.size {
		if next < frames.Len() {
			frame, err := frames.At(next)
			if err != nil {
				return err
			}
			if frame.offset == offset {
				offset, next = offset+frame.size, next+1
				continue
			}
		}
		if err := table.ReadFull(a.source, wrapper, offset); err != nil {
			return err
		}
		if littleEndian.Uint32(wrapper) != skippableMagic {
			break
		}
		offset += wrapperSize + int64(littleEndian.Uint32(wrapper[4:]))
	}
	if offset != a.size || next != frames.Len() {
		return corrupt("its frames are out of place near byte %d", min(offset, a.size))
	}
	return nil
}

// CheckIndex checks that the stored index of a view equals one derived again from its patch, and that
// the frames hold nothing past the patch.
func (a *Archive) CheckIndex(name string, derived diff.Parts) error {
	patch, err := a.Patch(name)
	if err != nil {
		return err
	}
	view, _ := a.Manifest.View(name)
	for _, part := range derived {
		section, err := a.slot(view.Patch).Ranged(part.Tag)
		if err != nil {
			return err
		}
		stored := make([]byte, min(section.Size(), int64(len(part.Data))+1))
		if err := table.ReadFull(section, stored, 0); err != nil {
			return err
		}
		if !bytes.Equal(stored, part.Data) {
			return corrupt("its index (section %q) does not match its patch", part.Tag)
		}
	}
	return patch.Text.(*stream).checkSize(patch.Summary.Bytes)
}

func (s *stream) checkSize(size int64) error {
	held, err := s.size()
	if err == nil && held != size {
		return corrupt("its frames hold %d bytes of patch, but its index covers %d", held, size)
	}
	return err
}

// CheckContents checks that the stored contents of a view agree with the lines of its patch.
func (a *Archive) CheckContents(name string) error {
	patch, err := a.Patch(name)
	if err != nil {
		return err
	}
	view, _ := a.Manifest.View(name)
	entries, err := table.Open(contentTable, a.slot(view.Patch))
	if err != nil {
		return err
	}
	contents, err := a.openStream(contentFrames, 0)
	if err != nil {
		return err
	}
	previous := int64(-1)
	for i := range entries.Len() {
		entry, err := entries.At(i)
		if err != nil {
			return err
		}
		if entry.key <= previous || entry.key/2 >= int64(patch.Summary.Files) {
			return corrupt("its table of contents is damaged")
		}
		previous = entry.key
		if !entry.Stored {
			continue
		}
		file, err := patch.File(int(entry.key / 2))
		if err != nil {
			return err
		}
		data, err := contents.content(entry)
		if err != nil {
			return err
		}
		if CountLines(data) != entry.Lines {
			return corrupt("its contents of %q do not have the lines that it counts", file.Path)
		}
		if err := checkLines(patch, &file, entry.key == contentKey(file.Index, true), data); err != nil {
			return err
		}
	}
	return nil
}

// checkLines checks that every row of one side of a file is that line of content.
func checkLines(patch *diff.Patch, file *diff.File, before bool, content []byte) error {
	if file.Rows == 0 {
		return nil
	}
	scanner, err := patch.Scan(file.FirstRow)
	if err != nil {
		return err
	}
	var line []byte
	var read int64
	for range file.Rows {
		row, err := scanner.Next()
		if err != nil {
			return err
		}
		number, onSide := row.After, row.Kind.HasAfter()
		if before {
			number, onSide = row.Before, row.Kind.HasBefore()
		}
		if !onSide {
			continue
		}
		for ; read < number && len(content) > 0; read++ {
			line, content, _ = bytes.Cut(content, []byte("\n"))
		}
		text, err := scanner.Bytes(0, min(row.Size, int64(len(line))+1))
		if err != nil {
			return err
		}
		if read != number || !bytes.Equal(text, line) {
			return corrupt("its contents of %q differ from its patch at line %d", file.Path, number)
		}
	}
	return nil
}
