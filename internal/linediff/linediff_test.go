package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
)

func randomSequence(random *rand.Rand, size, distinct int) sequence {
	s := sequence{side: &side{changed: slices.Repeat([]bool{true}, size)}}
	for i := range size {
		s.ids = append(s.ids, random.IntN(distinct))
		s.positions = append(s.positions, i)
	}
	return s
}

func kept(s sequence) (ids []int) {
	for i, id := range s.ids {
		if !s.changed[i] {
			ids = append(ids, id)
		}
	}
	return ids
}

func longestCommon(a, b []int) int {
	row := make([]int, len(b)+1)
	for _, id := range a {
		above := slices.Clone(row)
		for j := range b {
			row[j+1] = max(row[j], above[j+1])
			if id == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestTheFewestLinesAreChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		distinct := 1 + random.IntN(8)
		a, b := randomSequence(random, random.IntN(30), distinct), randomSequence(random, random.IntN(30), distinct)
		markChanges(a, b, searchBudget)
		if want := longestCommon(a.ids, b.ids); !slices.Equal(kept(a), kept(b)) || len(kept(a)) != want {
			t.Fatalf("%v and %v: kept %v and %v, want %d", a.ids, b.ids, kept(a), kept(b), want)
		}
	}
}

func TestASearchThatGivesUpStillKeepsEqualLines(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	a, b := randomSequence(random, 40_000, 4), randomSequence(random, 40_000, 4)
	markChanges(a, b, searchBudget)
	if !slices.Equal(kept(a), kept(b)) || len(kept(a)) < 25_000 {
		t.Errorf("kept %d and %d lines", len(kept(a)), len(kept(b)))
	}
}

func TestHunksApply(t *testing.T) {
	random, r := rand.New(rand.NewPCG(3, 3)), gittest.New(t)
	text := func() string {
		pieces := []string{"a\n", "\tb\n", "\n", "}\n", "c", "\r\n"}
		var out strings.Builder
		for range random.IntN(60) {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	var patch strings.Builder
	afters := map[string]string{}
	for i := range 200 {
		name, before, after := fmt.Sprint("f", i), text(), text()+"end"
		r.Write(name, before)
		afters[name] = after
		fmt.Fprintf(&patch, "--- a/%s\n+++ b/%[1]s\n%s", name, Hunks([]byte(before), []byte(after)))
	}
	r.Write(".git/patch", patch.String())
	r.Git("apply", "--whitespace=nowarn", ".git/patch")
	r.Git("add", "--all")
	for name, after := range afters {
		r.Write(name, after)
	}
	if differences := r.Git("diff"); differences != "" {
		t.Error(differences)
	}
}
