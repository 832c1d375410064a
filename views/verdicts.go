package views

import "strconv"

// Verdict is one person's standing verdict.
type Verdict struct {
	Kind, Words string
	Guest       string // empty for the owner
	Stale       bool
	Revision    int64  // that it was given on; 0 for a turn
	Link        string // to its thread
}

// Submit is the page on which a review is finished.
type Submit struct {
	Title, Review string
	Back, Action  string
	// Latest leads to the latest turn or revision, if that has other code.
	Latest    string
	Recipient string
	// DraftCount guards the form against drafts that Drafts does not show.
	DraftCount int
	Drafts     []Draft
	// Key, Verdict and Body are the form's fields, and Refusal says why it comes back.
	Key, Verdict, Body, Refusal string
	// Done is the verdict that was just given, in words. The page then has no form.
	Done string

	// Pull is nil unless the review is posted to a forge. Blocked says that it cannot be from here, and LinesRefused
	// that its comments have just gone into its body instead of on their lines.
	Pull                  *Pull
	Blocked, LinesRefused bool
}

// Draft is a comment that a submission will send.
type Draft struct {
	Path, Excerpt string
	Line          int64
	Reply         bool
	// To is where on a forge it goes, and Notes say what that will not take.
	To    string
	Notes []string
}

func (v Verdict) label() string {
	label := v.Words
	if v.Guest != "" {
		label += " by " + v.Guest
	}
	if v.Stale {
		label += " · stale"
	}
	return label
}

func (v Verdict) explanation() string {
	switch {
	case !v.Stale:
		return "Given on this code"
	case v.Revision > 0:
		return "Given on revision " + count(v.Revision) + ". The code has changed since."
	}
	return "The code has changed since it was given."
}

func (d Draft) where() string {
	switch {
	case d.Path == "":
		return "The whole review"
	case d.Line == 0:
		return d.Path
	}
	return d.Path + ":" + strconv.FormatInt(d.Line, 10)
}

// destination says who gets a submission.
func (s *Submit) destination() string {
	if s.Pull != nil {
		return "This is posted in your name to " + s.Pull.Name + " on " + s.Pull.Forge + "."
	}
	switch s.Recipient {
	case "agent":
		return "The agent gets this while it waits, or when it next stops."
	case "owner":
		return "The owner sees this, and decides what reaches the agent."
	case "command":
		return "The command that waits prints this, and ends."
	}
	return "No agent is connected. This waits to be collected with: quire feedback --review " + s.Review
}
