package tokens

import (
	"bytes"
	"hash/maphash"
	"strings"

	"github.com/quire-review/quire/shared/internal/word"
)

// The words that are no names, of all languages together.
var reserved = []struct {
	class Class
	words string
}{
	{Literal, "true false True False TRUE FALSE null nil None NULL nullptr undefined"},
	{Sign, "not and or is in instanceof"},
	{Keyword, `if else elif elsif unless for while until do switch case return break continue goto throw raise try catch
		except finally yield await async defer func function def fn class struct interface enum var let const static
		public private protected import package using include typeof lambda`},
}

// Dictionary numbers the texts of tokens. Its zero value is ready. It is a table of its own because a map took half the
// time of lexing.
type Dictionary struct {
	slots []slot // open addressing, at most half full
	// seed is random so that nobody can write words that crowd one slot. No number depends on it.
	seed    uint64
	texts   []byte
	ends    []int32 // of each text, after a 0
	classes []Class // of the reserved words, which follow the single bytes
}

// A slot has the first bytes of a text, which is all of most.
type slot struct {
	start        uint64
	size, number int32
}

const singleBytes = 256

func (d *Dictionary) start() {
	d.slots, d.seed, d.ends = make([]slot, 1<<10), maphash.Bytes(maphash.MakeSeed(), nil)|1, []int32{0}
	for b := range singleBytes {
		d.texts, d.ends = append(d.texts, byte(b)), append(d.ends, int32(b+1))
	}
	for _, group := range reserved {
		for text := range strings.FieldsSeq(group.words) {
			d.ID([]byte(text), group.class)
			d.classes = append(d.classes, group.class)
		}
	}
}

// Len returns how many texts there are.
func (d *Dictionary) Len() int { return max(len(d.ends)-1, singleBytes) }

// startOf returns the first eight bytes of a text, filled up with zeros.
func startOf(text []byte) (start uint64) {
	if cap(text) >= word.Size {
		return word.At(text[:word.Size], 0) & (1<<(8*min(len(text), word.Size)) - 1)
	}
	for i, b := range text {
		start |= uint64(b) << (8 * i)
	}
	return start
}

// find returns the slot that holds a text, or the empty one where it belongs.
func (d *Dictionary) find(text []byte) *slot {
	start := startOf(text)
	hash := (start ^ start>>31) * d.seed
	for at := word.Size; at < len(text); at += word.Size {
		hash = (hash ^ hash>>29 ^ startOf(text[at:])) * d.seed
	}
	for i := int(hash >> 33); ; i++ {
		s := &d.slots[i&(len(d.slots)-1)]
		if s.number == 0 || s.start == start && int(s.size) == len(text) &&
			(len(text) <= word.Size || bytes.Equal(d.bytesOf(int(s.number)), text)) {
			return s
		}
	}
}

// ID returns the token with a text.
func (d *Dictionary) ID(text []byte, class Class) ID {
	if len(text) == 1 {
		return single(text[0], class)
	}
	if d.slots == nil {
		d.start()
	}
	found := d.find(text)
	number := found.number
	if number == 0 {
		number = int32(d.Len())
		*found = slot{startOf(text), int32(len(text)), number}
		d.texts = append(d.texts, text...)
		d.ends = append(d.ends, int32(len(d.texts)))
		d.growIfCrowded()
	}
	return ID(number)<<classBits | ID(class)
}

func (d *Dictionary) growIfCrowded() {
	if 2*d.Len() < len(d.slots) {
		return
	}
	crowded := d.slots
	d.slots = make([]slot, 4*len(crowded))
	for _, s := range crowded {
		if s.number != 0 {
			*d.find(d.bytesOf(int(s.number))) = s
		}
	}
}

func (d *Dictionary) bytesOf(number int) []byte { return d.texts[d.ends[number]:d.ends[number+1]] }

// word returns a run of letters and digits as a token of a class, unless it is a number or reserved. Outside code
// only literals are reserved.
func (d *Dictionary) word(text []byte, class Class) ID {
	id := d.ID(text, class)
	if isDigit(text[0]) {
		return id.As(Literal)
	}
	if i := id.Word() - singleBytes; i >= 0 && i < len(d.classes) && (class == Name || d.classes[i] == Literal) {
		return id.As(d.classes[i])
	}
	return id
}

// Text returns a token's text, which the caller must not change.
func (d *Dictionary) Text(id ID) []byte {
	if d.slots == nil {
		d.start()
	}
	return d.bytesOf(id.Word())
}

// Has reports whether a token has one of some texts.
func (d *Dictionary) Has(id ID, texts ...string) bool {
	text := d.Text(id)
	for _, wanted := range texts {
		if string(text) == wanted {
			return true
		}
	}
	return false
}
