package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/enginetest"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

// A session runs commands in this process, in a checkout with one edit and on a data folder of its own.
type session struct {
	*gittest.Repo
	t         *testing.T
	variables map[string]string
}

func newSession(t *testing.T) session {
	t.Parallel()
	s := session{Repo: gittest.New(t), t: t, variables: map[string]string{"QUIRE_DATA": t.TempDir()}}
	s.Write("a.txt", "kept\nold\n")
	s.Commit("Start")
	s.Write("a.txt", "kept\nnew\n")
	return s
}

func (s session) run(line string) (status int, stdout, stderr string) {
	stdin, err := os.Open(os.DevNull)
	s.Must(err)
	defer stdin.Close()
	var out, complaints strings.Builder
	env := &process.Env{
		Stdin: stdin, Stdout: &out, Stderr: &complaints, Dir: s.Dir, Version: "v1.2.3",
		StartEngine: func(process.EngineStart) (*driver.Driver, func()) { return enginetest.Default(), func() {} },
		Getenv:      func(name string) string { return s.variables[name] },
	}
	status = Run(s.t.Context(), env, strings.Fields(line))
	return status, out.String(), complaints.String()
}

func (s session) output(line string) string {
	s.t.Helper()
	status, stdout, stderr := s.run(line)
	if status != exitDone {
		s.t.Fatalf("quire %s: status %d: %s", line, status, stderr)
	}
	return stdout
}

func TestCommandsPrintWhatTheyAreAsked(t *testing.T) {
	s := newSession(t)
	s.output("pack -o ../" + t.Name() + ".quire")
	for line, want := range map[string]string{
		"--version":                       "quire v1.2.3\n",
		"files":                           "modified   +1 -1  a.txt\n1 file, +1 -1\n",
		"files --staged":                  "0 files, +0 -0\n",
		"search new":                      "a.txt:2:+new\n",
		"search E --ignore-case --count":  "2\n",
		"files ../" + t.Name() + ".quire": "modified   +1 -1  a.txt\n1 file, +1 -1\n",
		"export --format patch":           s.Git("diff"),
	} {
		if got := s.output(line); strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("quire %s: got %q, want %q", line, got, want)
		}
	}
}

func TestMistakesGetOneLineAndTheirStatus(t *testing.T) {
	s := newSession(t)
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"fils", exitUsage, `did you mean "files"?`},
		{"files a b", exitUsage, `unexpected argument "b"`},
		{"files --staged HEAD", exitUsage, "not both"},
		{"files nowhere", exitFailed, "no such file or revision"},
		{"pack", exitUsage, "-o review.quire"},
		{"page", exitUsage, "name the file"},
		{"search ( --regexp", exitUsage, "missing closing )"},
		{"export --format pdf", exitUsage, `unknown format "pdf"`},
		{"verify a.txt", exitFailed, "quire: "},
		{"push", exitUsage, "--room"},
		{"token", exitUsage, "create, list, revoke"},
		{"token create --room shop --role owner", exitUsage, "read, comment or publish"},
		{"serve --retention soon", exitUsage, "such as 90s"},
		{"serve --on typo=true", exitUsage, "review.published"},
		{"delete nothing", exitFailed, "no such review"},
	} {
		status, stdout, stderr := s.run(c.line)
		if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("quire %s: got %d, %q, %q; want %d and %q", c.line, status, stdout, stderr, c.status, c.want)
		}
	}
}

func TestAPushIsListedUntilItIsDeleted(t *testing.T) {
	s := newSession(t)
	var published model.Published
	s.Must(json.Unmarshal([]byte(s.output("push --room shop --agent ci --json")), &published))
	if listed := s.output("list"); !strings.Contains(listed, published.ID) || !strings.Contains(listed, "+1 -1") {
		t.Errorf("listed %q", listed)
	}
	if status, _, stderr := s.run("delete " + published.ID); status != exitUsage || !strings.Contains(stderr, "--yes") {
		t.Errorf("without --yes: got %d, %q", status, stderr)
	}
	s.output("delete --yes " + published.ID)
	if listed := s.output("list"); listed != "" {
		t.Errorf("after the delete, listed %q", listed)
	}
}

func TestSizesAndTimesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]sizeFlag{"512KiB": 512 << 10, "2 GiB": 2 << 30, "10": 10, "0": 0, "big": 0, "-1": 0} {
		var got sizeFlag
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("the size %q: got %d, %v", text, got, err)
		}
	}
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1.5d": 36 * time.Hour, "2w": 14 * day, "0d": 0, "-1h": 0, "9e99w": 0, "d": 0,
	} {
		var got durationFlag
		if err := got.Set(text); time.Duration(got) != want || (err != nil) != (want == 0) {
			t.Errorf("the time %q: got %v, %v", text, time.Duration(got), err)
		}
	}
}

func TestParseAddress(t *testing.T) {
	for _, c := range []struct {
		text, want string
		loopback   bool
	}{
		{"7400", "127.0.0.1:7400", true},
		{"localhost:0", "127.0.0.1:0", true},
		{"[::1]:80", "[::1]:80", true},
		{"0.0.0.0:80", "0.0.0.0:80", false},
		{"70000", "", false},
		{"localhost", "", false},
	} {
		if got, loopback, _ := parseAddress(c.text); got != c.want || loopback != c.loopback {
			t.Errorf("%q: got %q, %t", c.text, got, loopback)
		}
	}
}
