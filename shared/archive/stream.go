package archive

import (
	"bytes"
	"io"
	"strconv"

	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/lru"
	"github.com/quire-review/quire/shared/internal/table"
)

// MaxContentBytes is the size of the largest file whose contents an archive holds.
const MaxContentBytes = 8 << 20

const (
	// cachedFrames covers a page whose every row starts in another frame.
	cachedFrames = 40
	// cachedAnalysisFrames is few, since the tables of an analysis keep their decoded blocks.
	cachedAnalysisFrames = 6
	// decodeSlack lets the decoder copy in wide steps up to the end of a frame.
	decodeSlack = 64
)

// frameCache holds decoded frames by their offset in the archive.
type frameCache = lru.Cache[int64, []byte]

type frameDecoder struct {
	zstd   *zstd.Decoder
	stored []byte // the frame read last
}

// A stream is bytes cut into frames of diff.FrameSize.
type stream struct {
	archive *Archive
	frames  *table.Table[extent]
	cache   *frameCache
}

func (a *Archive) openStream(layout *table.Layout[extent], slot int) (*stream, error) {
	frames, err := table.Open(layout, a.slot(slot))
	return &stream{a, frames, &a.frames}, err
}

// Chunk implements diff.Text.
func (s *stream) Chunk(position int64) ([]byte, error) {
	text, err := s.frame(int(min(position/diff.FrameSize, int64(s.frames.Len()))))
	if err != nil {
		return nil, err
	}
	if position%diff.FrameSize >= int64(len(text)) {
		return nil, corrupt("its index points past the end of a frame")
	}
	return text[position%diff.FrameSize:], nil
}

// ReadAt implements io.ReaderAt for ranges within the stream's size.
func (s *stream) ReadAt(data []byte, position int64) (n int, err error) {
	for n < len(data) && err == nil {
		var chunk []byte
		chunk, err = s.Chunk(position + int64(n))
		n += copy(data[n:], chunk)
	}
	return n, err
}

func (s *stream) size() (int64, error) {
	last := s.frames.Len() - 1
	if last < 0 {
		return 0, nil
	}
	text, err := s.frame(last)
	return int64(last)*diff.FrameSize + int64(len(text)), err
}

func (s *stream) frame(n int) ([]byte, error) {
	stored, err := s.frames.At(n)
	if err != nil {
		return nil, err
	}
	if text, ok := s.cache.Get(stored.offset); ok {
		return text, nil
	}
	name, decoder := "frame "+strconv.Itoa(n), &s.archive.decoder
	data, err := s.archive.readInto(decoder.stored, *stored, name)
	if err != nil {
		return nil, err
	}
	decoder.stored = data
	text, err := decoder.decode(data, s.cache.Evict())
	if err != nil || len(text) > diff.FrameSize {
		return nil, corrupt("its %s cannot be decompressed", name)
	}
	s.cache.Add(stored.offset, text)
	return text, nil
}

// decode uses the memory of spare, which may be nil.
func (d *frameDecoder) decode(frame, spare []byte) (text []byte, err error) {
	if d.zstd == nil {
		// The frame table's checksum has been checked, and costs less than zstd's own.
		d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.IgnoreChecksum(true),
			zstd.WithDecoderMaxMemory(2*diff.FrameSize), zstd.WithDecoderLowmem(false))
		if err != nil {
			return nil, err
		}
	}
	if spare == nil {
		spare = make([]byte, 0, diff.FrameSize+decodeSlack)
	}
	return d.zstd.DecodeAll(frame, spare[:0])
}

func (s *stream) copyTo(w io.Writer, position, size int64) error {
	for end := position + size; position < end; {
		chunk, err := s.Chunk(position)
		if err != nil {
			return err
		}
		n, err := w.Write(chunk[:min(int64(len(chunk)), end-position)])
		if err != nil {
			return err
		}
		position += int64(n)
	}
	return nil
}

func (s *stream) content(entry *contentEntry) ([]byte, error) {
	if entry.Size > MaxContentBytes {
		return nil, corrupt("it holds a file of more than %d MiB", MaxContentBytes>>20)
	}
	data := bytes.NewBuffer(make([]byte, 0, entry.Size))
	err := s.copyTo(data, entry.position, entry.Size)
	return data.Bytes(), err
}
