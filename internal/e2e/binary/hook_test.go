package binary_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// A vendor holds documented payloads, with DIR for the folder and TURN for the turn's key.
type vendor struct{ start, answer, stop string }

const (
	promptField  = `"prompt":"a private wish"`
	answerText   = `"Fixed /home/ann/shop/a.txt."`
	claudeFields = `{"session_id":"s","prompt_id":"TURN","transcript_path":"/t.jsonl","cwd":DIR,"permission_mode":"default","hook_event_name":`
	codexFields  = `{"session_id":"s","turn_id":"TURN","transcript_path":null,"cwd":DIR,"model":"m","hook_event_name":`
	cursorFields = `{"conversation_id":"c","generation_id":"TURN","cursor_version":"2.4","workspace_roots":[DIR],"user_email":"private@example.com","hook_event_name":`
	geminiFields = `{"session_id":"s","cwd":DIR,"timestamp":"TURN",` + promptField + `,"hook_event_name":`
	stopFields   = `"Stop","stop_hook_active":false,"last_assistant_message":` + answerText + `}`
)

var vendors = map[string]vendor{
	"claude": {start: claudeFields + `"UserPromptSubmit",` + promptField + `}`, stop: claudeFields + stopFields},
	"codex":  {start: codexFields + `"UserPromptSubmit",` + promptField + `}`, stop: codexFields + stopFields},
	"gemini": {
		start: geminiFields + `"BeforeAgent"}`,
		stop:  geminiFields + `"AfterAgent","stop_hook_active":false,"prompt_response":` + answerText + `}`,
	},
	"cursor": {
		cursorFields + `"beforeSubmitPrompt","attachments":[],` + promptField + `}`,
		cursorFields + `"afterAgentResponse","text":` + answerText + `}`,
		cursorFields + `"stop","status":"completed","loop_count":0}`,
	},
}

func newHookShell(t *testing.T) shell {
	s, _ := newShell(t).atHome()
	t.Cleanup(func() { // a background process may still be closing the database
		s.await("the data folder to be free", func() bool { return os.RemoveAll(s.data) == nil })
	})
	return s
}

func (s shell) await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("gave up waiting for " + what)
		}
	}
}

func (s shell) fill(payload, turn string) string {
	return strings.NewReplacer("DIR", fmt.Sprintf("%q", s.Dir), "TURN", turn).Replace(payload)
}

// fire sends an event twice, and returns the first reply.
func (s shell) fire(agent, payload, turn string, flags ...string) string {
	s.t.Helper()
	args := append([]string{"hook", agent}, flags...)
	defer s.pipe(s.fill(payload, turn), args...)
	return s.pipe(s.fill(payload, turn), args...)
}

// hookTurns waits for so many reviews and an empty spool, and returns them newest first.
func (s shell) hookTurns(want int) (reviews []model.Review) {
	s.t.Helper()
	s.await("the reviews", func() bool {
		waiting, _ := os.ReadDir(filepath.Join(s.data, "captures", "spool"))
		reviews = decode[model.Reviews](s.t, s.quire("list", "--json")).Reviews
		return len(reviews) >= want && len(waiting) == 0
	})
	if len(reviews) != want {
		s.t.Fatalf("got %d reviews, want %d", len(reviews), want)
	}
	return reviews
}

func pathsOfTurn(review model.Review) string {
	var paths []string
	for _, file := range review.FirstFiles {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, " ")
}

func TestHooksPublishEachTurnOnce(t *testing.T) {
	t.Parallel()
	for agent, v := range vendors {
		t.Run(agent, func(t *testing.T) {
			s := newHookShell(t)
			s.Write("dirty.txt", "before\n")
			s.fire(agent, v.start, "1")
			s.Write("a.txt", "kept\nnew\n")
			s.fire(agent, v.start, "1")
			if agent == "cursor" {
				equal(t, "an imported hook", s.fire("claude", v.start, "1"), "{\"continue\":true}\n")
				s.fire(agent, v.answer, "1")
				defer func() { equal(t, "an imported hook", s.fire("claude", v.stop, "2"), "") }()
			}
			reply := s.fire(agent, v.stop, "1")
			s.Write("mine.txt", "between turns\n")
			s.fire(agent, v.stop, "1")
			s.fire(agent, v.start, "2")
			equal(t, "a turn with no change", s.fire(agent, v.stop, "2"), "")

			turn := s.hookTurns(1)[0]
			equal(
				t,
				"the turn",
				fmt.Sprintln(turn.Agent, turn.Room, turn.Summary, pathsOfTurn(turn), turn.Notes),
				agent+" "+filepath.Base(s.Dir)+" Fixed a.txt. a.txt []\n",
			)
			if agent != "cursor" {
				contains(
					t,
					decode[struct{ SystemMessage string }](t, reply).SystemMessage,
					turn.URL,
					"quire open "+turn.ID,
				)
			}
			s.Must(filepath.WalkDir(s.data, func(path string, _ fs.DirEntry, err error) error {
				if text, _ := os.ReadFile(
					path,
				); strings.Contains(string(text), "private wish") ||
					strings.Contains(string(text), "private@") {
					t.Errorf("%s holds the prompt or the address", path)
				}
				return err
			}))
			contains(t, s.quire("doctor"), "none in the last day")
		})
	}
}

func TestHooksPublishInterruptedTurns(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"gemini", vendors["gemini"].start, "2"},
		{"claude", claudeFields + `"SessionEnd"}`, "1"},
		{"claude", claudeFields + `"StopFailure","last_assistant_message":"API error"}`, "1"},
		{"codex", codexFields + `"Interrupt"}`, "1"},
		{"cursor", cursorFields + `"stop","status":"aborted"}`, "1"},
	} {
		s := newHookShell(t)
		s.fire(c[0], vendors[c[0]].start, "1", "--store-prompts")
		s.Write("half.txt", "half\n")
		s.fire(c[0], c[1], c[2])
		turn := s.hookTurns(1)[0]
		contains(t, fmt.Sprint(turn.Notes), "interrupted")
		equal(t, "the turn", pathsOfTurn(turn)+turn.Summary, "half.txt> a private wish")
	}
}

func TestAStopWithNoStartLosesNothing(t *testing.T) {
	t.Parallel()
	s := newHookShell(t)
	notify := `{"type":"agent-turn-complete","thread-id":"s","turn-id":"TURN","cwd":DIR,"last-assistant-message":"Done."}`
	s.Write("first.txt", "1\n")
	s.quire("hook", "codex", s.fill(notify, "1"))
	s.Write("second.txt", "2\n")
	s.quire("hook", "codex", s.fill(notify, "2"))
	s.Write("continued.txt", "3\n")
	s.fire("codex", codexFields+`"Stop","stop_hook_active":true,"last_assistant_message":"Done."}`, "2")
	turns := s.hookTurns(3)
	equal(
		t,
		"turns",
		fmt.Sprintln(pathsOfTurn(turns[0]), pathsOfTurn(turns[1]), turns[2].Views[0].State, turns[2].Workspace().Files),
		"continued.txt second.txt unavailable 1\n",
	)
}

func TestHooksCaptureEveryWorkspaceRoot(t *testing.T) {
	t.Parallel()
	s, other := newHookShell(t), newShell(t)
	s.Write("sub/b.txt", "b\n")
	roots := strings.NewReplacer("[DIR]", fmt.Sprintf("[DIR,%q,%q,%q]", s.Path("sub"), other.Dir, t.TempDir()))
	s.fire("cursor", roots.Replace(vendors["cursor"].start), "1")
	s.Write("here.txt", "1\n")
	other.Write("there.txt", "1\n")
	s.fire("cursor", roots.Replace(vendors["cursor"].stop), "1")
	turns := s.hookTurns(2)
	contains(t, pathsOfTurn(turns[0])+pathsOfTurn(turns[1]), "here.txt", "there.txt")
}

func TestHooksOutlastAServerThatIsDown(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	s := newHookShell(t).behind(func(next http.Handler, w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
	})
	token := decode[model.Token](
		t,
		s.quire("token", "create", "--room", "shop", "--role", "publish", "--agent", "ci", "--json"),
	)
	s = s.with("QUIRE_TOKEN=" + token.Secret)
	down.Store(true)
	equal(t, "the reply to the start", s.fire("claude", vendors["claude"].start, "1"), "")
	s.Write("new.txt", "1\n")
	contains(t, s.pipe(s.fill(vendors["claude"].stop, "1"), "hook", "claude"), "saved but not sent")
	report := s.finish(s.command("doctor", "--json"))
	contains(t, report.stdout, `"ok":false`, "quire push --pending", "1 in the last day")
	down.Store(false)
	s.fire("claude", vendors["claude"].start, "2")
	s.Write("newer.txt", "1\n")
	s.fire("claude", vendors["claude"].stop, "2")
	turn := s.hookTurns(2)[1]
	equal(t, "the first turn", fmt.Sprintln(turn.Room, turn.Agent, pathsOfTurn(turn)), "shop ci new.txt\n")
}

func TestHooksNeverFail(t *testing.T) {
	t.Parallel()
	s := newHookShell(t)
	for _, input := range []string{"", "\x00\xff", "[]", "null", `{"prompt":"a private wish`, strings.Repeat("[", 1<<20)} {
		equal(t, "the reply", s.pipe(input, "hook", "claude"), "")
	}
	for _, args := range [][]string{{"hook"}, {"hook", "emacs"}, {"hook", "claude", "--nonsense"}} {
		equal(t, "the reply", s.quire(args...), "")
	}
	idle, writer, err := os.Pipe()
	s.Must(err)
	defer idle.Close()
	defer writer.Close()
	cmd := s.command("hook", "claude")
	cmd.Stdin = idle
	s.succeed(cmd)
	contains(t, s.quire("doctor"), "10 in the last day", "no whole event")
	s.with("QUIRE_DATA="+s.Path("a.txt")).fire("claude", vendors["claude"].start, "1")
}
