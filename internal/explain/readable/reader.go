package readable

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// Limits of one form. A browser draws it whole.
const (
	maxSourceBytes   = 16 << 20 // of both sides
	maxSourceLines   = 200_000  // of one side
	maxMarkdownBytes = 2 << 20  // of one side
	maxBlocks        = 10_000
	maxShownBytes    = 2 << 20 // of text, without images
)

const (
	tooLarge   = refusal("it is too large")
	tooMuch    = refusal("too much of it changed")
	noContents = refusal("this review holds only its patch, and not the whole file")
)

// A Reader makes the forms of one view's files. It is not safe for concurrent use.
type Reader struct {
	View *sides.View
	// Encodings has what .gitattributes says, by the position of a file.
	Encodings map[int]string
	// bytesRead counts the text that forms have been made from.
	bytesRead int64
}

// Form returns a file's form, or the reason why it has none. An error means that the archive cannot be read.
func (r *Reader) Form(file *diff.File) (Form, error) {
	kind, err := r.kindOf(file)
	if err != nil {
		return Form{}, err
	}
	return r.formOfKind(file, kind)
}

// KindByName returns the kind of form that a file's name alone promises, or "".
func KindByName(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".ipynb":
		return Notebook
	case ".md", ".markdown":
		return Markdown
	}
	return ""
}

func (r *Reader) kindOf(file *diff.File) (string, error) {
	if file.Binary {
		return r.kindOfBinary(file)
	}
	const symbolicLink = "120000"
	if file.Rows == 0 || file.OldMode == symbolicLink || file.NewMode == symbolicLink {
		return "", nil
	}
	_, hasEncoding := r.Encodings[file.Index]
	var longOld, longNew, encoded bool
	err := r.View.EachRow(file, func(row *diff.Row, _ *diff.Scanner) error {
		longOld = longOld || row.Size > longLineBytes && row.Kind == diff.KindDeleted
		longNew = longNew || row.Size > longLineBytes && row.Kind == diff.KindAdded
		// Where git is told that UTF-16 is text, it cuts lines so that nearly all start with a NUL.
		isWide := StartsAsUTF16(row.Text) || len(row.Text) > 0 && row.Text[0] == 0
		encoded = encoded || isWide || hasEncoding && !isPlainASCII(row.Text)
		return nil
	})
	switch named := KindByName(file.Path); {
	case encoded:
		return Decoded, err
	case named != "":
		return named, err
	case longOld && longNew:
		return LongLines, err
	}
	return "", err
}

// kindOfBinary reads no image: packing stores other binary files only if they may be text.
func (r *Reader) kindOfBinary(file *diff.File) (string, error) {
	if traits.MediaType(file.Path) != "" {
		return "", nil
	}
	before, after, err := r.View.Archive.ContentInfo(r.View.Info.Name, file.Index)
	_, hasEncoding := r.Encodings[file.Index]
	if hasEncoding || before != nil && before.Stored || after != nil && after.Stored {
		return Decoded, err
	}
	return "", err
}

func (r *Reader) formOfKind(file *diff.File, kind string) (Form, error) {
	form := Form{Path: file.Path, Kind: kind, Blocks: []Block{}}
	label, blocks, err := r.blocksOf(file, kind)
	if err == nil && (len(blocks) > maxBlocks || textBytes(blocks) > maxShownBytes) {
		err = tooMuch
	}
	if errors.Is(err, tooMuch) {
		r.bytesRead += maxShownBytes // finding that out is the slowest work
	}
	if reason, refused := errors.AsType[refusal](err); refused {
		form.Reason = string(reason)
		return form, nil
	}
	if err != nil {
		return form, err
	}
	form.Label, form.Blocks = label, blocks
	return form, nil
}

func (r *Reader) blocksOf(file *diff.File, kind string) (label string, blocks []Block, err error) {
	switch {
	case file.Rows > 2*maxSourceLines:
		return "", nil, tooLarge
	case kind == "":
		return "", nil, whyNoKind(file)
	case kind == LongLines:
		blocks, err = r.longLines(file)
		return "The changed parts of long lines", blocks, errors.Join(err, r.linkRows(file, blocks))
	}
	texts, err := r.readSides(file)
	if err != nil {
		return "", nil, err
	}
	switch kind {
	case Notebook:
		label = "Notebook, by cell"
		blocks, err = compareNotebooks(texts)
	case Markdown:
		label = "Markdown, rendered"
		blocks, err = compareMarkdown(texts)
	default:
		label, blocks, err = compareDecoded(texts, r.Encodings[file.Index])
	}
	// The lines that git sees in UTF-16 are not those of the text.
	if err == nil && !slices.ContainsFunc(texts[:], hasNUL) {
		err = r.linkRows(file, blocks)
	}
	return label, blocks, err
}

func whyNoKind(file *diff.File) error {
	switch {
	case file.Binary:
		return refusal("it is binary, and this review holds no text of it in UTF-16 or in a named encoding")
	case file.Rows == 0:
		return refusal("the patch has no lines of it")
	}
	return refusal("it is no notebook and no Markdown, and needs no decoding, and no very long line of it was edited")
}

// sideNames is in the order of the pairs in this package.
var sideNames = [2]string{"old", "new"}

// readSides returns the old text and the new. The one that an added or deleted file lacks is empty.
func (r *Reader) readSides(file *diff.File) (texts [2][]byte, err error) {
	for i, absentIf := range []diff.Status{diff.Added, diff.Deleted} {
		if file.Status == absentIf {
			continue
		}
		side, err := r.View.Read(file, i == 0)
		r.bytesRead += int64(len(side.Text))
		switch {
		case err != nil:
			return texts, err
		case !side.Known:
			return texts, r.whyUnknown(file)
		case bytes.Count(side.Text, []byte("\n")) > maxSourceLines:
			return texts, tooLarge
		}
		texts[i] = side.Text
	}
	return texts, nil
}

func (r *Reader) whyUnknown(file *diff.File) error {
	before, after, err := r.View.Archive.ContentInfo(r.View.Info.Name, file.Index)
	if err != nil {
		return err
	}
	isEdited := file.Status != diff.Added && file.Status != diff.Deleted
	if before == nil && after == nil && isEdited {
		return noContents
	}
	return tooLarge
}

func textBytes(blocks []Block) (size int) {
	for _, block := range blocks {
		size += len(block.Text)
		for _, part := range block.Parts {
			size += len(part.Text)
		}
	}
	return size
}
