package model

import (
	"fmt"
	"slices"
	"time"
)

// The states of a pull request.
const (
	PullOpen   = "open"
	PullDraft  = "draft"
	PullMerged = "merged"
	PullClosed = "closed"
)

// PullRequest is what a forge says of one. All but its forge, address and commits is a stranger's text.
type PullRequest struct {
	// Forge is the product's name, and Name is such as "owner/repository#12".
	Forge string `json:"forge"`
	Name  string `json:"name"`
	URL   string `json:"url"`

	Title       string `json:"title"`
	Description string `json:"description"` // Markdown
	Author      string `json:"author"`
	State       string `json:"state"`
	BaseBranch  string `json:"base_branch"`
	HeadBranch  string `json:"head_branch"`
	// Base and Head are commits. The change is that of Head since their merge base.
	Base string `json:"base"`
	Head string `json:"head"`
}

// The states of a check.
const (
	CheckFailed  = "failed"
	CheckPending = "pending"
	CheckPassed  = "passed"
	CheckSkipped = "skipped"
)

// Check is a run of CI on a commit.
type Check struct {
	Name  string `json:"name"`
	State string `json:"state"`
	URL   string `json:"url"`
}

// ForgeComment is a comment, or the body of a review, on a forge.
type ForgeComment struct {
	// ID is unique within the pull request.
	ID        string
	Author    string
	Body      string
	CreatedAt time.Time
	// Marks are those that Quire hid in it, in order to know it again. Body is without them.
	Marks []string
}

// ForgeThread is a thread on a forge. A general comment, or the body of a review, is one without a path.
type ForgeThread struct {
	Location
	// Lines lead up to the last line of the location, as they stood when it was commented on. They lack numbers.
	Lines []QuotedLine
	// Tracked says that the forge has moved the location along to the present head.
	Tracked bool
	// Resolved is nil if the forge does not tell.
	Resolved *bool
	Comments []ForgeComment
}

// ForgeReview is a review that someone has submitted on a forge.
type ForgeReview struct {
	Author string `json:"author"`
	// Verdict is empty for one that was dismissed.
	Verdict Verdict  `json:"verdict"`
	Commit  string   `json:"commit"`
	Marks   []string `json:"-"`
}

// Discussion is all that has been said on a pull request. Its reviews and each thread's comments are oldest first.
type Discussion struct {
	Threads []ForgeThread
	Reviews []ForgeReview
}

// PullStatus is what Quire last read of the pull request that a review is a revision of.
type PullStatus struct {
	// PullRequest has the commits of that revision. Moved says that the forge now has another change.
	PullRequest
	Moved  bool    `json:"moved"`
	Checks []Check `json:"checks"`
	// Reviews has the verdict that stands for each reviewer.
	Reviews []ForgeReview `json:"reviews"`
	// ReadAt is zero until the checks and threads have been asked for. Problems says what could not be read then.
	ReadAt   time.Time `json:"read_at"`
	Problems []string  `json:"problems"`
}

// StandingReviews returns each reviewer's last approval or request for changes, unless that was dismissed.
func (d Discussion) StandingReviews() (standing []ForgeReview) {
	seen := map[string]bool{}
	for _, review := range slices.Backward(d.Reviews) {
		if review.Verdict == VerdictCommented || seen[review.Author] {
			continue
		}
		seen[review.Author] = true
		if review.Verdict != "" {
			standing = append(standing, review)
		}
	}
	return standing
}

// Spot names the last line of a location, by which a forge without replies groups comments.
func (l Location) Spot() string {
	return fmt.Sprintf("%s %d %s", l.Side, l.EndLine, Fit(l.Path, MaxCommentBytes))
}
