package reduce_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/reduce"
)

// plainEdit is an edit as a reader of the patch's text finds it, without the index or the walker.
type plainEdit struct {
	file           int
	path           string
	offset         int64
	deleted, added []string
}

func (e plainEdit) String() string {
	return fmt.Sprintf("%s row %d\n-%s\n+%s", e.path, e.offset, strings.Join(e.deleted, "\n-"), strings.Join(e.added, "\n+"))
}

func plainEdits(patch string) (all []plainEdit) {
	for file, text := range strings.Split("\n"+patch, "\ndiff --git a/")[1:] {
		path, _, _ := strings.Cut(text, " ")
		previous := byte(' ')
		for offset, row := range strings.Split(strings.TrimSuffix(text[strings.Index(text, "\n@@")+1:], "\n"), "\n") {
			if row[0] == '-' && previous != '-' || row[0] == '+' && previous != '-' && previous != '+' {
				all = append(all, plainEdit{file: file, path: path, offset: int64(offset)})
			}
			switch previous = row[0]; previous {
			case '-':
				all[len(all)-1].deleted = append(all[len(all)-1].deleted, row[1:])
			case '+':
				all[len(all)-1].added = append(all[len(all)-1].added, row[1:])
			}
		}
	}
	return all
}

var plainToken = regexp.MustCompile(`[\w\pL]+|\S`)

// changedTokens lists the tokens that are fewer or more after the edit. It needs no alignment.
func (e plainEdit) changedTokens() (changed []string) {
	balance := map[string]int{}
	for step, lines := range map[int][]string{-1: e.deleted, 1: e.added} {
		for _, token := range plainToken.FindAllString(strings.Join(lines, "\n"), -1) {
			balance[token] += step
		}
	}
	for token, n := range balance {
		if n < 0 {
			changed = append(changed, "-"+token)
		} else if n > 0 {
			changed = append(changed, "+"+token)
		}
	}
	slices.Sort(changed)
	return changed
}

// checkProperty checks that each edit is in exactly one pattern or unique, and changes the tokens of its example.
func checkProperty(t *testing.T, text string, patch *diff.Patch) ([]plainEdit, []reduce.Grouped, *reduce.Result) {
	t.Helper()
	result, plain := group(t, patch), plainEdits(text)
	all := slices.Collect(result.All())
	if len(all) != len(plain) || result.Edits != int64(len(plain)) {
		t.Fatalf("%d edits listed and %d counted of %d", len(all), result.Edits, len(plain))
	}
	members := make([][]int, len(result.Patterns))
	for i, edit := range all {
		want := plain[i]
		if edit.File != want.file || edit.Offset != want.offset || edit.Rows != int64(len(want.deleted)+len(want.added)) {
			t.Fatalf("%+v is not %v", edit, want)
		}
		if edit.Pattern != reduce.None {
			members[edit.Pattern] = append(members[edit.Pattern], i)
		}
	}
	for p, pattern := range result.Patterns {
		example := slices.IndexFunc(members[p], func(i int) bool { return all[i].Place == pattern.Example })
		if example < 0 || pattern.Count < 2 || pattern.Count != int64(len(members[p])) || p > 0 && pattern.Count > result.Patterns[p-1].Count {
			t.Fatalf("pattern %d has %d edits: %+v", p, len(members[p]), pattern)
		}
		shown := plain[members[p][example]]
		want := shown.changedTokens()
		for _, i := range members[p] {
			if got := plain[i].changedTokens(); !slices.Equal(got, want) {
				t.Fatalf("%q folds %q\n%v\nunder %q\n%v", pattern.Label, got, plain[i], want, shown)
			}
		}
	}
	return plain, all, result
}

// A few tokens, so that they recur beside a change and unrelated edits come close to each other.
var vocabulary = strings.Fields(`a b c alongname_1_inside alongname_2_inside ( ) , . =`)

func randomEdit(random *rand.Rand) string {
	pick := func(most int) (tokens []string) {
		for range random.IntN(most + 1) {
			tokens = append(tokens, vocabulary[random.IntN(len(vocabulary))])
		}
		return tokens
	}
	var deleted, added []string
	for range 1 + random.IntN(2) {
		line := pick([]int{3, 10, 150}[random.IntN(3)])
		if random.IntN(10) > 0 {
			deleted = append(deleted, "-"+strings.Join(line, " "))
		}
		for range random.IntN(3) {
			at := random.IntN(len(line) + 1)
			line = slices.Replace(line, at, min(at+random.IntN(3), len(line)), pick(1)...)
		}
		added = append(added, "+"+strings.Join(line, " "))
	}
	return code(append(deleted, added...)...)
}

func TestEditsOfOnePatternChangeTheSameTokens(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 9))
		var text strings.Builder
		for range 5000 {
			text.WriteString(randomEdit(random))
		}
		patch, _ := patchtest.Open(t, []byte(text.String()))
		if _, _, result := checkProperty(t, text.String(), patch); len(result.Patterns) < 100 {
			t.Errorf("seed %d: only %d patterns", seed, len(result.Patterns))
		}
	}
}
