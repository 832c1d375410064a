package since

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// write adds what differs in one file. Errors of the output show when it is flushed.
func (c *comparison) write(p pair) error {
	switch {
	case p.latest != nil && p.latest.Omitted != "":
		c.omitted = append(c.omitted, *p.latest)
		return nil
	case p.seen == nil:
		return c.writeWholeChange(p.latest)
	}
	was, err := c.sideOf(p, true)
	if err != nil {
		return err
	}
	is, err := c.sideOf(p, false)
	if err != nil {
		return err
	}
	binary := p.seen.Binary || p.latest != nil && p.latest.Binary
	if was.known && is.known {
		return c.writeDiff(p, was, is, binary)
	}
	if p.latest == nil {
		const reason = "it is as in the base revision again, and its contents were not stored"
		file := diff.File{Path: p.seen.Path, Status: diff.Unknown, Binary: binary, Omitted: reason}
		c.omitted = append(c.omitted, file)
		return nil
	}
	if same, err := c.sameChange(p); same || err != nil {
		return err
	}
	if binary {
		return c.writeDiff(p, was, is, true)
	}
	c.wholeChanges = append(c.wholeChanges, p.latest.Path)
	return c.writeWholeChange(p.latest)
}

func (c *comparison) sameChange(p pair) (bool, error) {
	seen, err := traits.Fingerprint(c.seen.patch, p.seen)
	if err != nil {
		return false, err
	}
	latest, err := traits.Fingerprint(c.latest.patch, p.latest)
	return seen != "" && seen == latest, err
}

func (c *comparison) writeDiff(p pair, was, is state, binary bool) error {
	sameText := was.known && is.known && bytes.Equal(was.text, is.text)
	// The patch names no mode for a file that only moved, and that mode did not change.
	was.mode, is.mode = cmp.Or(was.mode, is.mode), cmp.Or(is.mode, was.mode)
	if !was.exists && !is.exists || sameText && was.exists == is.exists && was.path == is.path && was.mode == is.mode {
		return nil
	}
	c.pairs[c.writeHeader(was, is, binary && !sameText, "")] = p
	if sameText || binary {
		return nil
	}
	const contextLines = 3
	before, after := string(was.text), string(is.text)
	text, err := udiff.ToUnified(label("a/", was), label("b/", is), before, udiff.Lines(before, after), contextLines)
	_, _ = c.out.WriteString(text)
	return err
}

// writeWholeChange copies a file's change since the base revision.
func (c *comparison) writeWholeChange(file *diff.File) error {
	was := state{exists: file.Status != diff.Added, path: cmp.Or(file.PreviousPath, file.Path), mode: file.OldMode}
	is := state{exists: file.Status != diff.Deleted, path: file.Path, mode: file.NewMode}
	c.pairs[c.writeHeader(was, is, file.Binary, file.Status)] = pair{latest: file}
	if file.Rows > 0 && !file.Binary {
		fmt.Fprintf(c.out, "--- %s\n+++ %s\n", label("a/", was), label("b/", is))
	}
	markers := map[diff.Kind]string{diff.KindAdded: "+", diff.KindDeleted: "-", diff.KindContext: " "}
	return c.latest.eachRow(file, func(row *diff.Row, scanner *diff.Scanner) error {
		_, _ = c.out.WriteString(markers[row.Kind])
		for offset := int64(0); offset < row.Size; offset += diff.FrameSize {
			text, err := scanner.Bytes(offset, min(row.Size-offset, diff.FrameSize))
			if err != nil {
				return err
			}
			_, _ = c.out.Write(text)
		}
		return c.out.WriteByte('\n')
	})
}

// writeHeader returns the file's path in the patch.
func (c *comparison) writeHeader(was, is state, binary bool, status diff.Status) string {
	const plainMode = "100644"
	if !was.exists {
		was.path = is.path
	} else if !is.exists {
		is.path = was.path
	}
	fmt.Fprintf(c.out, "diff --git %s %s\n", quoted("a/"+was.path), quoted("b/"+is.path))
	switch {
	case !was.exists:
		fmt.Fprintf(c.out, "new file mode %s\n", cmp.Or(is.mode, plainMode))
	case !is.exists:
		fmt.Fprintf(c.out, "deleted file mode %s\n", cmp.Or(was.mode, plainMode))
	case was.mode != is.mode:
		fmt.Fprintf(c.out, "old mode %s\nnew mode %s\n", was.mode, is.mode)
	}
	if was.path != is.path {
		verb := "rename"
		if status == diff.Copied {
			verb = "copy"
		}
		fmt.Fprintf(c.out, "%s from %s\n%[1]s to %[3]s\n", verb, quoted(was.path), quoted(is.path))
	}
	if binary {
		fmt.Fprintf(c.out, "Binary files %s and %s differ\n", label("a/", was), label("b/", is))
	}
	return is.path
}

func label(prefix string, s state) string {
	if !s.exists {
		return "/dev/null"
	}
	return quoted(prefix + s.path)
}

// quoted writes a path as git does where it must.
func quoted(path string) string {
	var text strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			fmt.Fprintf(&text, `\%03o`, b)
		} else {
			text.WriteByte(b)
		}
	}
	if text.Len() == len(path) && !strings.Contains(path, " ") {
		return path
	}
	return `"` + text.String() + `"`
}
