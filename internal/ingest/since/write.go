package since

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/quire-review/quire/internal/linediff"
	"github.com/quire-review/quire/shared/diff"
)

// write adds what differs in one file. Errors of the output show when it is flushed.
func (c *comparison) write(p pair) error {
	same, err := sameChange(p.was, p.is)
	if err != nil {
		return err
	}
	if same && !p.changesKind() {
		c.writeUnedited(p)
		return nil
	}
	was, err := p.was.load()
	if err != nil {
		return err
	}
	is, err := p.is.load()
	if err != nil {
		return err
	}
	switch {
	case p.exists() && !p.changesKind() && was.equals(is):
		c.writeUnedited(p)
	case p.hasBaseBefore() && c.latestEntry(p) != nil && !c.latestEntry(p).Binary && !p.changesKind():
		return c.copyChange(p, c.latestEntry(p)) // git's own rows, whatever the file's size
	case was.known && is.known, was.binary, is.binary:
		c.writeEdit(p, was, is)
	default:
		return c.writeWithoutContents(p)
	}
	return nil
}

// exists reports whether the file is there at both turns.
func (p pair) exists() bool { return p.was != nil && p.is != nil }

func (p pair) changesKind() bool {
	return p.exists() && p.was.mode != "" && p.is.mode != "" && p.was.kind() != p.is.kind()
}

// hasBaseBefore reports whether the file was seen with the content that its latest change starts from.
func (p pair) hasBaseBefore() bool {
	if p.was == nil {
		return p.is.origin() == ""
	}
	return p.was.origin() != "" && p.was.hasBaseContent() && (p.is == nil || p.is.origin() == p.was.origin())
}

// latestEntry returns the change since the base revision that leads to what the file is now, or nil.
func (c *comparison) latestEntry(p pair) *diff.File {
	if p.is != nil {
		return p.is.entry()
	}
	if file := c.latest.origins[p.was.origin()]; file != nil && file.Status == diff.Deleted {
		return file
	}
	return nil
}

// writeWithoutContents compares the rows of the two turns. Failing that, it shows the file's whole change, or names it.
func (c *comparison) writeWithoutContents(p pair) error {
	if done, err := c.writeByRows(p); done || err != nil {
		return err
	}
	file := c.latestEntry(p)
	if file == nil || p.is == nil && p.was.path != file.Path || p.changesKind() {
		c.omit(p.path(), p.is == nil, "it changed, but its contents were not stored, so there is nothing to compare")
		return nil
	}
	c.wholeChanges = append(c.wholeChanges, p.path())
	if p.is != nil && (p.was == nil || p.was.origin() != p.is.origin()) {
		p.was = p.is.base()
	}
	return c.copyChange(p, file)
}

func (c *comparison) writeByRows(p pair) (done bool, err error) {
	latest := entrySide{in: c.latest, file: c.latestEntry(p)}
	if p.is != nil {
		latest = p.is.sides[0]
	}
	if p.was.origin() == "" || latest.file == nil || originOf(latest.file) != p.was.origin() || p.changesKind() {
		return false, nil
	}
	hunks, ok, err := compareByRows([2]entrySide{p.was.sides[0], latest})
	if !ok {
		return false, err
	}
	if len(hunks) == 0 && p.exists() {
		c.writeUnedited(p)
		return true, nil
	}
	c.writeHeader(p)
	c.writeHunks(p, hunks)
	return true, nil
}

func (c *comparison) omit(path string, deleted bool, reason string) {
	file := diff.File{Path: path, Status: diff.Unknown, Omitted: reason}
	if deleted {
		file.Status = diff.Deleted
	}
	c.omitted = append(c.omitted, file)
}

func (c *comparison) writeUnedited(p pair) {
	if p.was.path != p.is.path || p.changesMode() {
		c.writeHeader(p)
	}
}

func (p pair) changesMode() bool {
	return p.exists() && p.was.mode != "" && p.is.mode != "" && p.was.mode != p.is.mode
}

func (c *comparison) writeEdit(p pair, was, is loaded) {
	if p.changesKind() { // git writes that as a deletion and an addition
		c.writeEdit(pair{was: p.was}, was, noFile)
		c.writeEdit(pair{is: p.is}, noFile, is)
		c.pairs[p.path()] = p
		return
	}
	c.writeHeader(p)
	if was.blob != "" && is.blob != "" {
		fmt.Fprintf(c.out, "index %s..%s%s\n", was.blob, is.blob, p.keptMode())
	}
	if was.binary || is.binary || !was.known || !is.known {
		fmt.Fprintf(c.out, "Binary files %s and %s differ\n", label("a/", p.was), label("b/", p.is))
		return
	}
	c.writeHunks(p, linediff.Hunks(was.text, is.text))
}

func (c *comparison) writeHunks(p pair, hunks []byte) {
	if len(hunks) > 0 {
		fmt.Fprintf(c.out, "--- %s\n+++ %s\n%s", label("a/", p.was), label("b/", p.is), hunks)
	}
}

// keptMode is the end of an index line, which names a mode that did not change.
func (p pair) keptMode() string {
	if p.exists() && p.is.mode != "" && !p.changesMode() {
		return " " + p.is.mode
	}
	return ""
}

// copyChange gives a file the rows that it has in the latest workspace.
func (c *comparison) copyChange(p pair, file *diff.File) error {
	c.writeHeader(p)
	if file.Rows > 0 {
		fmt.Fprintf(c.out, "--- %s\n+++ %s\n", label("a/", p.was), label("b/", p.is))
	}
	return c.latest.writeHunks(c.out, file)
}

// writeHeader starts a file of the patch, and notes which pair that stands for.
func (c *comparison) writeHeader(p pair) {
	c.pairs[p.path()] = p
	from, to := cmp.Or(p.was, p.is).path, p.path()
	fmt.Fprintf(c.out, "diff --git %s %s\n", quoted("a/"+from), quoted("b/"+to))
	switch {
	case p.was == nil:
		fmt.Fprintf(c.out, "new file mode %s\n", cmp.Or(p.is.mode, plainMode))
	case p.is == nil:
		fmt.Fprintf(c.out, "deleted file mode %s\n", cmp.Or(p.was.mode, plainMode))
	case p.changesMode():
		fmt.Fprintf(c.out, "old mode %s\nnew mode %s\n", p.was.mode, p.is.mode)
	}
	if from != to {
		fmt.Fprintf(c.out, "rename from %s\nrename to %s\n", quoted(from), quoted(to))
	}
}

func label(prefix string, v *version) string {
	if v == nil {
		return "/dev/null"
	}
	return quoted(prefix + v.path)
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
