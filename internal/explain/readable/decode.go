package readable

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// byteOrderMarks overrule the encoding that is named.
var byteOrderMarks = []struct {
	mark, name string
	encoding   encoding.Encoding
}{
	{"\xff\xfe", "UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", "UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"\xef\xbb\xbf", "UTF-8", unicode.UTF8},
}

// StartsAsUTF16 reports whether a text starts with one of UTF-16's byte order marks.
func StartsAsUTF16(text []byte) bool {
	return len(text) >= 2 && (text[0] == 0xff && text[1] == 0xfe || text[0] == 0xfe && text[1] == 0xff)
}

func hasNUL(text []byte) bool { return bytes.IndexByte(text, 0) >= 0 }

// isPlainASCII reports whether a line reads the same in every encoding that git takes for text.
func isPlainASCII(text []byte) bool {
	const escape = 0x1b
	return !slices.ContainsFunc(text, func(b byte) bool { return b == 0 || b == escape || b >= 0x80 })
}

// A decodedSide is a text in UTF-8.
type decodedSide struct {
	text []byte
	from string // its encoding, in words
	// isExact says that the text gives the same bytes again.
	isExact bool
}

func decode(data []byte, named string) (side decodedSide, err error) {
	var from encoding.Encoding
	for _, known := range byteOrderMarks {
		if rest, found := bytes.CutPrefix(data, []byte(known.mark)); found {
			data, from, side.from = rest, known.encoding, known.name+" with a byte order mark"
			break
		}
	}
	if from == nil {
		side.from = cmp.Or(named, "UTF-8")
		if from, err = htmlindex.Get(side.from); err != nil {
			return side, refusef("Quire does not know the encoding %q that .gitattributes names", named)
		}
	}
	if side.text, err = from.NewDecoder().Bytes(data); err != nil || hasNUL(side.text) {
		return side, refusef("it is not text in %s", side.from)
	}
	if bytes.Count(side.text, newline) > maxSourceLines {
		return side, tooLarge
	}
	again, failure := from.NewEncoder().Bytes(side.text)
	side.isExact = failure == nil && bytes.Equal(again, data)
	return side, nil
}

func compareDecoded(texts [2][]byte, named string) (label string, blocks []Block, err error) {
	var sides [2]decodedSide
	var encodings []string
	for i, text := range texts {
		if len(text) == 0 {
			continue
		}
		if sides[i], err = decode(text, named); err != nil {
			return "", nil, err
		}
		encodings = append(encodings, sides[i].from)
		if !sides[i].isExact {
			const warning = "Some bytes of the %s side do not read exactly as %s. A change among them may not show."
			blocks = append(blocks, Block{Type: typeWarning, Text: fmt.Sprintf(warning, sideNames[i], sides[i].from)})
		}
	}
	if len(encodings) == 0 {
		return "", nil, refusal("it is empty")
	}
	if encodings = slices.Compact(encodings); len(encodings) > 1 {
		text := fmt.Sprintf("The encoding changes from %s to %s.", encodings[0], encodings[1])
		blocks = append(blocks, Block{Type: typeWarning, Text: text})
	}
	label = "Text, read as " + encodings[len(encodings)-1]
	before, after := sides[0].text, sides[1].text
	if bytes.Equal(before, after) {
		return label, append(blocks, notef("The text is the same, but the bytes differ.")), nil
	}
	blocks = append(blocks, compareLines(numberedLines(before, 1), numberedLines(after, 1), contextLines)...)
	return label, append(blocks, finalNewline(before, after)...), nil
}

// finalNewline words the one change that lines do not show.
func finalNewline(before, after []byte) []Block {
	had, has := bytes.HasSuffix(before, newline), bytes.HasSuffix(after, newline)
	switch {
	case had == has || len(before) == 0 || len(after) == 0:
		return nil
	case has:
		return []Block{notef("The file now ends with a newline.")}
	}
	return []Block{notef("The file no longer ends with a newline.")}
}
