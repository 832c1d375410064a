package archive

import (
	"bytes"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// ContentInfo describes one side of a file.
type ContentInfo struct {
	Size int64
	// Stored is false where the archive knows only the size.
	Stored bool
	Lines  int64
}

// A contentEntry says where one side of one file lies in the stream of contents.
type contentEntry struct {
	key, position int64
	ContentInfo
}

func contentKey(file int, before bool) int64 {
	if before {
		return 2 * int64(file)
	}
	return 2*int64(file) + 1
}

var contentTable = &table.Layout[contentEntry]{
	Tag: "cont", PerBlock: 256,
	Keys: func(e *contentEntry) table.Keys { return table.Keys{e.key} },
	Code: func(e, previous *contentEntry, c *wire.Codec) {
		c.Delta(&e.key, previous.key)
		c.Delta(&e.position, previous.position)
		c.Int(&e.Size)
		c.Bool(&e.Stored)
		c.Int(&e.Lines)
	},
}

// An attributeEntry is what .gitattributes says of folding a file.
type attributeEntry struct {
	file  int64
	value string
}

var attributeTable = &table.Layout[attributeEntry]{
	Tag: "attr", PerBlock: 256,
	Keys: func(e *attributeEntry) table.Keys { return table.Keys{e.file} },
	Code: func(e, previous *attributeEntry, c *wire.Codec) {
		c.Delta(&e.file, previous.file)
		c.Suffix(&e.value, previous.value)
	},
}

// viewTables keeps the tables of one kind that have been opened, by patch.
type viewTables[T any] [maxViews]*table.Table[T]

func (opened *viewTables[T]) of(a *Archive, layout *table.Layout[T], view string) (*table.Table[T], error) {
	found, err := a.Manifest.View(view)
	if err != nil {
		return nil, err
	}
	if opened[found.Patch] == nil {
		opened[found.Patch], err = table.Open(layout, a.slot(found.Patch))
	}
	return opened[found.Patch], err
}

// lookUp returns the record with a key in the table of a view, or nil.
func (opened *viewTables[T]) lookUp(a *Archive, layout *table.Layout[T], view string, key int64) (*T, error) {
	records, err := opened.of(a, layout, view)
	if err != nil {
		return nil, err
	}
	i, err := records.Last(func(_ int, keys table.Keys) bool { return keys[0] <= key })
	if err != nil || i < 0 {
		return nil, err
	}
	record, err := records.At(i)
	if err != nil || layout.Keys(record)[0] != key {
		return nil, err
	}
	return record, nil
}

// Attribute returns what Writer.Attribute was given for a file, or "".
func (a *Archive) Attribute(view string, file int) (string, error) {
	entry, err := a.attributes.lookUp(a, attributeTable, view, int64(file))
	if entry == nil {
		return "", err
	}
	return entry.value, nil
}

// HasContents reports whether the archive says anything of the contents of a view's files.
func (a *Archive) HasContents(view string) (bool, error) {
	records, err := a.contents.of(a, contentTable, view)
	return err == nil && records.Len() > 0, err
}

// ContentInfo describes the sides of a file. One that the archive says nothing of is nil.
func (a *Archive) ContentInfo(view string, file int) (before, after *ContentInfo, err error) {
	var sides [2]*ContentInfo
	for i := range sides {
		entry, err := a.contents.lookUp(a, contentTable, view, contentKey(file, i == 0))
		if err != nil {
			return nil, nil, err
		}
		if entry != nil {
			sides[i] = new(entry.ContentInfo)
		}
	}
	return sides[0], sides[1], nil
}

// Content returns one side of a file, if the archive holds it.
func (a *Archive) Content(view string, file int, before bool) (data []byte, ok bool, err error) {
	return a.content(view, contentKey(file, before), MaxContentBytes+1)
}

// ContentStart returns the first few lines of a file's new side, or nothing if the archive does not hold it.
func (a *Archive) ContentStart(view string, file int) ([]byte, error) {
	data, _, err := a.content(view, contentKey(file, false), 2<<10)
	return data, err
}

func (a *Archive) content(view string, key, maxBytes int64) (data []byte, ok bool, err error) {
	found, err := a.contents.lookUp(a, contentTable, view, key)
	if found == nil || !found.Stored {
		return nil, false, err
	}
	if a.contentStream == nil {
		stream, err := a.openStream(contentFrames, 0)
		if err != nil {
			return nil, false, err
		}
		a.contentStream = stream
	}
	entry := *found
	entry.Size = min(entry.Size, maxBytes)
	data, err = a.contentStream.content(&entry)
	return data, err == nil, err
}

// CountLines counts as ContentInfo.Lines does: a last line needs no LF.
func CountLines(text []byte) int64 {
	lines := int64(bytes.Count(text, []byte("\n")))
	if len(text) > 0 && text[len(text)-1] != '\n' {
		lines++
	}
	return lines
}
