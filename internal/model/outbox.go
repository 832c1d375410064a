package model

// Recipient says who gets the comments that a person sends.
type Recipient string

// The recipients.
const (
	// RecipientAgent is the agent of a workspace in a room.
	RecipientAgent Recipient = "agent"
	// RecipientOwner decides what becomes of a guest's comments.
	RecipientOwner Recipient = "owner"
	// RecipientCommand is quire view --wait, and RecipientEnded one that has had its answer.
	RecipientCommand Recipient = "command"
	RecipientEnded   Recipient = "ended"
	// RecipientNobody leaves the comments of a review without a room for quire feedback to collect.
	RecipientNobody Recipient = "nobody"
	// RecipientForge is that of a pull request, which takes comments only with a verdict.
	RecipientForge Recipient = "forge"
)

// Outbox says what a person's next send would take, and to whom.
type Outbox struct {
	Drafts int `json:"drafts"`
	// Later counts those of them whose threads began in later turns, which this review does not list.
	Later     int       `json:"later"`
	Recipient Recipient `json:"recipient"`
	// Awaited is the id of the revision that a waiting command showed, if that is not this one.
	Awaited string `json:"awaited,omitempty"`
}

// CheckDrafts refuses a send that would take other drafts than its sender was shown.
func (s Sending) CheckDrafts(drafts int) error {
	switch {
	case s.Drafts == nil || *s.Drafts == drafts:
		return nil
	case drafts == 0:
		return Errorf(CodeDraftsChanged, "no draft is left, since they have been sent or deleted already")
	}
	return Errorf(
		CodeDraftsChanged,
		"the number of drafts has gone from %d to %d, so read them first",
		*s.Drafts,
		drafts,
	)
}
