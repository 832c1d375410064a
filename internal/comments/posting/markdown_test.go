package posting

import (
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func TestOnlyAnOpenFenceIsClosed(t *testing.T) {
	for text, added := range map[string]string{
		"plain ```code```":       "",
		"```a``` at the start":   "",
		"```go\nx\n```":          "",
		"```go\nx\n  ```":        "",
		"- a\n  ```\n  x\n  ```": "",
		"````\n```\nx":           "\n````",
		"~~~\nx\n```":            "\n~~~",
		"```\nx\n```\n```go\ny":  "\n```",
	} {
		if got := closeFence(text); got != text+added {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAStrangersTextStaysCodeInTheBody(t *testing.T) {
	thread := Thread{Thread: model.Thread{
		Origin: model.Location{Path: "a`b\n@all", Side: model.SideBefore, Line: 3, EndLine: 3}, Outdated: true,
		Quote: []model.QuotedLine{{Text: "```"}},
		Comments: []model.Comment{
			{State: model.CommentHeld, Body: "``\n\n@all"},
			{State: model.CommentPosted, Author: model.Author{Kind: model.AuthorAgent}, Body: "Private"},
			{State: model.CommentDraft, Body: "One"},
			{State: model.CommentDraft, Body: "Two"},
		},
	}}
	got := New("Gitea", model.ForgeAbilities{}, []Thread{thread}).Review("")
	const want = "`` a`b @all ``, old line 3 of an earlier version:\n\n````\n```\n````\n\n" +
		"> In reply to: ``` `` @all ```\n\nOne\n\nTwo"
	if got.Body != want || len(got.Marks) != 2 {
		t.Errorf("got %q with %d marks, want %q with 2", got.Body, len(got.Marks), want)
	}
}
