package model

import (
	"errors"
	"slices"
	"testing"
)

var (
	reader    = Caller{ID: "r", Role: RoleRead, Room: "shop"}
	commenter = Caller{ID: "c", Role: RoleComment, Room: "shop", Name: "Kim"}
	publisher = Caller{ID: "p", Role: RolePublish, Room: "shop"}
	onlyCI    = Caller{ID: "ci", Role: RolePublish, Room: "shop", Agent: "ci"}
)

// codeOf is "" for no error.
func codeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	if err != nil {
		return CodeInternal
	}
	return ""
}

func TestEachRoleIncludesTheLesserOnes(t *testing.T) {
	for role, want := range map[Role][]Role{
		RoleOwner:   {RoleRead, RoleComment, RolePublish, RoleOwner},
		RolePublish: {RoleRead, RoleComment, RolePublish},
		RoleComment: {RoleRead, RoleComment},
		RoleRead:    {RoleRead},
		"":          nil,
		"admin":     nil,
	} {
		for _, other := range []Role{RoleRead, RoleComment, RolePublish, RoleOwner, "", "admin"} {
			if got := role.Includes(other); got != slices.Contains(want, other) {
				t.Errorf("%q includes %q: got %t", role, other, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	own := StoredComment{AuthorID: commenter.ID}
	deleted := StoredComment{AuthorID: commenter.ID, Comment: Comment{Deleted: true}}
	turn := Review{Room: "shop", Agent: "claude", Status: StatusReady}
	for name, c := range map[string]struct {
		err  error
		want Code
	}{
		"a reader reads their room":             {reader.RequireIn("shop", RoleRead), ""},
		"a reader does not publish":             {reader.RequireIn("shop", RolePublish), CodeForbidden},
		"another room does not exist":           {reader.RequireIn("bank", RolePublish), CodeNotFound},
		"a review without a room is unknown":    {Caller{Role: RoleRead}.RequireIn("", RoleRead), CodeNotFound},
		"the owner is in every room":            {Owner.RequireIn("bank", RoleOwner), ""},
		"an open room changes":                  {Room{}.CheckOpen(), ""},
		"an archived room does not":             {Room{Archived: true}.CheckOpen(), CodeRoomArchived},
		"an author edits":                       {commenter.CheckEdit(own), ""},
		"the owner edits nobody else's":         {Owner.CheckEdit(own), CodeForbidden},
		"a deleted comment is not edited":       {commenter.CheckEdit(deleted), CodeNotFound},
		"an author deletes":                     {commenter.CheckDelete(own), ""},
		"the owner deletes anyone's":            {Owner.CheckDelete(own), ""},
		"a guest deletes nobody else's":         {publisher.CheckDelete(own), CodeForbidden},
		"a comment is deleted once":             {Owner.CheckDelete(deleted), CodeNotFound},
		"a composite in one room":               {publisher.CheckCompositeChange(false), ""},
		"a composite across rooms":              {publisher.CheckCompositeChange(true), CodeForbidden},
		"the owner's composite across rooms":    {Owner.CheckCompositeChange(true), ""},
		"a free token acts for any agent":       {publisher.CheckAgentOf(turn, FeedbackQuery{}), ""},
		"a bound token acts for no other":       {onlyCI.CheckAgentOf(turn, FeedbackQuery{}), CodeForbidden},
		"a commenter acts for no agent":         {commenter.CheckAgentOf(turn, FeedbackQuery{}), CodeForbidden},
		"a query names the turn's agent":        {Owner.CheckAgentOf(turn, FeedbackQuery{Agent: "x"}), CodeForbidden},
		"a query names the turn's room":         {Owner.CheckAgentOf(turn, FeedbackQuery{Room: "x"}), CodeForbidden},
		"a deleted turn has no agent":           {Owner.CheckAgentOf(Review{Status: StatusDeleted}, FeedbackQuery{}), CodeDeleted},
		"a review without a room takes any one": {Owner.CheckAgentOf(Review{}, FeedbackQuery{Agent: "x"}), ""},
	} {
		if got := codeOf(c.err); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAuthorizeCompletesAPublication(t *testing.T) {
	for name, c := range map[string]struct {
		caller      Caller
		given, want Publication
		refusal     Code
	}{
		"the token's room":     {caller: publisher, want: Publication{Room: "shop", Agent: DefaultAgent}},
		"the token's agent":    {caller: onlyCI, want: Publication{Room: "shop", Agent: "ci"}},
		"the owner's own room": {Owner, Publication{Room: "a/b", Agent: "x"}, Publication{Room: "a/b", Agent: "x"}, ""},
		"no room at all":       {caller: Owner, refusal: CodeBadRequest},
		"a room with dots":     {caller: Owner, given: Publication{Room: "a/../b"}, refusal: CodeBadRequest},
		"a NUL in the summary": {caller: publisher, given: Publication{Summary: "\x00"}, refusal: CodeBadRequest},
		"another room":         {caller: publisher, given: Publication{Room: "bank"}, refusal: CodeForbidden},
		"another agent":        {caller: onlyCI, given: Publication{Agent: "claude"}, refusal: CodeForbidden},
		"too low a role":       {caller: commenter, refusal: CodeForbidden},
	} {
		got, err := c.caller.Authorize(c.given)
		if codeOf(err) != c.refusal || err == nil && got != c.want {
			t.Errorf("%s: got %+v, %v; want %+v, %q", name, got, err, c.want, c.refusal)
		}
	}
}

func TestChooseRoom(t *testing.T) {
	for _, c := range []struct {
		caller      Caller
		named, want string
		refusal     Code
	}{
		{Owner, "", "", ""},
		{Owner, "bank", "bank", ""},
		{reader, "", "shop", ""},
		{reader, "bank", "", CodeNotFound},
		{Owner, "..", "..", CodeBadRequest},
	} {
		if got, err := c.caller.ChooseRoom(c.named); got != c.want || codeOf(err) != c.refusal {
			t.Errorf("%s names %q: got %q, %v", c.caller.ID, c.named, got, err)
		}
	}
}

func TestWhoSeesWhat(t *testing.T) {
	upload := Upload{UploadRequest: UploadRequest{Publication: Publication{Room: "shop", Agent: "claude"}}}
	revoked := Event{Type: EventTokenRevoked}
	seesHeld := func(p Person) bool { return !slices.Contains(p.HiddenStates(), CommentHeld) }
	for name, c := range map[string]struct{ got, want bool }{
		"a publisher sees an upload":        {publisher.SeesUpload(upload), true},
		"another agent does not":            {onlyCI.SeesUpload(upload), false},
		"a commenter does not":              {commenter.SeesUpload(upload), false},
		"the owner sees a revocation":       {Owner.SeesEvent(revoked), true},
		"a guest does not":                  {publisher.SeesEvent(revoked), false},
		"a guest sees a publish":            {reader.SeesEvent(Event{Type: EventPublished}), true},
		"a person sees held comments":       {seesHeld(commenter.Person()), true},
		"a token that publishes does not":   {seesHeld(publisher.Person()), false},
		"an agent does not":                 {seesHeld(AgentNamed("claude")), false},
		"the owner sees no other's draft":   {slices.Contains(Owner.Person().HiddenStates(), CommentDraft), true},
		"an archived room can only be read": {Owner.RoleIn(Room{Archived: true}) == RoleRead, true},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %t", name, c.got)
		}
	}
}
