package archive

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// The version of the format that this package writes. It reads every minor version of the same major one.
const (
	formatMajor = 1
	formatMinor = 1
)

// ErrUnsupported marks an archive of a later major version.
var ErrUnsupported = errors.New("unsupported archive")

const (
	skippableMagic = 0x184D2A51
	wrapperSize    = 8 // a skippable frame's magic and length
	signature      = "QUIRE\x00"
	stampSize      = 8 // the signature and the two version bytes
	headerSize     = wrapperSize + stampSize
	footerSize     = wrapperSize + 16 + stampSize

	manifestTag = "MANI"
	maxViews    = 2
	// maxWholeBytes bounds the sections that are read in one piece.
	maxWholeBytes = 16 << 20
)

var littleEndian = binary.LittleEndian

func appendWrapper(dst []byte, size int) []byte {
	return littleEndian.AppendUint32(littleEndian.AppendUint32(dst, skippableMagic), uint32(size))
}

func appendStamp(dst []byte) []byte {
	dst = append(dst, signature...)
	return append(dst, formatMajor, formatMinor)
}

// HeadSize is how many bytes Is needs.
const HeadSize = headerSize

// Is reports whether a file that starts with head is an archive.
func Is(head []byte) bool {
	return len(head) >= wrapperSize+len(signature) && littleEndian.Uint32(head) == skippableMagic &&
		string(head[wrapperSize:][:len(signature)]) == signature
}

func checkVersion(stamp []byte) error {
	if major := stamp[len(signature)]; major != formatMajor {
		return fmt.Errorf("%w: it has format version %d and this Quire reads version %d; use a newer Quire",
			ErrUnsupported, major, formatMajor)
	}
	return nil
}

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{wire.ErrCorrupt}, args...)...)
}

// An extent is a checksummed stretch of the archive.
type extent struct{ offset, size, checksum int64 }

func (e *extent) code(c *wire.Codec, expectedOffset int64) {
	c.Delta(&e.offset, expectedOffset)
	c.Int(&e.size, &e.checksum)
}

// A section is a tagged extent. slot is the number of the patch that it belongs to, or 0.
type section struct {
	tag  string
	slot int
	extent
}

type directory []section

func (d *directory) code(c *wire.Codec) {
	wire.List(c, (*[]section)(d), func(s *section, c *wire.Codec) {
		c.String(&s.tag)
		c.Count(&s.slot)
		s.code(c, 0)
	})
}

func frameTable(tag string) *table.Layout[extent] {
	return &table.Layout[extent]{
		Tag: tag, PerBlock: 512,
		Keys: func(*extent) table.Keys { return table.Keys{} },
		Code: func(e, previous *extent, c *wire.Codec) { e.code(c, previous.offset+previous.size) },
	}
}

var (
	patchFrames    = frameTable("zstd")
	contentFrames  = frameTable("blob")
	analysisFrames = frameTable("anly")
)
