package model

import (
	"strings"
	"testing"
)

var allStates = []CommentState{
	CommentDraft, CommentHeld, CommentQueued, CommentSent, CommentDelivered, CommentAnswered, CommentPosted,
}

// Each row has what becomes of a comment in each of allStates. A refusal stands as its code.
func TestEveryChangeOfState(t *testing.T) {
	forward := func(wanted CommentState, readVersion int64) func(Comment) CommentState {
		return func(c Comment) CommentState {
			state, err := c.StateAfterForward(wanted, readVersion)
			if err != nil {
				return CommentState(codeOf(err))
			}
			return state
		}
	}
	for _, c := range []struct {
		step, author string
		version      int64
		next         func(Comment) CommentState
		want         string
	}{
		{"the owner's edit", AuthorOwner, 1, Comment.StateAfterEdit, "draft sent queued sent sent sent sent"},
		{"a guest's edit", AuthorGuest, 1, Comment.StateAfterEdit, "draft held held held held held held"},
		{"forward now", AuthorGuest, 1, forward(CommentSent, 0), "not_held sent sent sent delivered answered not_held"},
		{
			"forward to the queue", AuthorGuest, 2, forward(CommentQueued, 2),
			"not_held queued queued sent delivered answered not_held",
		},
		{
			"forward of what was edited since", AuthorGuest, 2, forward(CommentSent, 1),
			"not_held " + strings.Repeat("comment_changed ", 5) + "not_held",
		},
		{
			"a receipt", AuthorOwner, 1, func(c Comment) CommentState { return c.StateAfterReceipt(1) },
			"draft held delivered delivered delivered answered posted",
		},
		{
			"a receipt of an earlier version", AuthorOwner, 2, func(c Comment) CommentState { return c.StateAfterReceipt(1) },
			"draft held queued sent delivered answered posted",
		},
		{
			"an answer to it", AuthorOwner, 1, func(c Comment) CommentState { return c.StateAfterAnswer("it") },
			"draft held answered answered answered answered posted",
		},
		{
			"an answer after its edit", AuthorOwner, 2, func(c Comment) CommentState { return c.StateAfterAnswer("it") },
			"draft held queued sent answered answered posted",
		},
		{
			"an answer to another", AuthorOwner, 1, func(c Comment) CommentState { return c.StateAfterAnswer("other") },
			"draft held queued sent answered answered posted",
		},
	} {
		var got []string
		for _, state := range allStates {
			comment := Comment{ID: "it", State: state, Version: c.version, Author: Author{Kind: c.author}}
			got = append(got, string(c.next(comment)))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.step, got, c.want)
		}
	}
}

func TestStateAfterSend(t *testing.T) {
	for _, c := range []struct {
		caller Caller
		when   string
		want   CommentState
	}{
		{Owner, "", CommentSent},
		{Owner, SendNow, CommentSent},
		{Owner, SendQueue, CommentQueued},
		{commenter, SendNow, CommentHeld},
		{publisher, SendQueue, CommentHeld},
		{Owner, "later", ""},
		{commenter, "later", ""},
	} {
		if got, err := StateAfterSend(c.caller, c.when); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s sends %q: got %q, %v", c.caller.ID, c.when, got, err)
		}
	}
}

func TestOnlyDraftsNeedAnAnswerInAResolvedThread(t *testing.T) {
	for resolved, want := range map[bool]string{false: "draft queued sent delivered", true: "draft"} {
		var got []string
		for _, state := range allStates {
			if state.NeedsAnswer(resolved) {
				got = append(got, string(state))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("resolved %t: got %q, want %q", resolved, got, want)
		}
	}
}
