package archive

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/shared/diff"
)

// extensionMark starts the tag of every extension, so that none can take the place of a section of the format.
const extensionMark = "+"

// maxExtensionBytes bounds an extension once it is decompressed.
const maxExtensionBytes = 64 << 20

// Extension is a named section that the format gives no meaning. Like the rest of an archive it may be a stranger's.
type Extension struct {
	Name string
	Data []byte
}

// Tail returns the bytes that, written after the archive's own, make it an archive with these extensions too.
// One with the name of an earlier one takes its place.
func (a *Archive) Tail(extensions ...Extension) ([]byte, error) {
	return a.tail(func(w *Writer) error { return w.Extend(extensions...) })
}

// tail lists the sections that add gives with all earlier ones that they do not replace.
func (a *Archive) tail(add func(*Writer) error) ([]byte, error) {
	var tail bytes.Buffer
	w := &Writer{out: &tail, offset: a.size}
	if err := add(w); err != nil {
		return nil, err
	}
	stamp := make([]byte, stampSize) // the footer must go on agreeing with the header
	if n, err := a.source.ReadAt(stamp, a.size-stampSize); n < stampSize {
		return nil, err
	}
	kept := slices.DeleteFunc(slices.Clone(a.sections), func(s section) bool {
		replaces := func(added pendingSection) bool { return s.tag == added.Tag && s.slot == added.slot }
		return slices.ContainsFunc(w.sections, replaces)
	})
	err := w.finish(kept, stamp)
	return tail.Bytes(), err
}

// Extend adds extensions to the archive that is being written.
func (w *Writer) Extend(extensions ...Extension) error {
	for _, e := range extensions {
		compressor, err := NewCompressor()
		if err != nil {
			return err
		}
		frame := compressor.Frame(nil, e.Data)
		if len(e.Data) > maxExtensionBytes || len(frame) > maxWholeBytes {
			return fmt.Errorf("%w: the limit for its %q section is %d MiB, and %d MiB once compressed",
				diff.ErrTooLarge, e.Name, maxExtensionBytes>>20, maxWholeBytes>>20)
		}
		w.sectionsOf(0)(extensionMark+e.Name, frame)
	}
	return nil
}

// Extensions returns the names of the archive's extensions.
func (a *Archive) Extensions() (names []string) {
	for _, s := range a.sections {
		if name, ok := strings.CutPrefix(s.tag, extensionMark); ok && s.slot == 0 {
			names = append(names, name)
		}
	}
	return names
}

// Extension returns the data of an extension, or diff.ErrNotFound.
func (a *Archive) Extension(name string) ([]byte, error) {
	found := a.find(extensionMark+name, 0)
	if found == nil {
		return nil, fmt.Errorf("the section %q is %w", name, diff.ErrNotFound)
	}
	what := fmt.Sprintf("%q section", name)
	frame, err := a.read(found.extent, what)
	if err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxExtensionBytes))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	data, err := decoder.DecodeAll(frame, nil)
	if err != nil {
		return nil, corrupt("its %s cannot be decompressed", what)
	}
	return data, nil
}
