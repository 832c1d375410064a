package binary_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/testkit/binarytest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

const samplePatch = `diff --git a/a.txt b/a.txt
--- a/a.txt
+++ b/a.txt
@@ -1,2 +1,2 @@
 kept
-old
+new
`

func longPatch(rows int) string {
	return patchtest.AddedLines("long", slices.Repeat([]string{"a line of the file"}, rows)...)
}

// shell runs quire in one folder, and fails the test if a temporary file is left behind.
type shell struct {
	*gittest.Repo
	t    *testing.T
	temp string
	data string
	env  []string
}

// newShell starts in a repository with one commit.
func newShell(t *testing.T) shell {
	t.Helper()
	s := shell{Repo: gittest.New(t), t: t, temp: t.TempDir(), data: t.TempDir(), env: binarytest.HomeEnv(t)}
	s.Write("a.txt", "kept\nold\n")
	s.Commit("Start")
	t.Cleanup(func() {
		if left, _ := os.ReadDir(s.temp); len(left) > 0 {
			t.Errorf("temporary files were left: %v", left)
		}
	})
	return s
}

func (s shell) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binarytest.Path(s.t), args...)
	cmd.Dir = s.Dir
	cmd.Env = append(os.Environ(),
		"TMPDIR="+s.temp, "TMP="+s.temp, "BROWSER=", "DISPLAY=", "WAYLAND_DISPLAY=", "WSL_DISTRO_NAME=",
		"QUIRE_DATA="+s.data, "QUIRE_URL=", "QUIRE_TOKEN=", "QUIRE_DATABASE=", "QUIRE_BLOBS=", "QUIRE_KEY=")
	cmd.Env = append(cmd.Env, s.env...)
	return cmd
}

// with returns a shell that has these variables too.
func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

// refuse runs a command that must fail with one line.
func (s shell) refuse(status int, want string, args ...string) {
	s.t.Helper()
	r := s.finish(s.command(args...))
	if r.status != status || r.stdout != "" || strings.Count(r.stderr, "\n") != 1 || !strings.Contains(r.stderr, want) {
		s.t.Errorf("quire %q: got %+v, want status %d and one line with %q", args, r, status, want)
	}
}

type result struct {
	stdout, stderr string
	status         int
}

func (s shell) finish(cmd *exec.Cmd) result {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// quire runs a command that must succeed, and returns its output.
func (s shell) quire(args ...string) string {
	s.t.Helper()
	return s.succeed(s.command(args...))
}

func (s shell) pipe(input string, args ...string) string {
	s.t.Helper()
	cmd := s.command(args...)
	cmd.Stdin = strings.NewReader(input)
	return s.succeed(cmd)
}

func (s shell) succeed(cmd *exec.Cmd) string {
	s.t.Helper()
	r := s.finish(cmd)
	if r.status != 0 {
		s.t.Fatalf("quire %q: status %d: %s", cmd.Args[1:], r.status, r.stderr)
	}
	return r.stdout
}

func (s shell) read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.Path(path))
	s.Must(err)
	return string(content)
}

func decode[T any](t *testing.T, document string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		t.Fatalf("%v in %q", err, document)
	}
	return value
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got\n%.2000q\nwant\n%.2000q", what, got, want)
	}
}
