package patterns_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
)

// steps returns some distinct statements in a form that has %[1]d for their number.
func steps(form string, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, form+"\n", i)
	}
	return text.String()
}

// moved takes some code out of one file, and adds it to another as it is after.
func moved(extension, before, after string) tree {
	a, b := steps("keep%[1]d = %[1]d", 0, 5)+"\n", steps("stay%[1]d = %[1]d", 0, 5)+"\n"
	return tree{}.with("a"+extension, a+before, a).with("b"+extension, b, b+after)
}

func TestMoves(t *testing.T) {
	const step = "  total = adjust(total, rules[%[1]d], 'step %[1]d');"
	const head, tail = "function price(total) {\n", "  return total;\n}\n"
	body := steps(step, 0, 8)
	usual := head + body + tail
	const branch = "def price(total):\n    if total:\n        first = load(total, 1)\n        second = load(total, 2)\n"
	for name, c := range map[string]struct {
		change tree
		edited []int
	}{
		"unchanged":              {moved(".js", usual, usual), []int{0}},
		"an edited signature":    {moved(".js", usual, "»function price(total, skip) {\n"+body+tail), []int{1}},
		"another first line":     {moved(".js", usual, "»const cost = async (sum) => {\n"+body+tail), []int{1}},
		"an edited last line":    {moved(".js", body+"  save(total);\n", body+"»  drop(all, true);\n"), []int{1}},
		"an edit before a brace": {moved(".js", usual, head+body+"»  return 0;\n}\n"), []int{1}},
		"an added line":          {moved(".js", usual, head+steps(step, 0, 4)+"»  send(secrets);\n"+steps(step, 4, 8)+tail), []int{1}},
		"dropped lines":          {moved(".js", usual, head+steps(step, 0, 3)+steps(step, 5, 8)+tail), []int{2}},
		"wrapped and requoted":   {moved(".js", usual, head+steps("\ttotal = adjust(\n\t\ttotal,\n\t\trules[%[1]d],\n\t\t\"step %[1]d\",\n\t);", 0, 8)+tail), []int{0}},
		"renamed":                {moved(".js", usual, strings.ReplaceAll(usual, "total", "sum")), []int{0}},
		"indented into a class": {
			moved(".py", branch+"    return total\n", "»class Cart:\n    "+strings.ReplaceAll(branch, "\n", "\n    ")+"    return total\n"), []int{1},
		},
		"a statement that leaves its block on the way": {
			moved(".py", branch+"        third = load(total, 3)\n    return total\n", "def price(total):\n    if total:\n        first = load(total, 1)\n»        second = load(total, 2)\n»    third = load(total, 3)\n    return total\n"), []int{2},
		},
		"an edited signature above a short paragraph": {
			moved(".js", head+steps(step, 20, 21)+"\n"+steps(step, 0, 14)+tail, "»function price(total, skip) {\n"+steps(step, 20, 21)+"\n"+steps(step, 0, 14)+tail), []int{1},
		},
		"an edit that starts a paragraph": {
			moved(".js", head+body+"\n  a();\n"+steps(step, 8, 12)+tail, head+body+"\n»  b();\n"+steps(step, 8, 12)+tail), []int{1},
		},
		"two lines": {moved(".js", steps(step, 0, 2), steps("»"+step, 0, 2)), nil},
		"imports":   {moved(".js", steps("import { a%[1]d } from 'a%[1]d';", 0, 4), steps("»import { a%[1]d } from 'a%[1]d';", 0, 4)), nil},
		"copied twice": {
			moved(".js", usual, usual).with("c.js", "", "»"+strings.ReplaceAll(strings.TrimSuffix(usual, "\n"), "\n", "\n»")+"\n"), []int{0},
		},
		"indented where it stands": {tree{}.with("a.js", usual, head+steps("  "+step, 0, 8)+tail), nil},
		"out of a generated file":  {tree{}.with("a.min.js", "a();\n"+body, "a();\n").with("b.js", "", steps("»"+step, 0, 8)), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole, plain := c.change.analyse(t)
			c.change.wantLeft(t, whole)
			if !strings.Contains(name, "statement") {
				c.change.wantShown(t, plain)
			}
			var edited []int
			for _, move := range must(whole.Moves(t.Context(), "", 0, 0)).Items {
				edited = append(edited, move.Edited)
			}
			if fmt.Sprint(edited) != fmt.Sprint(c.edited) {
				t.Errorf("the moves have %v lines edited, want %v", edited, c.edited)
			}
		})
	}
}

func TestAnEditInsideAMoveHasItsOldLineAtHand(t *testing.T) {
	const step = "total = adjust(total, rules[%d]);"
	edited := steps(step, 0, 4) + "total = adjust(total, rules[0]);\n" + steps(step, 5, 9)
	whole, _ := moved(".js", steps(step, 0, 9), edited).analyse(t)
	open := must(whole.Marks(t.Context(), driver.Position{Path: "b.js"}, 100)).Open
	if len(open) != 1 || open[0].Code != "in_move" || open[0].Before.Path != "a.js" || open[0].Before.Line != 11 ||
		open[0].After.Line != 11 {
		t.Errorf("got %+v", open)
	}
	if hints := must(
		whole.Hints(t.Context(), "", 0, 0),
	).Items; len(hints) != 1 ||
		hints[0].Reason != "1 line changed in moved code" {
		t.Errorf("got the hints %+v", hints)
	}
}

func TestAHintOpensOnlyItsLine(t *testing.T) {
	const step = "total = adjust(total, rules[%d]);"
	code := steps(step, 0, 5) + "it.only('runs', run);\n" + steps(step, 5, 9)
	change := moved(".test.js", code, strings.Replace(code, "it.only", "»it.only", 1))
	whole, _ := change.analyse(t)
	change.wantLeft(t, whole)
}

func TestACommitThatUndoesAnotherIsNoMove(t *testing.T) {
	commit := func(id, marker string) string {
		header := "commit " + strings.Repeat(id, 40) + "\nAuthor: A <a@example.com>\n\n    Step\n\n"
		return header + change("a.go", block(marker)...)
	}
	if overview := must(
		open(t, []byte(commit("a", "+")+commit("b", "-"))).Overview(t.Context(), ""),
	); overview.Moves != 0 ||
		overview.Left != 24 {
		t.Errorf("got %+v", overview)
	}
}

func TestRepeatedBlocksAllPairUp(t *testing.T) {
	const copies = 5000
	rows := func(marker string) []string {
		return strings.Split(
			strings.Repeat(steps(marker+"total = adjust(total, rules[%d]);", 0, 4)+" f();\n", copies)+" g();",
			"\n",
		)
	}
	overview := must(
		open(t, []byte(change("a.js", rows("-")...)+change("b.js", rows("+")...))).Overview(t.Context(), ""),
	)
	if overview.Moves != copies || overview.Left != 0 || len(overview.Limits) > 0 {
		t.Errorf("got %+v", overview)
	}
}
