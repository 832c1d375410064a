package views

import (
	"strings"
	"time"
)

// Pull is the pull request that a review is a revision of.
type Pull struct {
	Forge, Name, URL, State string
	// Description is HTML.
	Description      string
	OpensDescription bool
	// Checks has the failed ones first. MoreChecks counts those that it leaves out.
	Checks     []Check
	MoreChecks int
	// Tally counts the checks by state, and Worst is the state that stands for all.
	Tally   map[string]int
	Worst   string
	Reviews []Verdict
	// Warnings say what could not be read, or that the pull request has moved on.
	Warnings []string
	// ReadAt is zero until the checks and threads are known.
	ReadAt time.Time
	// Await gives this again once they are, and Refresh reads them anew. Both are empty if the forge is out of reach.
	Await, Refresh string
}

// Check is a run of CI.
type Check struct{ Name, State, URL string }

// CheckStates are the states of a check, from the worst.
var CheckStates = []string{"failed", "pending", "passed", "skipped"}

func (p *Pull) checkWords() string {
	var counts []string
	for _, state := range CheckStates {
		if p.Tally[state] > 0 {
			counts = append(counts, count(int64(p.Tally[state]))+" "+state)
		}
	}
	return "Checks: " + strings.Join(counts, ", ")
}

// destinationWords say where on a forge a draft goes.
var destinationWords = map[string]string{
	"lines": "Goes on its lines", "thread": "Goes in its thread", "body": "Goes in the review's body",
}
