package binary_test

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/model"
)

func TestTeamServersActAsOne(t *testing.T) {
	t.Parallel()
	ran := filepath.Join(t.TempDir(), "ran")
	m := newTeam(t, "--on", `review.published=echo "$QUIRE_REVIEW_ID" >> '`+ran+`'`)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()

	// A guest signs in on one server, and listens on the other.
	body, _ := m.ask(0, 201, post("/api/v1/tokens", model.TokenRequest{Room: "r", Role: model.RoleRead}))
	token := decode[model.Token](t, body)
	_, header := m.ask(0, 303, get("/?key="+token.Secret, "Authorization", ""))
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	asGuest := []string{"Authorization", "", "Cookie", cookie}
	stream, err := m.open(ctx, 1, get("/api/v1/events?room=r&after=0", asGuest...))
	m.Must(err)
	defer stream.Body.Close()
	events := bufio.NewReader(stream.Body)
	await := func(text string) {
		for line := ""; !strings.Contains(line, text); {
			line = m.line(events)
		}
	}

	var reviews []string
	for i := range 6 {
		body, _ := m.ask(i%2, 201, post("/api/v1/reviews?room=r&agent=a", samplePatch))
		reviews = append(reviews, decode[model.Published](t, body).ID)
		await(reviews[i])
	}

	waited := make(chan string, 1)
	go func() {
		_, _, body, _ := m.send(ctx, 1, get("/api/v1/feedback?room=r&agent=a&wait=50"))
		waited <- body
	}()
	m.ask(0, 201, post("/api/v1/reviews/"+reviews[5]+"/comments", map[string]any{"body": "Rename it."}))
	m.ask(0, 200, post("/api/v1/reviews/"+reviews[5]+"/feedback", ""))
	contains(t, <-waited, "Rename it.")

	m.ask(1, 200, get(model.ReviewPath(reviews[0]), asGuest...))
	m.ask(0, 204, call{method: "DELETE", path: "/api/v1/tokens/" + token.ID})
	m.ask(1, 401, get(model.ReviewPath(reviews[0]), asGuest...))
	await("access.ended")

	// Beside a server, a command writes to its stores or not at all.
	m.members[0].refuse(1, "keeps its data elsewhere", "push", "HEAD", "--room", "r")
	stores := m.args[len(m.args)-3:]
	reviews = append(
		reviews,
		m.members[0].with("QUIRE_DATABASE="+stores[0], "QUIRE_BLOBS="+stores[2]).push("HEAD", "--room", "r").ID,
	)
	m.ask(1, 200, get(model.ReviewPath(reviews[6])))

	var commands []string
	for ; len(commands) < len(reviews); time.Sleep(20 * time.Millisecond) {
		m.Must(ctx.Err())
		text, _ := os.ReadFile(ran)
		commands = strings.Fields(string(text))
	}
	slices.Sort(commands)
	slices.Sort(reviews)
	equal(t, "the reviews for which the command ran", strings.Join(commands, " "), strings.Join(reviews, " "))

	m.kill(0)
	m.members[0].refuse(1, "keeps its data elsewhere", "serve", "--addr", "127.0.0.1:0", "--no-open")
	m.checkLogHasNoSecret()
}

func TestServeRefusesStoresThatAreOnlyPartlyShared(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	serve := func(args ...string) []string {
		return append([]string{"serve", "--addr", "127.0.0.1:0", "--no-open"}, args...)
	}
	const key, notAURL = "QUIRE_KEY=0123456789abcdef", "secret"
	s.with(key).refuse(1, "--blobs", serve("--database", notAURL)...)
	s.refuse(1, "--key-file", serve("--database", notAURL, "--blobs", t.TempDir())...)
	s.with(key).refuse(1, "must be named like postgres://", serve("--database", notAURL, "--blobs", t.TempDir())...)
	s.with("QUIRE_KEY=short").refuse(1, "at least 16", serve()...)

	s.Write("key", "\xFF\xFE"+strings.Join(strings.Split("0123456789abcdef\r\n", ""), "\x00")+"\x00")
	equal(t, "the key in a UTF-16 file", s.serve("--key-file", "key").Key, "0123456789abcdef")
	s.with("QUIRE_BLOBS="+t.TempDir()).refuse(1, "keeps its data in that folder", "push", "HEAD", "--room", "r")
}
