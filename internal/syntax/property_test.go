package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A dialect is as much of a language as random expressions need.
type dialect struct {
	path, frame string
	operators   [][]string // from the loosest to the tightest, all grouping to the left
	quotes      []string
	// What formatting may add.
	brackets, trailingCommas bool
}

var (
	cOperators = [][]string{{"||"}, {"&&"}, {"|"}, {"+", "-"}, {"/", "%"}}
	dialects   = []dialect{
		{"a.js", "x = f(%s)", cOperators[2:], []string{`"`, "'"}, true, true},
		{"a.ts", "x = f(%s)", cOperators[2:], []string{`"`, "'"}, true, true},
		{
			"a.py",
			"x = f(%s)",
			[][]string{{"or"}, {"and"}, {"|"}, {"+", "-"}, {"/", "%"}},
			[]string{`"`, "'", `"""`},
			true,
			true,
		},
		{
			"a.go",
			"package p\nvar x = g(1, %s)\n",
			[][]string{{"||"}, {"&&"}, {"+", "-", "|"}, {"/", "%"}},
			[]string{`"`},
			true,
			true,
		},
		{"a.rs", "fn m() { f(%s); }", cOperators, []string{`"`}, true, true},
		{"A.java", "class A { int x = f(%s); }", cOperators, []string{`"`}, true, false},
		{"A.cs", "class A { int x = f(%s); }", cOperators, []string{`"`}, false, false},
		{"a.c", "int x = f(%s);", cOperators, []string{`"`}, false, false},
		{"a.cc", "int x = f(%s);", cOperators, []string{`"`}, false, false},
		{"a.rb", "x = f(%s)", cOperators, []string{`"`, "'"}, false, true},
	}
)

// An expression is a name, a string, a call or an operation.
type expression struct {
	text     string
	rank     int // of an operator, from 1
	isString bool
	operands []*expression
}

func (d dialect) random(r *rand.Rand, depth int) *expression {
	switch choice := r.IntN(6); {
	case depth == 0 && choice == 0:
		return &expression{text: "s t", isString: true}
	case depth == 0:
		return &expression{text: string(rune('a' + choice))}
	case choice == 0:
		return &expression{text: "g", operands: []*expression{d.random(r, depth-1), d.random(r, 0)}}
	}
	rank := r.IntN(len(d.operators))
	operator := d.operators[rank][r.IntN(len(d.operators[rank]))]
	return &expression{
		text:     operator,
		rank:     rank + 1,
		operands: []*expression{d.random(r, depth-1), d.random(r, r.IntN(depth))},
	}
}

// format writes an expression in a random style, with brackets if it binds less tightly than rank.
func (d dialect) format(r *rand.Rand, e *expression, rank int) string {
	gap := []string{" ", "  ", "\n", "\n\t"}[r.IntN(4)]
	text := e.text
	switch {
	case e.isString:
		quote := d.quotes[r.IntN(len(d.quotes))]
		text = quote + text + quote
	case e.rank > 0:
		text = d.format(r, e.operands[0], e.rank) + " " + text + gap + d.format(r, e.operands[1], e.rank+1)
	case e.operands != nil:
		text += "(" + d.format(r, e.operands[0], 0) + "," + gap + d.format(r, e.operands[1], 0)
		if d.trailingCommas && r.IntN(2) == 0 {
			text += "," + gap
		}
		text += ")"
	}
	if e.rank > 0 && (e.rank < rank || d.brackets && r.IntN(3) == 0) {
		return "(" + text + ")"
	}
	return text
}

// plant changes the meaning of one part: it regroups two operators, or alters a leaf.
func plant(r *rand.Rand, e *expression) {
	if e.operands == nil {
		e.text = strings.Replace(e.text+"z", " tz", "  t", 1)
		return
	}
	inner := e.operands[0]
	if e.rank == 0 || inner.rank == 0 || r.IntN(3) == 0 {
		plant(r, e.operands[r.IntN(2)])
		return
	}
	moved := &expression{text: e.text, rank: e.rank, operands: []*expression{inner.operands[1], e.operands[1]}}
	*e = expression{text: inner.text, rank: inner.rank, operands: []*expression{inner.operands[0], moved}}
}

func TestFormattingNeverShowsAndAPlantedChangeAlwaysDoes(t *testing.T) {
	for _, d := range dialects {
		r := rand.New(rand.NewPCG(1, 2))
		for range 150 {
			e := d.random(r, 1+r.IntN(4))
			original, reformatted := d.format(r, e, 0), d.format(r, e, 0)
			plant(r, e)
			pairs{
				same:      [][2]string{{original, reformatted}},
				different: [][2]string{{original, d.format(r, e, 0)}},
			}.check(t, d.path, d.frame)
		}
	}
}

// Whatever a damaged text parses as, its stream must be well formed and hold each of its names.
func TestDamagedTextsLoseNoName(t *testing.T) {
	scraps := strings.Split("( ) [ ] { } , ; : \n \\ \" ' ` # // /* */ < > = ? . $ @ \xff é <<A", " ")
	for _, d := range dialects {
		r := rand.New(rand.NewPCG(3, 4))
		for range 300 {
			source := fmt.Sprintf(d.frame, d.format(r, d.random(r, 2), 0))
			for _, scrap := range []string{" zq ", scraps[r.IntN(len(scraps))], scraps[r.IntN(len(scraps))]}[:1+r.IntN(3)] {
				at := r.IntN(len(source) + 1)
				source = source[:at] + scrap + source[at:]
			}
			result := read(t, d.path, source, "")
			if result.Skipped == 0 && strings.Contains(source, "zq") &&
				!strings.Contains(canonical(t, result.Before), "zq") {
				t.Errorf("%s: a name of %q is not in the stream", d.path, source)
			}
		}
	}
}
