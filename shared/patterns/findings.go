package patterns

import "github.com/quire-review/quire/shared/internal/folding"

// A wording is a name for programs and a phrase for people.
type wording struct{ name, phrase string }

// The phrases of Departs and Example go on with the label of a pattern.
var reasonWords = [folding.Reasons]wording{
	folding.Hinted:         {"hinted", "A hint points here"},
	folding.OtherBlock:     {"other_block", "Unchanged, but now in another block"},
	folding.Regrouped:      {"regrouped", "Looks like formatting, but the code groups differently"},
	folding.ReadsOtherwise: {"reads_otherwise", "Unchanged, but the code around it changes how it reads"},
	folding.Misplaced:      {"misplaced_import", "Imports change order, and one has side effects"},
	folding.Departs:        {"departs", "Nearly matches "},
	folding.InMove:         {"in_move", "Edited inside moved code"},
	folding.AmongFolded:    {"among_folded", "A real edit among mechanical ones"},
	folding.Changed:        {"changed", "Changed"},
	folding.InHintedFile:   {"in_hinted_file", "In a file with a hint"},
	folding.Uncompared:     {"uncompared", "Too large to compare"},
	folding.Example:        {"example", "The example of "},
}

var unparsedWords = [folding.UnparsedReasons]wording{
	folding.NoGrammar:   {"no_grammar", "no grammar for the language"},
	folding.SyntaxError: {"syntax_error", "syntax that the grammar does not accept"},
	folding.TooComplex:  {"too_complex", "too complex to parse"},
	folding.NoContents:  {"no_contents", "the review holds only the patch"},
	folding.TooLarge:    {"too_large", "larger than 1 MiB"},
	folding.OverBudget:  {"over_budget", "past the budget for parsing"},
	folding.NoParser:    {"no_parser", "analysed in a browser, which has no grammars"},
}

// writeSides writes before and after, each null if it has no rows.
func (r *Reader) writeSides(e *excerpt) {
	r.writeSide("before", &e.before)
	r.writeSide("after", &e.after)
}

func (r *Reader) writeSide(name string, side *extent) {
	if side.rows == 0 {
		r.out.Null(name)
		return
	}
	r.out.Object(name, func() { r.writeExtent(side, r.path(side.file)) })
}

func (r *Reader) writeReason(f *finding) {
	if f.reason == 0 || f.reason >= int64(len(reasonWords)) {
		r.fail(errDamaged)
		return
	}
	words, index, changed := reasonWords[f.reason], r.indexOf(f.pattern), f.reason == int64(folding.Changed)
	switch {
	case f.reason == int64(folding.Hinted):
		words.phrase = r.hintWithin(&f.excerpt, words.phrase)
	case index > 0:
		words.phrase += at(r, r.patterns, position(index-1)).label
	case changed && f.before.rows == 0:
		words.phrase = "Added"
	case changed && f.after.rows == 0:
		words.phrase = "Deleted"
	}
	r.out.String("reason", words.phrase)
	r.out.String("code", words.name)
	r.writeCounted("pattern", index)
}

// hintWithin returns the reason of a hint about one of some rows. One past its rule's cap is not stored.
func (r *Reader) hintWithin(e *excerpt, otherwise string) string {
	for _, side := range []*extent{&e.after, &e.before} {
		i := lastBefore(r, r.hintPlaces, spot{side.file, side.offset + side.rows + 1})
		if i < 0 || side.rows == 0 {
			continue
		}
		if h := at(r, r.hintPlaces, i); h.file == side.file && h.offset > side.offset {
			return h.reason
		}
	}
	return otherwise
}

func (r *Reader) writeFinding(f *finding) {
	r.writeReason(f)
	r.writeSides(&f.excerpt)
}

func (r *Reader) writeToRead(f *finding, before bool) {
	w, side, name := &r.out, &f.after, "after"
	if before {
		side, name = &f.before, "before"
	}
	w.Object("", func() {
		w.String("path", r.path(side.file))
		w.String("side", name)
		w.Int("line", side.line)
		w.Int("end_line", side.line+side.rows-1)
		r.writeReason(f)
		w.Int("file", side.file)
		w.Int("offset", side.offset)
	})
}

func (r *Reader) writeUse(u *use) {
	r.out.Object("", func() {
		r.out.String("beside", u.beside)
		r.out.Int("alike", u.alike)
		r.writeSides(&u.excerpt)
	})
}
