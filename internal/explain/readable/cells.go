package readable

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A notebook is one side of a file in nbformat 4.
type notebook struct {
	cells []cell
	rest  object
}

type cell struct {
	kind, id string
	source   []line
	outputs  outputs
	// rest has the metadata, and any field that Quire does not know.
	rest object
	// exactSource is the JSON behind source. counts has the execution counts of the cell and its outputs.
	exactSource, counts string
}

// outputs has all that a cell gave, and its attachments, as text. An image has a line there too.
type outputs struct {
	lines    []line
	images   []Block
	hasError bool
	exact    []string // the JSON behind them
}

func readNotebook(text []byte) (book notebook, err error) {
	if len(text) == 0 {
		return book, nil
	}
	if !utf8.Valid(text) {
		return book, errors.New("it is not UTF-8")
	}
	var whole json.RawMessage
	if syntax, failed := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &whole)); failed {
		return book, fmt.Errorf("line %d is not JSON: %w", bytes.Count(text[:syntax.Offset], newline)+1, syntax)
	}
	blankLines := bytes.Count(text[:bytes.IndexByte(text, whole[0])], newline)
	if book.rest, err = (value{text: whole, line: int64(blankLines) + 1}).object(); err != nil {
		return book, err
	}
	if string(book.rest["nbformat"].text) != "4" {
		return book, errors.New("it does not say nbformat 4")
	}
	items, err := book.rest.take("cells").list()
	if len(items) > maxBlocks {
		return book, fmt.Errorf("it has more than %s", several(maxBlocks, "cell"))
	}
	book.cells = make([]cell, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		err = book.cells[i].read(items[i])
	}
	return book, err
}

func (c *cell) read(item value) (err error) {
	if c.rest, err = item.object(); err != nil {
		return err
	}
	c.kind, c.id = c.rest.take("cell_type").word(), c.rest.take("id").word()
	c.counts = c.rest.take("execution_count").word()
	source := c.rest.take("source")
	c.exactSource = source.compact()
	var isText bool
	if c.source, isText = source.textLines(""); !isText {
		return fmt.Errorf("the source at line %d is not text", source.line)
	}
	items, err := c.rest.take("outputs").list()
	if err != nil {
		return err
	}
	for _, item := range items {
		output, err := item.object()
		if err != nil {
			return err
		}
		c.counts += " " + output.take("execution_count").word()
		if err := c.outputs.add(output); err != nil {
			return err
		}
	}
	return c.outputs.addAttachments(c.rest.take("attachments"))
}

func (o *outputs) add(output object) error {
	o.exact = append(o.exact, output.compact())
	kind := output.take("output_type")
	switch kind.word() {
	case "stream":
		o.addHeading(output.take("name").word(), kind)
		o.addText(output.take("text"), "")
	case "error":
		o.hasError = true
		o.addHeading("error "+output.take("ename").word(), kind)
		o.addText(output.take("evalue"), "")
		o.addText(output.take("traceback"), "\n")
	default:
		if err := o.addData(kind.word(), output.take("data")); err != nil {
			return err
		}
	}
	o.lines = append(o.lines, output.jsonLines()...)
	return nil
}

func (o *outputs) addAttachments(attachments value) error {
	byName, err := attachments.object()
	for _, name := range byName.keys() {
		o.exact = append(o.exact, byName[name].compact())
		err = errors.Join(err, o.addData("attachment "+name, byName[name]))
	}
	return err
}

// addData adds each media type of an output. HTML and scripts are text like any other.
func (o *outputs) addData(name string, data value) error {
	byType, err := data.object()
	if len(byType) == 0 {
		o.addHeading(name, data)
	}
	for _, mediaType := range byType.keys() {
		content := byType[mediaType]
		image := imageIn(content, mediaType)
		if image == nil {
			o.addHeading(name+" "+mediaType, content)
			o.addText(content, "")
			continue
		}
		caption := fmt.Sprintf("%s, %s", mediaType, several(len(image), "byte"))
		o.addHeading(fmt.Sprintf("%s %s, checksum %08x", name, caption, crc32.ChecksumIEEE(image)), content)
		address := "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(image)
		o.images = append(o.images, Block{Type: typeImage, Text: caption, Image: address})
	}
	return err
}

// imageIn returns the bytes of an image that browsers show, or nil.
func imageIn(content value, mediaType string) []byte {
	const svg = "image/svg+xml"
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", svg}, mediaType) {
		return nil
	}
	lines, _ := content.textLines("")
	text := bytes.Join(textsOf(lines), nil)
	if len(text) == 0 {
		return nil
	}
	if mediaType == svg {
		return text
	}
	image, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return nil
	}
	return image
}

func (o *outputs) addHeading(name string, at value) {
	o.lines = append(o.lines, line{[]byte("[" + strings.ReplaceAll(name, "\n", `\n`) + "]\n"), at.line})
}

var terminalColour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

func (o *outputs) addText(content value, separator string) {
	lines, isText := content.textLines(separator)
	if !isText {
		lines = content.jsonLines("")
	}
	for _, each := range lines {
		if bytes.IndexByte(each.text, 0x1b) >= 0 {
			each.text = terminalColour().ReplaceAll(each.text, nil)
		}
		o.lines = append(o.lines, each)
	}
}
