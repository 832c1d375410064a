package readable

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A value is a part of a valid JSON text, with the line on which it starts. One that is absent has no text.
type value struct {
	text []byte
	line int64
}

// An object has values by their keys.
type object map[string]value

func (v value) startsWith(first byte) bool { return len(v.text) > 0 && v.text[0] == first }

// each visits the members of an object, or the items of a list.
func (v value) each(visit func(key string, member value) error) error {
	decoder := json.NewDecoder(bytes.NewReader(v.text))
	_, err := decoder.Token()
	counted, number := 0, v.line
	for err == nil && decoder.More() {
		var key json.Token = ""
		var raw json.RawMessage
		if v.startsWith('{') {
			key, err = decoder.Token()
		}
		if err = errors.Join(err, decoder.Decode(&raw)); err != nil {
			break
		}
		start := int(decoder.InputOffset()) - len(raw)
		number += int64(bytes.Count(v.text[counted:start], newline))
		counted = start
		err = visit(fmt.Sprint(key), value{text: v.text[start : start+len(raw)], line: number})
	}
	return err
}

// object refuses a key that occurs twice, since programs disagree on which counts.
func (v value) object() (object, error) {
	members := object{}
	if v.text == nil {
		return members, nil
	}
	if !v.startsWith('{') {
		return nil, fmt.Errorf("line %d should start an object", v.line)
	}
	return members, v.each(func(key string, member value) error {
		if _, seen := members[key]; seen {
			return fmt.Errorf("line %d repeats the key %.40q", member.line, key)
		}
		members[key] = member
		return nil
	})
}

func (v value) list() (items []value, err error) {
	if v.text == nil {
		return nil, nil
	}
	if !v.startsWith('[') {
		return nil, fmt.Errorf("line %d should start a list", v.line)
	}
	err = v.each(func(_ string, item value) error {
		items = append(items, item)
		return nil
	})
	return items, err
}

// word returns a string, or else the JSON itself.
func (v value) word() (word string) {
	if !v.startsWith('"') || json.Unmarshal(v.text, &word) != nil {
		return v.compact()
	}
	return word
}

func (v value) compact() string {
	var out bytes.Buffer
	_ = json.Compact(&out, v.text) // it is valid, or absent
	return out.String()
}

// textLines reads a string, or a list of strings with a separator between them. Every line gets a line feed.
func (v value) textLines(separator string) (lines []line, ok bool) {
	items := []value{v}
	if !v.startsWith('"') {
		var err error
		if items, err = v.list(); err != nil {
			return nil, false
		}
	}
	open := line{number: v.line}
	for i, item := range items {
		if !item.startsWith('"') {
			return nil, false
		}
		text := item.word()
		if i < len(items)-1 {
			text += separator
		}
		for part := range strings.Lines(text) {
			if len(open.text) == 0 {
				open.number = item.line
			}
			if open.text = append(open.text, part...); strings.HasSuffix(part, "\n") {
				lines, open = append(lines, open), line{}
			}
		}
	}
	if len(open.text) > 0 {
		lines = append(lines, line{append(open.text, '\n'), open.number})
	}
	return lines, true
}

// jsonLines returns the lines as the file has them, less the indentation of the last.
func (v value) jsonLines(prefix string) []line {
	text := bytes.ReplaceAll(v.text, []byte("\r\n"), newline)
	lines := numberedLines(slices.Concat([]byte(prefix), text, newline), v.line)
	last := lines[len(lines)-1].text
	indentation := last[:len(last)-len(bytes.TrimLeft(last, " \t"))]
	for i := range lines {
		lines[i].text = bytes.TrimPrefix(lines[i].text, indentation)
	}
	return lines
}

// take removes a member, so that those which are left are the ones that nothing has shown.
func (o object) take(key string) value {
	member := o[key]
	delete(o, key)
	return member
}

func (o object) keys() []string { return slices.Sorted(maps.Keys(o)) }

// jsonLines leaves out empty metadata, which nearly everything has.
func (o object) jsonLines() (lines []line) {
	for _, key := range o.keys() {
		if key != "metadata" || string(o[key].text) != "{}" {
			lines = append(lines, o[key].jsonLines(fmt.Sprintf("%q: ", key))...)
		}
	}
	return lines
}

// compact is the same for objects that differ only in layout and in the order of their own keys.
func (o object) compact() string {
	var out strings.Builder
	for _, key := range o.keys() {
		fmt.Fprintf(&out, "%q:%s,", key, o[key].compact())
	}
	return out.String()
}
