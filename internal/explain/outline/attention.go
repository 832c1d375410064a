package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/syntax"
)

// Why a symbol is among the first.
const (
	StaleUses     = "stale_uses"
	UntouchedUses = "untouched_uses"
	Untested      = "untested"
)

// A Concern is one reason to check symbols first.
type Concern struct{ Attention, Title, About string }

// Concerns are in order, the most pressing first. static/src/outline/sections.js has the same words.
var Concerns = []Concern{
	{StaleUses, "Uses that seem to be broken", "Matched by name, so some may belong to something else."},
	{
		UntouchedUses, "Uses that were not touched",
		"Their arguments still fit, or the name may mean something else.",
	},
	{
		Untested,
		"New code that no test mentions",
		"The largest come first. A test may still reach them through other code.",
	},
}

// UsesToCheck returns the first few of the uses for which a symbol needs attention.
func (s *Symbol) UsesToCheck(most int) []Use {
	uses := filter(s.Uses, func(use Use) bool { return use.Stale || use.Untouched && s.Attention != StaleUses })
	return uses[:min(len(uses), most)]
}

func (s *Symbol) attention() (code, reason string) {
	if stale := filter(s.Uses, func(use Use) bool { return use.Stale }); len(stale) > 0 {
		return StaleUses, s.untouchedReason(len(stale), " with the old arguments")
	}
	if untouched := filter(s.Uses, func(use Use) bool { return use.Untouched }); len(untouched) > 0 {
		return UntouchedUses, s.untouchedReason(len(untouched), "")
	}
	isCode := s.Kind != syntax.Constant && s.Kind != syntax.Variable
	if s.Change != Added || s.Test || !isCode || isCalledByTheLanguage(s.is) {
		return "", ""
	}
	if slices.ContainsFunc(s.Uses, func(use Use) bool { return use.Test }) {
		return "", ""
	}
	if !s.Searched {
		return Untested, "New, and no test in this change mentions it"
	}
	return Untested, "New, and no test mentions it"
}

func (s *Symbol) untouchedReason(uses int, calls string) string {
	untouched := english.PluralWord(uses, "was", "were") + " not touched"
	switch s.Change {
	case Removed:
		return fmt.Sprintf("Removed, and %s %s", several(uses, "use"), untouched)
	case Renamed:
		return fmt.Sprintf("Renamed, and %s of %s %s", several(uses, "use"), s.was.Name, untouched)
	}
	return fmt.Sprintf("Signature changed, and %s %s", several(uses, "call")+calls, untouched)
}

// isCalledByTheLanguage reports whether a test would not name a symbol even if it ran it.
func isCalledByTheLanguage(d *declared) bool {
	isSpecial := strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__")
	return isSpecial || isConstructor(d) || d.Name == "main" || d.Name == "init" || nameInUse(d) == ""
}

// rank goes by the Concerns, and puts the largest untested code first.
func (o *Outline) rank() {
	o.First = []int{}
	for _, concern := range Concerns {
		start := len(o.First)
		for i, s := range o.Symbols {
			if s.Attention == concern.Attention {
				o.First = append(o.First, i)
			}
		}
		if concern.Attention == Untested {
			slices.SortStableFunc(
				o.First[start:],
				func(i, j int) int { return o.Symbols[j].Lines - o.Symbols[i].Lines },
			)
		}
	}
}

// Concerning returns the symbols of one concern, in the order of First.
func (o *Outline) Concerning(concern Concern) (symbols []*Symbol) {
	for _, i := range o.First {
		if o.Symbols[i].Attention == concern.Attention {
			symbols = append(symbols, o.Symbols[i])
		}
	}
	return symbols
}

// limitUses gives the room that there is for uses to the symbols that come first.
func (o *Outline) limitUses() {
	room := maxAllUses
	take := func(s *Symbol) {
		s.Uses = s.Uses[:min(len(s.Uses), room)]
		room -= len(s.Uses)
	}
	for _, i := range o.First {
		take(o.Symbols[i])
	}
	for _, s := range o.Symbols {
		if s.Attention == "" {
			take(s)
		}
	}
}
