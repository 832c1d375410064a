package rules

import (
	"encoding/binary"
	"strings"

	"github.com/quire-review/quire/shared/internal/tokens"
)

// nameReach is how many signs may stand between a change and the name that counts with it.
const nameReach = 4

// A class of change says how much must be the same around it.
type class uint8

const (
	// spaceChange changes only white space that has meaning, and is never a rule.
	spaceChange class = iota
	// signChange changes operators or brackets, and valueChange a literal.
	signChange
	valueChange
	// wordChange has a name or a keyword in it, and nameChange is nothing but one name for another.
	wordChange
	nameChange
)

var classOfToken = [...]class{
	tokens.Name: wordChange, tokens.Keyword: wordChange, tokens.ProseWord: wordChange,
	tokens.Literal: valueChange, tokens.ValueWord: valueChange, tokens.ValueSign: valueChange,
	tokens.Sign: signChange, tokens.Quote: signChange, tokens.ProseSign: signChange, tokens.Space: spaceChange,
}

func (u *use) class() (found class) {
	if _, isNames := namesOf(u.trial.Segment, u.pieces[0]); isNames && len(u.pieces) == 1 {
		return nameChange
	}
	for _, p := range u.pieces {
		for _, id := range u.trial.Old.IDs[p.A:p.AEnd] {
			found = max(found, classOfToken[id.Class()])
		}
		for _, id := range u.trial.New.IDs[p.B:p.BEnd] {
			found = max(found, classOfToken[id.Class()])
		}
	}
	return found
}

// isLines reports whether a use adds or deletes whole lines, and does nothing else.
func (u *use) isLines() bool { return u.pieces[0] == u.trial.Piece && !u.trial.Replaces() }

func isName(dictionary *tokens.Dictionary, id tokens.ID) bool {
	switch id.Class() {
	case tokens.Name:
		return true
	case tokens.ValueWord, tokens.ProseWord:
		return dictionary.Text(id)[0]-'0' > 9
	default:
		return false
	}
}

// nameBeside returns the old token of the nearest name in one direction from a use's first piece, or -1.
func (u *use) nameBeside(dictionary *tokens.Dictionary, by int) int {
	t, at := u.trial, u.pieces[0].AEnd
	if by < 0 {
		at = u.pieces[0].A - 1
	}
	for passed := 0; passed <= nameReach && t.A <= at && at < t.AEnd; passed, at = passed+1, at+by {
		id := t.Old.IDs[at]
		if isName(dictionary, id) {
			return at
		}
		if id.Class() == tokens.Keyword || id.Class() == tokens.Literal || id.Word() == '\n' {
			break
		}
	}
	return -1
}

// context returns the old tokens of a use's first piece with the name beside it, or ok is false if there is none.
func (u *use) context(dictionary *tokens.Dictionary, of class) (start, end int, ok bool) {
	t, p := u.trial, u.pieces[0]
	qualifies := func(between []tokens.ID) bool {
		return of != nameChange || len(between) == 1 && dictionary.Has(between[0], ".", "::", "->", "?.")
	}
	if name := u.nameBeside(dictionary, -1); name >= 0 && qualifies(t.Old.IDs[name+1:p.A]) {
		// A key such as tls-verify is one name.
		for name-2 >= t.A && t.Old.IDs[name].Class() == tokens.ValueWord &&
			joinsKey(t.Old.IDs[name-1]) && isName(dictionary, t.Old.IDs[name-2]) {
			name -= 2
		}
		return name, p.AEnd, true
	}
	if name := u.nameBeside(dictionary, 1); name >= 0 && qualifies(t.Old.IDs[p.AEnd:name]) {
		return p.A, name + 1, true
	}
	return p.A, p.AEnd, false
}

func joinsKey(id tokens.ID) bool { return id.Word() == '-' || id.Word() == '.' }

// beside returns the nearest name. shown keeps the names that have been written out.
func (u *use) beside(dictionary *tokens.Dictionary, shown map[tokens.ID]string) string {
	name := u.nameBeside(dictionary, -1)
	if name < 0 {
		name = u.nameBeside(dictionary, 1)
	}
	if name < 0 {
		return ""
	}
	text, known := shown[u.trial.Old.IDs[name]]
	if !known {
		text = dictionary.Excerpt(&u.trial.Old.Text, name, name+1)
		shown[u.trial.Old.IDs[name]] = text
	}
	return text
}

// sides returns the old and new tokens of each of a rule's pieces, the first with its context.
func (c *candidate) sides() (before, after [][2]int) {
	for _, p := range c.sample.pieces {
		before, after = append(before, [2]int{p.A, p.AEnd}), append(after, [2]int{p.B, p.BEnd})
	}
	first, t := c.sample.pieces[0], c.sample.trial
	before[0] = [2]int{c.start, c.end}
	after[0] = [2]int{max(first.B-(first.A-c.start), t.B), min(first.BEnd+(c.end-first.AEnd), t.BEnd)}
	return before, after
}

const repeatLabel = "name: name → name"

func (c *candidate) dropsRepeat() bool {
	first := c.sample.pieces[0]
	return len(c.sample.pieces) == 1 && c.start == c.end && c.sample.trial.dropsRepeat(first)
}

func (c *candidate) label(dictionary *tokens.Dictionary) string {
	const maxPieces = 4
	if c.dropsRepeat() {
		return repeatLabel
	}
	write := func(t *tokens.Text, ranges [][2]int) string {
		var parts []string
		for _, r := range ranges[:min(len(ranges), maxPieces)] {
			parts = append(parts, dictionary.Excerpt(t, r[0], r[1]))
		}
		if strings.Join(parts, "") == "" {
			return ""
		}
		return strings.TrimSpace(strings.Join(parts, " … "))
	}
	before, after := c.sides()
	was, is := write(&c.sample.trial.Old.Text, before), write(&c.sample.trial.New.Text, after)
	switch {
	case was == "":
		return "+ " + is
	case is == "":
		return "− " + was + c.where()
	}
	return was + " → " + is + c.where()
}

// where tells a rule for comments from one for code with the same words.
func (c *candidate) where() string {
	t := c.sample.trial
	inDocument := t.AEnd > t.A && t.Old.IDs[t.AEnd-1].Class() == tokens.Space
	if first := c.sample.pieces[0]; !c.rename && !inDocument && first.A < first.AEnd && t.Old.IDs[first.A].IsProse() {
		return " in comments"
	}
	return ""
}

func (c *candidate) spelling(dictionary *tokens.Dictionary) (spelled []byte) {
	if c.dropsRepeat() {
		return []byte(repeatLabel)
	}
	spell := func(ids []tokens.ID) {
		for _, id := range ids {
			text := dictionary.Text(id)
			spelled = binary.AppendUvarint(append(spelled, byte(id.Class())+1), uint64(len(text)))
			spelled = append(spelled, text...)
		}
		spelled = append(spelled, 0)
	}
	t, first := c.sample.trial, c.sample.pieces[0]
	spell(t.Old.IDs[c.start:first.A])
	spell(t.Old.IDs[first.AEnd:c.end])
	for _, p := range c.sample.pieces {
		spell(t.Old.IDs[p.A:p.AEnd])
		spell(t.New.IDs[p.B:p.BEnd])
	}
	return spelled
}
