package model

// CommentState says how far a comment has come.
type CommentState string

// The states of a comment.
const (
	// CommentDraft is private to its author.
	CommentDraft CommentState = "draft"
	// CommentHeld is a guest's, which people see and no agent does until the owner forwards it.
	CommentHeld CommentState = "held"
	// CommentDeclined is a guest's that the owner has chosen not to forward. It waits for nobody.
	CommentDeclined CommentState = "declined"
	// CommentQueued waits for the start of the agent's next turn.
	CommentQueued CommentState = "queued"
	// CommentSent is handed to the agent at the first chance, and again until delivery is confirmed.
	CommentSent      CommentState = "sent"
	CommentDelivered CommentState = "delivered"
	// CommentAnswered has an agent's reply after it, or was resolved by the agent.
	CommentAnswered CommentState = "answered"
	// CommentPosted is an agent's own reply or note.
	CommentPosted CommentState = "posted"
)

// When a batch reaches the agent.
const (
	SendNow   = "now"
	SendQueue = "queue"
)

// StateAfterDelete is that of a first comment which stays, empty, for its replies. It waits for nobody.
const StateAfterDelete = CommentPosted

// InitialState returns the state of a new comment.
func InitialState(author Author) CommentState {
	if author.Kind == AuthorAgent {
		return CommentPosted
	}
	return CommentDraft
}

// StateAfterSend returns the state that a caller's drafts take when they are sent. when is SendNow, SendQueue or "".
func StateAfterSend(caller Caller, when string) (CommentState, error) {
	switch {
	case when != "" && when != SendNow && when != SendQueue:
		return "", BadRequest("when must be now or queue")
	case !caller.IsOwner():
		return CommentHeld, nil
	case when == SendQueue:
		return CommentQueued, nil
	}
	return CommentSent, nil
}

// StateAfterEdit sends a comment to the agent again, and a guest's back to the owner. One that waits goes on waiting.
func (c Comment) StateAfterEdit() CommentState {
	switch {
	case c.State == CommentDraft:
		return CommentDraft
	case c.Author.Kind == AuthorGuest:
		return CommentHeld
	case c.State == CommentQueued:
		return CommentQueued
	}
	return CommentSent
}

// StateAfterForward gives a comment that is not forwarded, or is queued, the state that the owner wants. It leaves one
// that is further. readVersion is the version that the owner has read, or 0 for any.
func (c Comment) StateAfterForward(wanted CommentState, readVersion int64) (CommentState, error) {
	switch {
	case c.State == CommentDraft || c.State == CommentPosted:
		return c.State, Errorf(CodeNotHeld, "only a comment that a person has sent can be forwarded")
	case readVersion != 0 && readVersion != c.Version:
		return c.State, errEditedMeanwhile("forward")
	case c.State.Unforwarded() || c.State == CommentQueued:
		return wanted, nil
	}
	return c.State, nil
}

// CheckDecline refuses to decline a comment that is not the owner's to decide on. readVersion is as for forwarding.
func (c Comment) CheckDecline(readVersion int64) error {
	switch {
	case !c.State.Unforwarded():
		return Errorf(CodeNotHeld, "only a guest's comment that has not been forwarded can be declined")
	case readVersion != 0 && readVersion != c.Version:
		return errEditedMeanwhile("decline")
	}
	return nil
}

func errEditedMeanwhile(verb string) error {
	return Errorf(CodeCommentChanged, "this comment was edited meanwhile; read it again before you %s it", verb)
}

// Unforwarded reports a guest's comment that people see and no agent does.
func (s CommentState) Unforwarded() bool { return s == CommentHeld || s == CommentDeclined }

// StateAfterReceipt marks a waiting comment as delivered, unless it was edited since the version that the agent got.
func (c Comment) StateAfterReceipt(version int64) CommentState {
	if c.State.waits() && c.Version == version {
		return CommentDelivered
	}
	return c.State
}

// StateAfterAnswer returns the state of a comment once the agent has answered in its thread. It leaves alone what the
// agent may not have read. The agent has read the comment that it replies to, unless that was edited.
func (c Comment) StateAfterAnswer(repliesTo string) CommentState {
	provenRead := c.ID == repliesTo && c.Version == 1 && c.State.waits()
	if c.State == CommentDelivered || provenRead {
		return CommentAnswered
	}
	return c.State
}

func (s CommentState) waits() bool { return s == CommentSent || s == CommentQueued }

// StatesToDeliver lists the states of the comments that an agent is handed, with or without the queued ones.
func StatesToDeliver(queued bool) []CommentState {
	if queued {
		return []CommentState{CommentSent, CommentQueued}
	}
	return []CommentState{CommentSent}
}

// NeedsAnswer reports whether a person who sees a comment would hand it to an agent: their own draft, or what is
// unanswered in an open thread.
func (s CommentState) NeedsAnswer(threadResolved bool) bool {
	return s == CommentDraft || !threadResolved && (s.waits() || s == CommentDelivered)
}
