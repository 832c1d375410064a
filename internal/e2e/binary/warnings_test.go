package binary_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func TestDeleteCountsTheThreadsThatGo(t *testing.T) {
	t.Parallel()
	s, r := pushedForReview(t)
	r.send(model.SendNow, "One.")
	s.refuse(2, "and its 1 thread of comments, which quire purge would keep", "delete", r.review)
	r.send(model.SendQueue, "Two.")
	contains(t, s.finish(s.command("delete", r.review, "--yes")).stderr, "Deleted "+r.review+" and its 2 threads")
}

func TestATokenForAMistypedRoomSaysSo(t *testing.T) {
	t.Parallel()
	s, _ := pushedForReview(t)
	room := filepath.Base(s.Dir)
	create := func(room string) result {
		return s.finish(s.command("token", "create", "--room", room, "--role", "read", "--json"))
	}
	for range 2 { // the first token has made the room
		mistyped := create("shpo")
		token := decode[model.Token](t, mistyped.stdout)
		contains(t, mistyped.stderr, `"shpo" is new or has no turns`, "quire token revoke "+token.ID, room)
	}
	equal(t, "for a room with turns", create(room).stderr, "")
}

func TestEveryFormOfFeedbackMarksWhatIsOutdated(t *testing.T) {
	t.Parallel()
	s, r := reviewedTurn(t, "claude")
	r.send(model.SendQueue, "On a line that changes.")
	_, err := r.client().AddComment(t.Context(), r.review,
		model.NewComment{Location: model.Location{Path: "a.txt", Line: 1}, Body: "On a line that moves."}, "")
	r.Must(err)
	r.send(model.SendQueue)
	s.Write("a.txt", "above\nkept\nnewer\n")
	room := filepath.Base(s.Dir)
	s.push("--room", room, "--agent", "claude")

	marked := `"line":2,"end_line":2,"outdated":true`
	tool, _ := s.mcp().Try(
		"get_review_feedback",
		map[string]any{"room_id": room, "worker_id": "claude", "queued": true},
	)
	for form, document := range map[string]string{
		"JSON": s.quire("feedback", "--queued", "--keep", "--json"),
		"API":  r.Get("/api/v1/feedback?queued=true&review=" + r.review).Body,
		"MCP":  tool,
	} {
		if !strings.Contains(document, marked) || strings.Count(document, `"outdated":true`) != 1 {
			t.Errorf("%s: got %s", form, document)
		}
	}
	for form, text := range map[string]string{
		"text":                      s.quire("feedback", "--queued", "--keep"),
		"prompt of an earlier turn": r.Get("/api/v1/reviews/" + r.review + "/prompt").Body,
		"hook":                      s.pipe(s.fill(vendors["claude"].start, "2"), "hook", "claude"),
	} {
		contains(t, text, "a.txt, outdated: the quoted code, once line 2,")
		if strings.Count(text, "a.txt:2, side after") != 1 {
			t.Errorf("%s: only the line that has moved there is at a.txt:2, but got %s", form, text)
		}
	}
}
