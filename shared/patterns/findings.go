package patterns

import (
	"cmp"

	"github.com/quire-review/quire/shared/internal/folding"
)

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
func (r *Reader) writeSides(e *excerpt) error {
	return cmp.Or(r.writeSide("before", &e.before), r.writeSide("after", &e.after))
}

func (r *Reader) writeSide(name string, side *extent) error {
	if side.rows == 0 {
		r.out.Null(name)
		return nil
	}
	path, err := r.path(side.file)
	r.out.Object(name, func() { r.writeExtent(side, path) })
	return err
}

func (r *Reader) writeReason(f *finding) error {
	if f.reason == 0 || f.reason >= int64(len(reasonWords)) {
		return errDamaged
	}
	words := reasonWords[f.reason]
	index, err := r.indexOf(f.pattern)
	switch changed := f.reason == int64(folding.Changed); {
	case err != nil:
	case f.reason == int64(folding.Hinted):
		words.phrase, err = r.hintWithin(&f.excerpt, words.phrase)
	case index > 0:
		err = with(r.patterns, position(index-1), func(p *pattern) error {
			words.phrase += p.label
			return nil
		})
	case changed && f.before.rows == 0:
		words.phrase = "Added"
	case changed && f.after.rows == 0:
		words.phrase = "Deleted"
	}
	r.out.String("reason", words.phrase)
	r.out.String("code", words.name)
	r.writeCounted("pattern", index)
	return err
}

// hintWithin returns the reason of a hint about one of some rows. One past its rule's cap is not stored.
func (r *Reader) hintWithin(e *excerpt, otherwise string) (string, error) {
	for _, side := range []*extent{&e.after, &e.before} {
		i, err := lastBefore(r.hintPlaces, spot{side.file, side.offset + side.rows + 1})
		if err != nil {
			return "", err
		}
		if i < 0 || side.rows == 0 {
			continue
		}
		h, err := r.hintPlaces.At(i)
		if err != nil {
			return "", err
		}
		if h.file == side.file && h.offset > side.offset {
			return h.reason, nil
		}
	}
	return otherwise, nil
}

func (r *Reader) writeFinding(f *finding) (err error) {
	r.out.Object("", func() { err = cmp.Or(r.writeReason(f), r.writeSides(&f.excerpt)) })
	return err
}

func (r *Reader) writeToRead(f *finding, before bool) error {
	w, side, name := &r.out, &f.after, "after"
	if before {
		side, name = &f.before, "before"
	}
	path, err := r.path(side.file)
	w.Object("", func() {
		w.String("path", path)
		w.String("side", name)
		w.Int("line", side.line)
		w.Int("end_line", side.line+side.rows-1)
		err = cmp.Or(err, r.writeReason(f))
		w.Int("file", side.file)
		w.Int("offset", side.offset)
	})
	return err
}

func (r *Reader) writeUse(u *use) (err error) {
	r.out.Object("", func() {
		r.out.String("beside", u.beside)
		r.out.Int("alike", u.alike)
		err = r.writeSides(&u.excerpt)
	})
	return err
}
