package git

import (
	"context"
	"io"
	"strings"
)

// BaseFile returns up to maxBytes of a file as it is in the commit that the change starts from, or nil if that has no
// such file. For a turn, that commit is the HEAD at its start, so what an earlier turn left uncommitted does not count.
func (c *Change) BaseFile(ctx context.Context, path string, maxBytes int64) ([]byte, error) {
	if c.Base == "" {
		return nil, nil
	}
	entry, err := c.top.user.output(ctx, "ls-tree", "--full-tree", c.Base, "--", path)
	fields := strings.Fields(entry) // mode, type, id and path
	if err != nil || len(fields) < 4 || fields[1] != "blob" {
		return nil, err
	}
	blob, err := c.top.user.start(ctx, "cat-file", "blob", fields[2])
	if err != nil {
		return nil, err
	}
	defer blob.stop()
	text, err := io.ReadAll(io.LimitReader(blob.out, maxBytes))
	if err != nil || int64(len(text)) == maxBytes {
		return text, err
	}
	return text, blob.wait()
}
