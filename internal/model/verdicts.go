package model

import (
	"strings"
	"time"
)

// Verdict is how a person ends a review.
type Verdict string

// The verdicts. VerdictCommented leaves the person's earlier one standing.
const (
	VerdictApproved         Verdict = "approved"
	VerdictChangesRequested Verdict = "changes_requested"
	VerdictCommented        Verdict = "commented"
)

// Words returns the verdict as people read it, or "" if there is no such verdict.
func (v Verdict) Words() string {
	switch v {
	case VerdictApproved:
		return "Approved"
	case VerdictChangesRequested:
		return "Changes requested"
	case VerdictCommented:
		return "Reviewed"
	}
	return ""
}

// Submission ends a review, and sends the caller's drafts.
type Submission struct {
	Verdict Verdict `json:"verdict"`
	Body    string  `json:"body"` // the summary, in Markdown
	// Drafts, if set, submits only if the caller has just so many.
	Drafts *int `json:"drafts,omitempty"`
}

// CommentBody returns the comment that stands for a submission. It begins with the verdict, so that whatever shows
// comments shows that too.
func (s Submission) CommentBody() string {
	return strings.TrimSuffix("**"+s.Verdict.Words()+".**\n\n"+s.Body, "\n\n")
}

// NeedsAnswer reports whether a submission's thread begins unresolved.
func (s Submission) NeedsAnswer() bool { return s.Verdict != VerdictApproved && s.Body != "" }

// Submitted is the reply to a submission.
type Submitted struct {
	Verdict Verdict `json:"verdict"`
	// Comment is the id of the comment that holds the verdict and its summary.
	Comment string `json:"comment"`
	// Sent counts the drafts that went with it. A repeat sends none.
	Sent
	// Posted is set for a pull request.
	Posted *Posted `json:"posted,omitempty"`
}

// GivenVerdict is one person's standing verdict on a workspace or a series.
type GivenVerdict struct {
	Verdict Verdict `json:"verdict"`
	Author  Author  `json:"author"`
	Comment string  `json:"comment"`
	// Review is the turn or revision that it was given on. Revision is 0 for a turn.
	Review    string    `json:"review"`
	Revision  int64     `json:"revision,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	// Stale says that the latest turn or revision has other code.
	Stale bool `json:"stale"`
}
