package folding

import (
	"bytes"
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// Unparsed is why a file has no syntax trees. The first three are what a parser says.
type Unparsed uint8

// The reasons. Analyses store them by number.
const (
	Parsed Unparsed = iota
	NoGrammar
	SyntaxError
	TooComplex
	NoContents
	TooLarge
	OverBudget
	NoParser
	UnparsedReasons
)

func (p *Part) textOf(r *row) []byte { return p.text[r.start:r.end] }

func (p *Part) addLine(r *row, text []byte) {
	line := tokens.Line{Row: r.offset, Changed: r.kind != diff.KindContext}
	indent := 0
	for indent < len(text) && (text[indent] == ' ' || text[indent] == '\t' || text[indent] == '\r') {
		indent++
	}
	line.Blank, line.Indented = indent == len(text), indent > 0
	if r.kind.HasBefore() {
		line.Number = r.before
		p.old.Lines, p.lines[0] = append(p.old.Lines, line), append(p.lines[0], text)
	}
	if r.kind.HasAfter() {
		line.Number = r.after
		p.new.Lines, p.lines[1] = append(p.new.Lines, line), append(p.lines[1], text)
	}
}

func (p *Part) startSides(unchanged int) {
	before, after := unchanged, unchanged
	for i := range p.rows {
		if p.rows[i].kind.HasBefore() {
			before++
		}
		if p.rows[i].kind.HasAfter() {
			after++
		}
	}
	p.old.Lines, p.new.Lines = make([]tokens.Line, 0, before), make([]tokens.Line, 0, after)
	p.lines = [2][][]byte{slices.Grow(p.lines[0][:0], before), slices.Grow(p.lines[1][:0], after)}
}

// UseContents rebuilds both whole sides from the new one, which is empty for a file that the patch holds whole. It
// reports false if the rows do not fit it.
func (p *Part) UseContents(contents []byte) bool {
	if !p.First || !p.Last {
		return false
	}
	inRows := p.File.Status == diff.Added || p.File.Status == diff.Deleted
	p.startSides(bytes.Count(contents, []byte("\n")) + 1)
	takeLine := func() (line []byte) {
		line, contents, _ = bytes.Cut(contents, []byte("\n"))
		return line
	}
	addUnchanged := func() {
		r := row{kind: diff.KindContext, offset: tokens.NoRow}
		r.before, r.after = int64(len(p.old.Lines)+1), int64(len(p.new.Lines)+1)
		p.addLine(&r, takeLine())
	}
	for i := range p.rows {
		r := &p.rows[i]
		if r.kind == diff.KindHunk {
			continue
		}
		oldNext := func() bool { return !r.kind.HasBefore() || r.before == int64(len(p.old.Lines)+1) }
		newNext := func() bool { return !r.kind.HasAfter() || r.after == int64(len(p.new.Lines)+1) }
		for len(contents) > 0 && (!oldNext() || !newNext()) {
			addUnchanged()
		}
		if !oldNext() || !newNext() || r.kind.HasAfter() && !inRows && !bytes.Equal(takeLine(), p.textOf(r)) {
			return false
		}
		p.addLine(r, p.textOf(r))
	}
	for len(contents) > 0 {
		addUnchanged()
	}
	p.whole = true
	return true
}

// Source returns one whole side, after UseContents.
func (p *Part) Source(before bool) (source []byte) {
	lines := p.lines[1]
	if before {
		lines = p.lines[0]
	}
	if len(lines) == 0 {
		return nil
	}
	return append(bytes.Join(lines, []byte("\n")), '\n')
}

// useHunks takes the rows alone. Both sides of a hunk start at the same place, so that they are read alike.
func (p *Part) useHunks(language *tokens.Language) {
	p.startSides(0)
	for rest := p.rows; len(rest) > 0; {
		size := 1 + slices.IndexFunc(rest[1:], func(r row) bool { return r.kind == diff.KindHunk })
		if size == 0 {
			size = len(rest)
		}
		before, after := len(p.old.Lines), len(p.new.Lines)
		for i := range rest[:size] {
			if r := &rest[i]; r.kind != diff.KindHunk {
				p.addLine(r, p.textOf(r))
			}
		}
		p.startHunk(language, before, after)
		rest = rest[size:]
	}
}

func (p *Part) startHunk(language *tokens.Language, before, after int) {
	starts := [2][]tokens.Line{p.old.Lines[before:], p.new.Lines[after:]}
	known := true
	for _, lines := range starts {
		known = known && (len(lines) == 0 || lines[0].Number == 1)
	}
	doubts := func(line []byte) bool { return language.Doubts(line, known) }
	doubtful := slices.ContainsFunc(p.lines[0][before:], doubts) || slices.ContainsFunc(p.lines[1][after:], doubts)
	for _, lines := range starts {
		if len(lines) > 0 {
			lines[0].StartsHunk, lines[0].Doubtful = true, doubtful
		}
	}
}

// tokenise reads both sides from a parser's streams if there are any, and otherwise lexes them.
func (p *Part) tokenise(lexer *tokens.Lexer, dictionary *tokens.Dictionary, streams *[2][]byte) {
	language := tokens.LanguageOf(p.File.Path)
	if p.File.PreviousPath != "" && tokens.LanguageOf(p.File.PreviousPath) != language {
		language, streams, p.Unparsed = tokens.Language{}, nil, NoGrammar
	}
	sides := [2]*compare.Side{&p.old, &p.new}
	for i := 0; i < len(sides) && streams != nil; i++ {
		if !tokens.ReadStream(&sides[i].Text, streams[i], &language, dictionary) {
			streams, p.Unparsed, p.whole = nil, SyntaxError, false
		}
	}
	switch {
	case streams != nil:
	case p.whole:
		p.startHunk(&language, 0, 0)
	default:
		p.old, p.new = compare.Side{}, compare.Side{}
		p.useHunks(&language)
	}
	if streams == nil {
		lexer.Lex([2]*tokens.Text{&p.old.Text, &p.new.Text}, p.lines, &language, dictionary)
	}
	for _, side := range sides {
		side.File, side.Commit, side.ByLayout = p.File.Index, p.commit, language.ByLayout
		side.Ready()
	}
}
