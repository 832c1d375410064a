package hints

import (
	"bytes"
	"strings"

	"github.com/quire-review/quire/shared/internal/word"
)

// A group is phrases that mean the same. A phrase is in lower case and matches any case, from the start of a word to
// the end of one. After its first four bytes, these stand for more than themselves:
//
//	a space  any blanks, or none
//	=        what gives a setting its value: = : := => ( or a blank, with any blanks and quotes around it
//	*        up to maxGap bytes; at the end, the rest of a word
type group struct {
	phrases string // separated by |, or by a line break
	in      family
	where   region
	// when, if set, says whether a phrase counts.
	when func(*match, *surroundings) bool

	rule   rule
	reason string
	// detail, if set, returns the text that tells one use from another, such as the checks that are switched off.
	detail func(rest []byte) []byte
	// role is for the groups that describe assertions.
	role role
}

const (
	keySize = 4
	maxGap  = 60
	// reach is how far a match sees to each side, which keeps the work on a very long line in step with its length.
	reach = 200
)

// A match is a phrase in a line.
type match struct {
	*group
	before, text, rest []byte
	region             region
}

type phrase struct {
	text  string
	group *group
}

// A phraseIndex finds any number of phrases in one pass, by a hash of their first bytes.
type phraseIndex struct {
	slots   [1 << 14]uint16 // a position in buckets, or 0
	buckets [][]phrase
}

// lowerCase is the bit by which the two cases of a letter differ, in each byte of a word.
const lowerCase = 0x20 * word.Ones

// slotOf hashes the first bytes of a word, which is in lower case.
func slotOf(w uint64) uint32 { return uint32(w) * 0x9E3779B1 >> 18 }

// lastBytes is [word.At] where less than a word is left.
func lastBytes(text []byte, i int) uint64 {
	if last := len(text) - word.Size; last >= 0 {
		return word.At(text, last) >> (8 * (i - last))
	}
	var w uint64
	for j := len(text) - 1; j >= i; j-- {
		w = w<<8 | uint64(text[j])
	}
	return w
}

func indexPhrases(groups []group) *phraseIndex {
	index := &phraseIndex{buckets: [][]phrase{nil}}
	for i := range groups {
		for text := range strings.FieldsFuncSeq(groups[i].phrases, func(r rune) bool { return r == '|' || r == '\n' }) {
			text = strings.TrimSpace(text)
			slot := &index.slots[slotOf(lastBytes([]byte(text[:keySize]), 0)|lowerCase)]
			if *slot == 0 {
				*slot = uint16(len(index.buckets))
				index.buckets = append(index.buckets, nil)
			}
			index.buckets[*slot] = append(index.buckets[*slot], phrase{text, &groups[i]})
		}
	}
	return index
}

// next returns the first place from start on where a phrase may begin, and the phrases that may. It rules out five
// places at a time: a loop over single bytes made the analysis a tenth slower in WebAssembly.
func (x *phraseIndex) next(line []byte, start int) (int, []phrase) {
	const stride = word.Size - keySize + 1
	s := &x.slots
	for at := start; at+keySize <= len(line); at += stride {
		var w uint64
		if at+word.Size <= len(line) {
			w = word.At(line, at) | lowerCase
		} else {
			w = lastBytes(line, at) | lowerCase
		}
		if s[slotOf(w)]|s[slotOf(w>>8)]|s[slotOf(w>>16)]|s[slotOf(w>>24)]|s[slotOf(w>>32)] == 0 {
			continue
		}
		for i := at; i < at+stride && i+keySize <= len(line); i, w = i+1, w>>8 {
			if slot := s[slotOf(w)]; slot != 0 && startsWord(line, i) {
				return i, x.buckets[slot]
			}
		}
	}
	return 0, nil
}

// find appends the phrases in a line that has no indentation.
func (x *phraseIndex) find(found []match, line []byte, in family) []match {
	at, phrases := x.next(line, 0)
	if phrases == nil {
		return found
	}
	regions := regionReader{line: line, family: in}
	for ; phrases != nil; at, phrases = x.next(line, at+1) {
		for _, p := range phrases {
			if p.group.in&in == 0 {
				continue
			}
			end, ok := matchPhrase(p.text, line, at)
			if !ok {
				continue
			}
			if region := regions.of(at, end); region&p.group.where != 0 {
				before, rest := line[max(at-reach, 0):at], line[end:min(end+reach, len(line))]
				found = append(found, match{p.group, before, line[at:end], rest, region})
			}
		}
	}
	return found
}

var alphanumeric = alphanumericAnd("")

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// startsWord also takes a part of a name, in snake case or camel case, for a word.
func startsWord(line []byte, at int) bool {
	return at == 0 || !alphanumeric[line[at]] || !alphanumeric[line[at-1]] || isUpper(line[at]) && !isUpper(line[at-1])
}

func matchPhrase(phrase string, line []byte, at int) (end int, ok bool) {
	for i := range len(phrase) {
		switch c := phrase[i]; {
		case 'a' <= c && c <= 'z' && at < len(line) && line[at]|0x20 == c:
			at++
		case c == ' ':
			at = skipAny(line, at, " \t")
		case c == '=':
			if at, ok = skipAssignment(line, at); !ok {
				return 0, false
			}
		case c == '*':
			return matchAfterGap(phrase[i+1:], line, at)
		case at < len(line) && line[at] == c:
			at++
		default:
			return 0, false
		}
	}
	return at, phrase == "" || at == len(line) || !alphanumeric[line[at]] || !alphanumeric[line[at-1]]
}

func matchAfterGap(phrase string, line []byte, from int) (end int, ok bool) {
	for at := from; at <= min(from+maxGap, len(line)); at++ {
		if end, ok = matchPhrase(phrase, line, at); ok {
			return end, true
		}
	}
	return 0, false
}

func skipAny(line []byte, at int, set string) int {
	for end := min(at+reach, len(line)); at < end && strings.IndexByte(set, line[at]) >= 0; {
		at++
	}
	return at
}

var assignments = list(":=|=>|=|:|(")

func skipAssignment(line []byte, from int) (end int, ok bool) {
	at := skipAny(line, from, " \t\"']")
	rest, ok := after(line[at:], assignments)
	if !ok {
		return at, at > from
	}
	return skipAny(line, len(line)-len(rest), " \t\"'"), true
}

// mentions reports whether a short text has one of some words, which are in lower case, in any case.
func mentions(text []byte, words []string) bool {
	text = bytes.ToLower(text)
	for _, w := range words {
		if bytes.Contains(text, []byte(w)) {
			return true
		}
	}
	return false
}
