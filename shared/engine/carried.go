package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"

	"github.com/quire-review/quire/shared/diff"
)

// digestEnd is how much of each end of a patch its digest covers, so that it costs the same at any size.
const digestEnd = 2 * diff.FrameSize

// digest names a patch, whether it is packed or not.
func (e *Engine) digest(_ *request, v *openView) error {
	size := v.patch.Summary.Bytes
	head := min(size, digestEnd)
	tail := min(size-head, digestEnd)
	sum := sha256.New()
	sum.Write([]byte(strconv.FormatInt(size, 10) + "\n"))
	var scratch []byte
	for _, end := range []diff.Stretch{{Size: head}, {Position: size - tail, Size: tail}} {
		text, err := v.patch.Bytes(end, &scratch)
		if err != nil {
			return err
		}
		sum.Write(text)
	}
	e.reply.String("", hex.EncodeToString(sum.Sum(nil)[:16]))
	return nil
}

func (e *Engine) extension(r *request, v *openView) error {
	if v.archive == nil {
		return fmt.Errorf("the section %q is %w", r.text("name"), diff.ErrNotFound)
	}
	data, err := v.archive.Extension(r.text("name"))
	e.reply.Data = append(e.reply.Data, data...)
	return err
}
