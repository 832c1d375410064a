package anchor_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// A tracked line keeps its id through edits, which tells the test where it truly went.
type tracked struct {
	id   int
	text string
}

type editor struct {
	*rand.Rand
	ids int
}

// lines makes code in which about two lines in five are commonplace.
func (e *editor) lines(count int) (made []tracked) {
	common := []string{"", "}", "return err", "if err != nil {", "defer connection.Close()"}
	for range count {
		e.ids++
		text := fmt.Sprintf("value%d := compute(%[1]d)", e.ids)
		if e.IntN(5) < 2 {
			text = common[e.IntN(len(common))]
		}
		made = append(made, tracked{e.ids, text})
	}
	return made
}

func (e *editor) edit(lines []tracked) []tracked {
	lines = slices.Clone(lines)
	for range 5 {
		at := e.IntN(len(lines) - 3)
		lines[e.IntN(len(lines))].text += " "
		lines = slices.Replace(lines, at, at+e.IntN(4), e.lines(e.IntN(4))...)
	}
	return lines
}

func joined(lines []tracked) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text + "\n")
	}
	return text.String()
}

func TestRandomEditsNeverMisleadAComment(t *testing.T) {
	const fileCount, length = 40, 60
	e := &editor{Rand: rand.New(rand.NewPCG(1, 8))}
	first, second, was, now := files{}, files{}, map[string][]tracked{}, map[string][]tracked{}
	for i := range fileCount {
		path := fmt.Sprint("file", i)
		was[path] = e.lines(length)
		now[path] = e.edit(was[path])
		first[path], second[path] = joined(was[path]), joined(now[path])
	}
	r := newRig(t, files{"base": "base\n"})
	origin := r.turn(first)
	var anchors []anchor.Anchor
	for i := range fileCount {
		for line := int64(1); line <= length-2; line += 2 {
			anchors = append(
				anchors,
				take(t, origin, model.Location{Path: fmt.Sprint("file", i), Line: line, EndLine: line + e.Int64N(3)}),
			)
		}
	}
	later := r.turn(second)
	sameID := func(a, b tracked) bool { return a.id == b.id }
	sameText := func(a, b tracked) bool { return strings.TrimSpace(a.text) == strings.TrimSpace(b.text) }
	for _, view := range []string{archive.Contribution, archive.Workspace} {
		intact, followed := 0, 0
		for i, result := range find(t, later, view, anchors...) {
			at := anchors[i].Place
			commented, lines := was[at.Path][at.Line-1:at.EndLine], now[at.Path]
			truth := slices.IndexFunc(lines, func(line tracked) bool { return line.id == commented[0].id })
			survived := truth >= 0 &&
				slices.EqualFunc(commented, lines[truth:min(truth+len(commented), len(lines))], sameID)
			if survived {
				intact++
			}
			if result.Outdated {
				continue
			}
			got := result.Place
			if got == nil || got.Path != at.Path ||
				!slices.EqualFunc(commented, lines[got.Line-1:got.EndLine], sameText) {
				t.Fatalf("%s: %s:%d is at %q, which is other text", view, at.Path, at.Line, told(result))
			}
			// An edit may put the same text beside or in place of the lines, and then nothing tells the two apart.
			fresh := slices.ContainsFunc(lines[got.Line-1:got.EndLine], func(line tracked) bool {
				return !slices.ContainsFunc(was[at.Path], func(old tracked) bool { return old.id == line.id })
			})
			switch original := slices.IndexFunc(was[at.Path], func(old tracked) bool { return old.id == lines[got.Line-1].id }); {
			case truth == int(got.Line-1) && survived:
				followed++
			case !fresh && max(original-int(at.Line-1), int(at.Line-1)-original) > 3:
				t.Errorf("%s: %s:%d went to %q, which was line %d", view, at.Path, at.Line, told(result), original+1)
			}
		}
		if t.Logf("%s: followed %d of %d", view, followed, intact); followed*100 < intact*97 {
			t.Errorf("%s: only %d of %d intact ranges were followed", view, followed, intact)
		}
	}
}
