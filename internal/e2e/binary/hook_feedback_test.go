package binary_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/agent/hook"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// reviewedTurn has an agent publish a turn through its hooks.
func reviewedTurn(t *testing.T, agent string) (shell, reviewer) {
	s := newHookShell(t)
	r := newReviewer(s)
	s.hook(agent, vendors[agent].start, "1")
	s.Write("a.txt", "kept\nnew\n")
	s.hook(agent, vendors[agent].stop, "1")
	r.review = s.hookTurns(1)[0].ID
	return s, r
}

// hook sends an event once.
func (s shell) hook(agent, payload, turn string) hook.Reply {
	s.t.Helper()
	if reply := s.pipe(s.fill(payload, turn), "hook", agent); reply != "" {
		return decode[hook.Reply](s.t, reply)
	}
	return hook.Reply{}
}

// guarded is a stop at which the agent's loop guard is up.
func (v vendor) guarded() string {
	raise := strings.NewReplacer(
		`"stop_hook_active":false`, `"stop_hook_active":true`,
		`"loop_count":0`, `"loop_count":5`,
	)
	return raise.Replace(v.stop)
}

func TestSentCommentsMakeEachAgentContinue(t *testing.T) {
	t.Parallel()
	forms := map[string]string{
		"claude": `"decision":"block","reason":"`,
		"codex":  `"decision":"block","reason":"`,
		"gemini": `"decision":"deny","reason":"`,
		"cursor": `{"followup_message":"`,
	}
	for agent, v := range vendors {
		t.Run(agent, func(t *testing.T) {
			s, r := reviewedTurn(t, agent)
			s.hook(agent, v.start, "2")
			r.send(model.SendNow, "Say newer.")
			r.send(model.SendQueue, "Some day.")
			contains(
				t,
				s.pipe(s.fill(v.stop, "2"), "hook", agent),
				forms[agent],
				"a person wrote",
				"a.txt:2, side after",
				"    new",
				"Say newer.",
				`worker_id=\"`+agent,
				"--review "+r.review,
			)
			equal(t, "states", r.states(), "delivered queued")

			s.Write("a.txt", "kept\nnewer\n")
			r.send(model.SendNow, "And more.")
			if reply := s.hook(agent, v.guarded(), "2"); reply.Decision+reply.Followup != "" {
				t.Errorf("the loop guard was up, and got %+v", reply)
			}
			equal(t, "the continued turn", pathsOfTurn(s.hookTurns(2)[0]), "a.txt")
			equal(t, "states", r.states(), "delivered queued sent")

			start, stop := s.hook(agent, v.start, "3"), s.hook(agent, v.stop, "3")
			if agent == "cursor" {
				contains(t, stop.Followup, "Some day.", "And more.")
			} else {
				contains(t, start.Specific.Text, "Some day.", "And more.")
				contains(t, v.start, `"`+start.Specific.Event+`"`)
				equal(t, "decisions", start.Decision+stop.Decision, "")
			}
			equal(t, "states", r.states(), "delivered delivered delivered")
			contains(t, s.quire("doctor"), "none in the last day")
		})
	}
}

func TestHooksPageALongComment(t *testing.T) {
	t.Parallel()
	s, r := reviewedTurn(t, "codex")
	r.send(model.SendQueue, strings.Repeat("§", 7000))
	letters := 0
	for i, event := range []string{vendors["codex"].start, vendors["codex"].stop, vendors["codex"].start} {
		equal(t, "the state before the last part", r.states(), "queued")
		reply := s.hook("codex", event, fmt.Sprint(2+i/2))
		text := reply.Specific.Text + reply.Reason
		if letters += strings.Count(
			text,
			"§",
		); len(text) > 6000 ||
			strings.Contains(text, "More feedback waits") != (i < 2) {
			t.Errorf("part %d has %d bytes, and ends %q", i, len(text), text[max(0, len(text)-200):])
		}
	}
	equal(t, "letters and state", fmt.Sprint(letters, " ", r.states()), "7000 delivered")
}

func TestHooksKeepCommentsThatNoAgentWouldHear(t *testing.T) {
	t.Parallel()
	s, r := reviewedTurn(t, "codex")
	r.send(model.SendNow, "Hello?")
	equal(
		t,
		"notify",
		s.quire("hook", "codex", s.fill(`{"type":"agent-turn-complete","thread-id":"s","turn-id":"2","cwd":DIR}`, "")),
		"",
	)
	equal(t, "a failed stop", s.hook("codex", codexFields+`"StopFailure"}`, "3").Decision, "")
	equal(t, "another agent", s.hook("claude", vendors["claude"].stop, "1").Decision, "")

	reader, closed, err := os.Pipe()
	s.Must(err)
	defer closed.Close()
	s.Must(reader.Close())
	cmd := s.command("hook", "codex")
	cmd.Stdin, cmd.Stdout = strings.NewReader(s.fill(vendors["codex"].stop, "4")), closed
	s.Must(cmd.Run())
	equal(t, "the state", r.states(), "sent")
	contains(t, s.hook("codex", vendors["codex"].stop, "4").Reason, "Hello?")
}

func TestAStartGivesUpOnASilentServer(t *testing.T) {
	t.Parallel()
	var silent atomic.Bool
	r := reviewer{Site: servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if silent.Load() {
				<-r.Context().Done()
				return
			}
			next.ServeHTTP(w, r)
		})
	}})}
	token := r.Token(model.TokenRequest{Room: "shop", Role: model.RolePublish, Agent: "ci"})
	s := newHookShell(t).with("QUIRE_URL="+r.Origin, "QUIRE_TOKEN="+token)
	r.review = r.Publish(model.Publication{Room: "shop", Agent: "ci"}, []byte(samplePatch))
	r.send(model.SendQueue, "When you can.")
	silent.Store(true)
	equal(t, "the context", s.hook("claude", vendors["claude"].start, "1").Specific.Text, "")
	silent.Store(false)
	contains(t, s.hook("claude", vendors["claude"].stop, "1").Reason, "When you can.")
}
