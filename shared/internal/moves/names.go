package moves

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/rules"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// anyName stands for each name that only the deleted lines have, or only the added ones, and have several times. One
// may have been renamed to another in moved code, where no rule could be learned yet.
const anyName tokens.ID = -1

// names has, by word, what a name is matched as on each side. It is 0 for one that stands for itself.
type names struct{ old, new []tokens.ID }

func findNames(words int, oldSides, newSides []*compare.Side, renames *rules.Renames) names {
	const several = 3
	deleted, added := countNames(words, oldSides), countNames(words, newSides)
	n := names{make([]tokens.ID, words), make([]tokens.ID, words)}
	for word := range words {
		if deleted[word] >= several && added[word] == 0 {
			n.old[word] = anyName
		} else if added[word] >= several && deleted[word] == 0 {
			n.new[word] = anyName
		}
	}
	for _, pair := range renames.Found {
		n.old[pair.From.Word()], n.new[pair.To.Word()] = pair.To, 0
	}
	return n
}

func countNames(words int, sides []*compare.Side) []int32 {
	counts := make([]int32, words)
	for _, s := range sides {
		for line := range s.Lines {
			if !s.Lines[line].Changed {
				continue
			}
			for _, id := range s.Of(line) {
				if id.Class() == tokens.Name {
					counts[id.Word()]++
				}
			}
		}
	}
	return counts
}

func matchedAs(table []tokens.ID, id tokens.ID) tokens.ID {
	if id.Class() == tokens.Name && table[id.Word()] != 0 {
		return table[id.Word()]
	}
	return id
}

// match reports whether an old token may stand for a new one.
func (n *names) match(before, after tokens.ID) bool {
	return before == after || matchedAs(n.old, before) == matchedAs(n.new, after)
}
