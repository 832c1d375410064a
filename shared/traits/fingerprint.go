package traits

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/quire-review/quire/shared/diff"
)

// Fingerprint identifies a file's change: its paths, modes and rows, but not where in the file they lie. It is ""
// where the patch does not say what changed, as for a binary file without blob ids.
func Fingerprint(patch *diff.Patch, file *diff.File) (string, error) {
	if file.Omitted != "" || file.Binary && file.Blobs == "" {
		return "", nil
	}
	digest := sha256.New()
	fields := []string{file.Path, file.PreviousPath, string(file.Status), file.OldMode, file.NewMode, file.Blobs, ""}
	digest.Write([]byte(strings.Join(fields, "\x00")))
	var scanner *diff.Scanner
	var err error
	if file.Rows > 0 {
		scanner, err = patch.Scan(file.FirstRow)
	}
	var pending []byte
	for n := int64(0); n < file.Rows && err == nil; n++ {
		var row *diff.Row
		if row, err = scanner.Next(); err != nil {
			break
		}
		size := row.Size
		if row.Kind == diff.KindHunk {
			size = 0
		}
		pending = binary.AppendVarint(append(pending, byte(row.Kind)), size)
		for offset := int64(0); offset < size && err == nil; offset += diff.FrameSize {
			var text []byte
			text, err = scanner.Bytes(offset, min(size-offset, diff.FrameSize))
			if pending = append(pending, text...); len(pending) > diff.FrameSize/2 {
				digest.Write(pending)
				pending = pending[:0]
			}
		}
	}
	digest.Write(pending)
	return hex.EncodeToString(digest.Sum(nil)[:16]), err
}
