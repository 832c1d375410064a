package patterns

import (
	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/hints"
)

// A judgement takes a full batch to the tally, in two steps.
type judgement struct {
	batch    *folding.Batch
	hinted   hints.SoFar
	tally    *tally
	searched bool
	wait     func()

	// These are for the hints, once batch is nil.
	moves     []folding.Move
	survivors []hints.Spot
}

func (j *judgement) step() {
	if !j.searched {
		j.tally.movesCut = !j.batch.FindMoves() || j.tally.movesCut
		j.searched = true
		return
	}
	outcome := j.batch.Decide(j.hinted, j.tally.patterns.has)
	j.tally.add(j.batch.Parts, outcome)
	j.batch, j.moves, j.survivors = nil, outcome.Moves, outcome.Survivors
}

func (a *Analyser) startJudging() {
	a.awaitJudging()
	for _, p := range a.batch.Parts {
		if p.Generated {
			a.hints.Generated(p.File.Index)
		}
	}
	j := &judgement{batch: a.batch, hinted: a.hints.SoFar(a.batch.Parts[0].File.Index), tally: a.tally}
	a.judging, a.batch, a.batchRow = j, new(folding.Batch), a.Rows()
	if a.Start != nil {
		j.wait = a.Start(func() {
			j.step()
			j.step()
		})
	}
}

// awaitJudging passes on what the last batch found to the hints. That happens at the same point of the walk whether or
// not it was judged beside it.
func (a *Analyser) awaitJudging() {
	if a.judging == nil {
		return
	}
	if a.judging.wait != nil {
		a.judging.wait()
	}
	for _, test := range a.judging.survivors {
		a.hints.Survives(test)
	}
	for _, m := range a.judging.moves {
		if changed := m.To.Changed; len(changed) > 0 {
			lines := max(len(changed), len(m.From.Changed))
			a.hints.EditedMove(hints.Spot{File: m.To.File, Offset: changed[0]}, m.To.LineAt(changed[0]), lines, false)
		} else if dropped := m.From.Changed; len(dropped) > 0 {
			first := hints.Spot{File: m.From.File, Offset: dropped[0]}
			a.hints.EditedMove(first, m.From.LineAt(dropped[0]), len(dropped), true)
		}
	}
	a.judging = nil
}
