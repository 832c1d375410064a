package patterns_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var scraps = strings.Split(
	"a|b|total|return|define|r|R|f|0|1.5| |  |\t|(|)|[|]|{|}|,|;|:|.|'|\"|\"\"\"|`|${|\\|/|//|/*|*/|#|@|=|&&|<|>|é|\r|\xff",
	"|",
)

// garbage is a patch of code that no grammar would accept, with lines that repeat so that rules and moves are found.
func garbage(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 3))
	lines := make([]string, 12)
	for i := range lines {
		for range random.IntN(9) {
			lines[i] += scraps[random.IntN(len(scraps))]
		}
	}
	var patch strings.Builder
	for i, extension := range strings.Fields("go js py rs java c cs json rb yml md sh js py") {
		rows := []string{" first"}
		for range 1 + random.IntN(12) {
			marker, start := string("-+ "[random.IntN(3)]), random.IntN(len(lines))
			for _, line := range lines[start:min(len(lines), start+1+random.IntN(7))] {
				rows = append(rows, marker+line)
			}
		}
		patch.WriteString(change(fmt.Sprint(i, ".", extension), rows...))
	}
	return []byte(patch.String())
}

func TestGarbageIsAccountedFor(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkAccounts(t, open(t, garbage(seed))) })
	}
}
