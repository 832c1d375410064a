// Package posting decides where on a forge each draft goes, and words it for there.
package posting

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/quire-review/quire/internal/model"
)

// Thread is a thread as the head of a pull request shows it, with what the forge has of it.
type Thread struct {
	model.Thread
	// ForgeThread is the first comment of its thread on the forge, if it has one, and Spot that thread's line.
	ForgeThread, Spot string
	// SpansHunks says that some of its lines lie between two hunks.
	SpansHunks bool
}

// Drafts returns the drafts of a thread. A reader sees only their own.
func Drafts(thread model.Thread) []model.Comment {
	isSent := func(c model.Comment) bool { return c.State != model.CommentDraft }
	return slices.DeleteFunc(slices.Clone(thread.Comments), isSent)
}

// An Item is the drafts of one thread, which are posted as one text.
type Item struct {
	model.Placement
	thread Thread
	can    model.ForgeAbilities
	// text is that of the drafts, and marks has one for each.
	text  string
	marks []string
}

// Plan says what a review will post.
type Plan []Item

// New plans the drafts of some threads for a forge.
func New(forge string, can model.ForgeAbilities, threads []Thread) Plan {
	plan := make(Plan, len(threads))
	for i, thread := range threads {
		item := &plan[i]
		item.Placement = model.Placement{Thread: thread.ID, Notes: []string{}}
		item.thread, item.can = thread, can
		item.choose(forge)
		item.word(forge)
	}
	return plan
}

func (it *Item) note(format string, args ...any) {
	it.Notes = append(it.Notes, fmt.Sprintf(format, args...))
}

func (it *Item) choose(forge string) {
	t, place := it.thread, it.thread.Place
	stands := place != nil && !t.Outdated
	it.To = model.ToBody
	switch {
	case t.ForgeThread != "" && it.can.Replies:
		it.To = model.ToThread
	case t.ForgeThread != "" && stands && place.Line > 0 && place.Spot() == t.Spot:
		it.To = model.ToThread
	case t.ForgeThread != "":
		it.note("%s takes a reply only while the thread's line is where it was.", forge)
	case t.Origin.Path == "":
	case t.Origin.Line == 0:
		it.note("A review on %s takes no comment on a whole file.", forge)
	case !stands || place.Line == 0:
		it.note("Its lines are not in the change as it is now.")
	case place.Outside || t.SpansHunks:
		it.note("%s takes comments only on the lines that its diff shows.", forge)
	default:
		it.To = model.ToLines
	}
	if it.To == model.ToLines && place.Line < place.EndLine && !it.can.Ranges {
		it.note("%s takes no range, so it goes on the last line and names the others.", forge)
	}
}

var suggestion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^\\s*(```+|~~~+)\\s*suggestion\\b")
})

func (it *Item) word(forge string) {
	var parts []string
	for _, draft := range Drafts(it.thread.Thread) {
		it.marks = append(it.marks, model.MarkOf(draft.ID, draft.Body))
		parts = append(parts, closeFence(draft.Body))
		for _, file := range draft.Attachments {
			parts = append(parts, "_Not uploaded:_ "+code(file.Name))
			it.note("The attachment %s is not uploaded, only named.", file.Name)
		}
	}
	it.text = strings.TrimLeft(strings.Join(parts, "\n\n"), "\n")
	if suggestion().MatchString(it.text) && (!it.can.Suggestions || it.To == model.ToBody) {
		it.note("%s shows the suggestion as code, with no button to apply it.", forge)
	}
}

// isInReview reports whether an item is one of the review's comments on lines.
func (it *Item) isInReview() bool {
	return it.To == model.ToLines || it.To == model.ToThread && !it.can.Replies
}

// Review returns the review to post, without its commit and verdict. Its body begins with a summary.
func (p Plan) Review(summary string) (review model.PostedReview) {
	var parts []string
	if summary != "" {
		parts = append(parts, closeFence(summary))
	}
	for _, it := range p {
		switch {
		case it.To == model.ToBody:
			parts = append(parts, it.context()+it.text)
			review.Marks = append(review.Marks, it.marks...)
		case it.isInReview():
			comment := model.PostedComment{Location: it.thread.Place.Location, Body: it.text, Marks: it.marks}
			if it.To == model.ToLines && comment.Line < comment.EndLine && !it.can.Ranges {
				comment.Body = "_On " + linesOf(comment.Location) + ":_\n\n" + it.text
			}
			review.Comments = append(review.Comments, comment)
		}
	}
	review.Body = strings.Join(parts, "\n\n---\n\n")
	return review
}

// Replies returns what is posted beside the review, one by one.
func (p Plan) Replies() (replies []model.PostedComment) {
	for _, it := range p {
		if it.To == model.ToThread && it.can.Replies {
			reply := model.PostedComment{ReplyTo: it.thread.ForgeThread, Body: it.text, Marks: it.marks}
			replies = append(replies, reply)
		}
	}
	return replies
}

// MoveLinesToBody is for a forge that has refused the lines of some comment, without saying of which.
func (p Plan) MoveLinesToBody(why string) {
	for i := range p {
		if p[i].isInReview() {
			p[i].To = model.ToBody
			p[i].note("%s.", why)
		}
	}
}

// Placements says where each thread's drafts go.
func (p Plan) Placements() []model.Placement {
	placements := make([]model.Placement, len(p))
	for i, it := range p {
		placements[i] = it.Placement
	}
	return placements
}

// DraftIDs returns the id of every draft in the plan.
func (p Plan) DraftIDs() (ids []string) {
	for _, it := range p {
		for _, draft := range Drafts(it.thread.Thread) {
			ids = append(ids, draft.ID)
		}
	}
	return ids
}
