package archive

import (
	"io"
	"unicode"

	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// Compressor makes frames. Each goroutine needs its own.
type Compressor struct{ encoder *zstd.Encoder }

// NewCompressor returns a compressor with the settings that archives are written with.
func NewCompressor() (*Compressor, error) { return newCompressor(zstd.SpeedFastest) }

func newCompressor(level zstd.EncoderLevel) (*Compressor, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(diff.FrameSize))
	return &Compressor{encoder}, err
}

// Frame appends text to dst as one frame. Every frame of a stream but the last holds diff.FrameSize bytes.
func (c *Compressor) Frame(dst, text []byte) []byte { return c.encoder.EncodeAll(text, dst) }

// Writer writes an archive in one pass: for each patch its frames, its index and its contents, and then the
// manifest. After a failed write every method returns that error.
type Writer struct {
	out    io.Writer
	offset int64
	err    error

	slot          int // the patch being written
	frames        *table.Builder[extent]
	contentFrames *table.Builder[extent]
	contents      []*table.Builder[contentEntry] // by slot
	attributes    []*table.Builder[attributeEntry]
	sections      []pendingSection
}

type pendingSection struct {
	diff.Part
	slot int
}

// NewWriter starts an archive on out.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out, frames: table.NewBuilder(patchFrames), contentFrames: table.NewBuilder(contentFrames)}
	w.wrapped(appendStamp(nil))
	return w
}

func (w *Writer) plain(data []byte) extent {
	written := extent{w.offset, int64(len(data)), wire.Checksum(data)}
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
	w.offset += written.size
	return written
}

func (w *Writer) wrapped(data []byte) extent {
	w.plain(appendWrapper(nil, len(data)))
	return w.plain(data)
}

func (w *Writer) sectionsOf(slot int) func(tag string, data []byte) {
	return func(tag string, data []byte) {
		w.sections = append(w.sections, pendingSection{diff.Part{Tag: tag, Data: data}, slot})
	}
}

// PatchFrame adds a frame to the current patch.
func (w *Writer) PatchFrame(frame []byte) error {
	if w.slot == 0 { // the one that zstd -dc prints
		w.frames.Add(w.plain(frame))
	} else {
		w.frames.Add(w.wrapped(frame))
	}
	return w.err
}

// EndPatch stores the index of the current patch, and returns the patch's number for View.Patch.
func (w *Writer) EndPatch(index diff.Parts) int {
	add := w.sectionsOf(w.slot)
	w.frames.Finish(add)
	for _, part := range index {
		add(part.Tag, part.Data)
	}
	w.frames = table.NewBuilder(patchFrames)
	w.contents = append(w.contents, table.NewBuilder(contentTable))
	w.attributes = append(w.attributes, table.NewBuilder(attributeTable))
	w.slot++
	return w.slot - 1
}

// ContentFrame adds a frame to the one stream that holds the contents of files.
func (w *Writer) ContentFrame(frame []byte) error {
	w.contentFrames.Add(w.wrapped(frame))
	return w.err
}

// Content says where one side of a file lies in the stream of contents. Calls for one patch come in the
// order of its files, the side before first. It may run beside ContentFrame.
func (w *Writer) Content(patch, file int, before bool, position int64, info ContentInfo) {
	w.contents[patch].Add(contentEntry{contentKey(file, before), position, info})
}

// Attribute keeps what .gitattributes says of folding a file. Calls come as those of Content do.
func (w *Writer) Attribute(patch, file int, value string) {
	w.attributes[patch].Add(attributeEntry{int64(file), value})
}

// Close writes the sections and the footer. It does not close the output.
func (w *Writer) Close(manifest *Manifest) error {
	w.contentFrames.Finish(w.sectionsOf(0))
	for slot, contents := range w.contents {
		contents.Finish(w.sectionsOf(slot))
		w.attributes[slot].Finish(w.sectionsOf(slot))
	}
	w.sectionsOf(0)(manifestTag, wire.Encode(nil, manifest.code))
	return w.finish(nil, appendStamp(nil))
}

// finish writes the pending sections, a directory of them after those that are written already, and the footer.
func (w *Writer) finish(sections directory, stamp []byte) error {
	// What opening needs has a tag in capitals. It goes last, where one read fetches it with the footer.
	order.Stable(w.sections, func(a, b pendingSection) int { return placeOf(a.Tag) - placeOf(b.Tag) })
	for _, s := range w.sections {
		sections = append(sections, section{s.Tag, s.slot, w.wrapped(s.Data)})
	}
	listed := w.wrapped(wire.Encode(nil, sections.code))
	footer := littleEndian.AppendUint64(nil, uint64(listed.offset))
	footer = littleEndian.AppendUint32(footer, uint32(listed.size))
	footer = littleEndian.AppendUint32(footer, uint32(listed.checksum))
	w.wrapped(append(footer, stamp...))
	return w.err
}

func placeOf(tag string) int {
	if unicode.IsUpper(rune(tag[0])) {
		return 1
	}
	return 0
}
