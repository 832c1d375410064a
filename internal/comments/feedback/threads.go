package feedback

import "github.com/quire-review/quire/internal/model"

// Open returns what a person would hand to an agent from threads as that person sees them: their own drafts, and
// the unanswered comments of unresolved threads. What is not forwarded stays out, also as context.
func Open(threads []model.Thread) (comments []Entry) {
	for _, thread := range threads {
		remark := model.Remark{Review: thread.Review, Location: thread.Origin, Quote: thread.Quote}
		remark.Outdated, remark.Commit = thread.Outdated, thread.Commit
		if thread.Place != nil && !thread.Outdated {
			remark.Location, remark.Commit = thread.Place.Location, ""
		}
		for _, c := range thread.Comments {
			switch {
			case c.Deleted, c.State.Unforwarded():
			case c.State.NeedsAnswer(thread.Resolved):
				remark.ID, remark.Author, remark.Body, remark.Attachments = c.ID, c.Author, c.Body, c.Attachments
				comments = append(comments, entryOf(remark))
				remark.Earlier = nil
			default:
				remark.Earlier = append(remark.Earlier, model.EarlierComment{Author: c.Author, Body: c.Body})
			}
		}
	}
	return comments
}
