package mcpserver

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/model"
)

// maxOffers is how often a caller who shows no new receipt gets the same page. No limit would trap a model that calls
// in a loop. The page is then set aside and not confirmed, since every one of those results may have been lost.
const maxOffers = 3

// offers remembers what each agent was given. To forget that only makes comments come again.
type offers struct {
	mutex   sync.Mutex
	byAgent map[agentInput]offer
}

func newOffers() *offers { return &offers{byAgent: map[agentInput]offer{}} }

// An offer is how far one agent has got through its comments.
type offer struct {
	// shown is the last receipt that the caller passed.
	shown feedback.Receipt
	// page is the receipt of the last page, which began at after and was given some times.
	page, after feedback.Receipt
	times       int
	// aside covers the comments that are held back, and gap says that a part of a comment was passed over.
	aside    feedback.Receipt
	cut, gap bool
	// queued is set from the start of a turn until its queued comments have been taken.
	queued bool
}

// next returns where a call goes on, and the receipt that it confirms. A new receipt shows that the caller gets results
// and answers them, so all that was set aside comes again.
func (o offer) next(shown feedback.Receipt) (_ offer, confirmed feedback.Receipt) {
	if shown != "" && shown != o.shown {
		if !o.gap { // else it could confirm a comment of which only the end arrived
			confirmed = shown
		}
		return offer{shown: shown, after: confirmed, queued: o.queued}, confirmed
	}
	if o.times >= maxOffers {
		o.aside = o.aside.With(o.page)
		o.after = o.page
		o.gap = o.gap || o.cut
	}
	return o, ""
}

// giving notes that a page is given.
func (o offer) giving(page feedback.Page) offer {
	if page.Receipt != o.page {
		o.page, o.times = page.Receipt, 0
		o.cut = len(page.Whole) < len(page.Comments)
	}
	o.times++
	return o
}

// withoutAside also returns how many comments it left out.
func (o offer) withoutAside(waiting model.Feedback) (model.Feedback, int) {
	aside := o.aside.Covered(waiting.Comments)
	isAside := func(r model.Remark) bool { return slices.Contains(aside, r.Receipt) }
	waiting.Comments = slices.DeleteFunc(waiting.Comments, isAside)
	return waiting, len(aside)
}

// recallReceipt returns a receipt that is new and confirms nothing.
func recallReceipt() feedback.Receipt {
	return feedback.Receipt("again-" + strings.ToLower(rand.Text()[:6]))
}

func (o *offers) get(agent agentInput) offer {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.byAgent[agent]
}

func (o *offers) set(agent agentInput, latest offer) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.byAgent[agent] = latest
	if latest == (offer{}) {
		delete(o.byAgent, agent)
	}
}

// setTurn says whether an agent's turn is under way, so that queued comments are due. A turn begins with nothing
// set aside.
func (o *offers) setTurn(agent agentInput, running bool) {
	latest := o.get(agent)
	latest.queued = running
	if running && latest.aside != "" {
		latest = offer{shown: latest.shown, queued: true}
	}
	o.set(agent, latest)
}
