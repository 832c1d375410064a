package outline

import (
	"slices"
	"sort"

	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/syntax"
)

const (
	// Two symbols of one file are one under a new name if they are this alike, and have this many tokens.
	renameLikeness, renameTokens = 0.7, 20
	// Two of one name in different files are one that has moved if they are this alike.
	moveLikeness = 0.4
	// maxCompared bounds the pairs that are tried for likeness among one set of candidates.
	maxCompared = 40_000
)

// A declared is a symbol on one side of a file.
type declared struct {
	*syntax.Symbol
	in      *file
	partner *declared
	// owner is its parent under the name that this has on the new side.
	owner string
	// edit is the offset of the edit that has its name, and is otherwise below zero and unlike any on the other side.
	edit int64
}

// A pair is a symbol before and after. Either may be nil.
type pair struct{ was, is *declared }

// An identity is what two symbols have in common if a step of the matching pairs them.
type identity struct {
	file        *file
	family      *mentions.Family
	isType      bool
	owner, name string
	edit        int64
	// These are as in a syntax.Fingerprint.
	signature, code uint64
	sketch          syntax.Sketch
}

// match pairs the symbols of the old sides with those of the new ones. Types go first, so that their members follow a
// new name.
func match(before, after []*declared) {
	isType := func(d *declared) bool { return d.Kind == syntax.Type }
	matchInSteps(filter(before, isType), filter(after, isType))
	newNames := map[string]string{}
	for _, d := range before {
		if d.partner != nil && d.partner.Name != d.Name {
			newNames[mentions.Key(d.in.Path, d.Name)] = d.partner.Name
		}
	}
	matchNamed(before, after) // a type of the old name may remain elsewhere
	for _, d := range before {
		if d.owner != "" && newNames[mentions.Key(d.in.Path, d.owner)] != "" {
			d.owner = newNames[mentions.Key(d.in.Path, d.owner)]
		}
	}
	matchInSteps(before, after)
}

func named(d *declared) identity {
	return identity{file: d.in, isType: d.Kind == syntax.Type, owner: d.owner, name: d.Name}
}

// matchNamed pairs those of one name in one file. Overloads go by their code, their signature, and then their order.
func matchNamed(before, after []*declared) {
	matchBy(before, after, inOrder, func(d *declared) identity {
		id := named(d)
		id.signature, id.code = d.Signature, d.Code
		return id
	})
	matchBy(before, after, inOrder, func(d *declared) identity {
		id := named(d)
		id.signature = d.Signature
		return id
	})
	matchBy(before, after, inOrder, named)
}

func matchInSteps(before, after []*declared) {
	matchNamed(before, after)
	anywhere := func(d *declared) identity {
		return identity{family: mentions.FamilyOf(d.in.Path), isType: d.Kind == syntax.Type}
	}
	matchBy(before, after, mostAlike(moveLikeness, 0), func(d *declared) identity { // in another file
		id := anywhere(d)
		id.owner, id.name = d.owner, d.Name
		return id
	})
	matchBy(before, after, mostAlike(renameLikeness, 0), func(d *declared) identity { // with another parent
		id := anywhere(d)
		id.name = d.Name
		return id
	})
	matchBy(before, after, ifAlone(3), func(d *declared) identity { // under another name
		id := named(d)
		id.name, id.code, id.sketch = "", d.Code, d.Sketch
		return id
	})
	matchBy(before, after, inOrder, func(d *declared) identity { // the same, where one edit replaces its name
		id := named(d)
		id.name, id.code, id.sketch, id.edit = "", d.Code, d.Sketch, d.edit
		return id
	})
	matchBy(before, after, mostAlike(renameLikeness, renameTokens), func(d *declared) identity { // and edited
		id := named(d)
		id.name = ""
		return id
	})
	matchBy(before, after, ifAlone(renameTokens), func(d *declared) identity { // under another name in another file
		id := anywhere(d)
		id.code, id.sketch = d.Code, d.Sketch
		return id
	})
}

// matchBy gives join each set of symbols that have no partner yet, and the same identity.
func matchBy(before, after []*declared, join func(before, after []*declared), identify func(*declared) identity) {
	sets := map[identity]*[2][]*declared{}
	for side, all := range [][]*declared{before, after} {
		for _, d := range all {
			if d.partner != nil {
				continue
			}
			id := identify(d)
			if sets[id] == nil {
				sets[id] = new([2][]*declared)
			}
			sets[id][side] = append(sets[id][side], d)
		}
	}
	for _, set := range sets { // in any order, since no two share a symbol
		join(set[0], set[1])
	}
}

func link(was, is *declared) { was.partner, is.partner = is, was }

func inOrder(before, after []*declared) {
	for i := range min(len(before), len(after)) {
		link(before[i], after[i])
	}
}

func ifAlone(leastTokens int) func(before, after []*declared) {
	return func(before, after []*declared) {
		if len(before) == 1 && len(after) == 1 && before[0].Tokens >= leastTokens {
			link(before[0], after[0])
		}
	}
}

func mostAlike(least float64, leastTokens int) func(before, after []*declared) {
	return func(before, after []*declared) {
		if len(before)*len(after) > maxCompared {
			return
		}
		type candidate struct {
			pair
			likeness float64
		}
		var candidates []candidate
		for _, was := range before {
			for _, is := range after {
				likeness := was.Sketch.Likeness(&is.Sketch)
				if likeness >= least && min(was.Tokens, is.Tokens) >= leastTokens {
					candidates = append(candidates, candidate{pair{was, is}, likeness})
				}
			}
		}
		sort.SliceStable(candidates, func(i, j int) bool { return candidates[i].likeness > candidates[j].likeness })
		for _, c := range candidates {
			if c.was.partner == nil && c.is.partner == nil {
				link(c.was, c.is)
			}
		}
	}
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}
