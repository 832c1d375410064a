package patterns_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A statement is written with marks that a style fills in: _ is a blank, ~ a place to wrap, ' a quote, < and > needless
// brackets, and @ a name that may be renamed. Each bug is the same statement with another meaning.
type statement struct {
	text string
	bugs []string
}

var statements = []statement{
	{"r%d_=_<@_AND_b>_OR_c", []string{"r%d_=_@_AND_(b_OR_c)", "r%d_=_<@_OR_b>_OR_c", "r%d_=_<b_AND_@>_OR_c"}},
	{
		"r%d_=_f(~@,~b,~0~)",
		[]string{"r%d_=_f(~b,~@,~0~)", "r%d_=_f(~@,~b,~1~)", "r%d_=_f(~@,~b,~b,~0~)", "r%d_=_f(~other,~b,~0~)"},
	},
	{"r%d_=_g(~'one two',~@~)", []string{"r%d_=_g(~'onetwo',~@~)", "r%d_=_g(~'one  two',~@~)"}},
	{"r%d_=_a_-_<b_*_@>", []string{"r%d_=_(a_-_b)_*_@", "r%d_=_a_+_<b_*_@>"}},
	{"r%d_=_h(~NOT@_==_b~)", []string{"r%d_=_h(~@_==_b~)", "r%d_=_h(~NOT@_!=_b~)"}},
}

// A style is one way to write the same program.
type style struct {
	python, wraps bool
	indent, name  string
	marks         *strings.Replacer
}

func randomStyle(random *rand.Rand, python bool, name string) style {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	words := []string{"AND", "&&", "OR", "||", "NOT", "!"}
	if python {
		words = []string{"AND", " and ", "OR", " or ", "NOT", "not "}
	}
	brackets := [][]string{{"<", "(", ">", ")"}, {"<", "", ">", ""}}[random.IntN(2)]
	marks := append(append(words, brackets...), "_", pick("", " "), "'", pick("'", `"`), "@", name)
	return style{python, random.IntN(2) == 0, pick("  ", "    ", "\t"), name, strings.NewReplacer(marks...)}
}

// write marks all lines of a statement with a bug, of which at least one must be left to read.
func (s style) write(text string, depth int, bug bool) string {
	margin := strings.Repeat(s.indent, depth)
	text, wrap := s.marks.Replace(text), ""
	if s.wraps {
		wrap = "\n" + margin + s.indent
	}
	if text = margin + strings.ReplaceAll(text, "~", wrap); !s.python && s.wraps {
		text += ";"
	}
	if bug {
		text = toRead + strings.ReplaceAll(text, "\n", "\n"+toRead)
	}
	return text + "\n"
}

// function writes an if with three statements, and a return. Each bug has a number, and a negative one plants none.
func (s style) function(number int, chosen []int, bug int) string {
	head, opening, closing, end := fmt.Sprintf(
		"function f%d(a, b, c) {\n",
		number,
	), "if (a) {\n", s.indent+"}\n", "}\n\n"
	if s.python {
		head, opening, closing, end = fmt.Sprintf("def f%d(a, b, c):\n", number), "if a:\n", "", "\n"
	}
	text := head + s.indent + opening
	for i, at := range chosen {
		form, depth, planted := statements[at].text, 2, bug >= 0 && bug%5 == i
		if planted {
			form = statements[at].bugs[bug/5%len(statements[at].bugs)]
		}
		if i == len(chosen)-1 && bug%5 == 3 { // it leaves the block
			text, closing, depth, planted = text+closing, "", 1, true
		}
		text += s.write(fmt.Sprintf(form, 10*number+i), depth, planted)
	}
	if bug%5 == 4 {
		return text + closing + s.write("return\n"+s.indent+"@", 1, true) + end
	}
	return text + closing + s.write("return @", 1, false) + end
}

// plant writes twelve functions in two styles. It may rename, may move half of them to another file, and gives one a bug.
func plant(seed uint64) tree {
	random := rand.New(rand.NewPCG(seed, 14))
	python, moves := seed%2 == 0, seed%3 == 0
	before := randomStyle(random, python, "total")
	after := randomStyle(random, python, []string{"total", "sum"}[random.IntN(2)])
	var texts [3]string // the old file, the new one, and the other
	victim := random.IntN(12)
	for number := range 12 {
		chosen, bug := random.Perm(len(statements))[:3], -1
		if number == victim {
			bug = random.IntN(100)
		}
		target := 1
		if moves && number >= 6 {
			target = 2
		}
		texts[0] += before.function(number, chosen, -1)
		texts[target] += after.function(number, chosen, bug)
	}
	extension := ".js"
	if python {
		extension = ".py"
	}
	change := tree{}.with("a"+extension, texts[0], texts[1])
	if moves {
		change.with("b"+extension, "", texts[2])
	}
	return change
}

func TestAPlantedChangeOfMeaningNeverFolds(t *testing.T) {
	var changed, left int64
	for seed := range uint64(72) {
		change := plant(seed)
		whole, plain := change.analyse(t)
		if bug := change.marked(); len(missing(bug, leftOf(t, whole, false))) == len(bug) {
			t.Errorf("seed %d: the bug at %q folds", seed, bug)
		}
		// Without trees, the brace that passes a statement may show in its place.
		if must(plain.Overview(t.Context(), "")).Findings == 0 {
			t.Errorf("seed %d: a plain patch leaves nothing to read", seed)
		}
		overview := must(whole.Overview(t.Context(), ""))
		changed, left = changed+overview.Left+overview.Folded, left+overview.Left
	}
	if 6*left > changed {
		t.Errorf("%d of %d lines are left, so the test proves little", left, changed)
	}
}
