//go:build unix

package binary_test

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/quire-review/quire/internal/testkit/binarytest"
)

func TestFIFO(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Must(syscall.Mkfifo(s.Path("fifo"), 0o600))
	written := make(chan error, 1)
	go func() { written <- os.WriteFile(s.Path("fifo"), []byte(samplePatch), 0o600) }()
	equal(t, "patch", s.quire("export", "fifo"), samplePatch)
	s.Must(<-written)
}

func TestInterruptLeavesTheOldOutput(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("out", "precious")
	before := s.Fingerprint()
	cmd := s.command("pack", "-", "-o", "out")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	s.Must(err)
	s.Must(cmd.Start())
	_, err = io.WriteString(stdin, longPatch(200_000)) // more than a pipe holds, so packing has begun
	s.Must(err)
	s.Must(cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || stderr.String() != "quire: interrupted\n" {
		t.Errorf("got %v and %q", err, &stderr)
	}
	equal(t, "folder", s.Fingerprint(), before)
}

func TestInterruptEndsViewWithSuccess(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	v := s.view(s.command("HEAD", "--json", "--no-open"))
	s.Must(v.process.Process.Signal(os.Interrupt))
	s.Must(v.process.Wait())
}

func TestViewOpensTheBrowser(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Must(syscall.Mkfifo(s.Path("opened"), 0o600))
	s.Must(os.WriteFile(s.Path("browser"), []byte("#!/bin/sh\nprintf %s \"$1\" > opened\n"), 0o755))
	cmd := s.command("HEAD", "--json")
	cmd.Env = append(cmd.Env, "BROWSER="+s.Path("browser"))
	v := s.view(cmd)
	equal(t, "link", s.read("opened"), v.URL)
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, args := range []string{"export HEAD", "files", "page HEAD a.txt", "pack HEAD -o -"} {
		reader, writer, err := os.Pipe()
		s.Must(err)
		s.Must(reader.Close())
		cmd := s.command(strings.Fields(args)...)
		var stderr bytes.Buffer
		cmd.Stdout, cmd.Stderr = writer, &stderr
		if err := cmd.Run(); err != nil || stderr.Len() > 0 {
			t.Errorf("quire %s: got %v and %q", args, err, &stderr)
		}
		s.Must(writer.Close())
	}
}

func TestReadOnlyRepositoryWithUnreadableFiles(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("a.txt", "edited, then locked\n")
	for _, path := range []string{"locked", "sealed/x", "open"} {
		s.Write(path, "text\n")
	}
	cmd := s.command("files")
	if os.Geteuid() == 0 { // permissions do not bind root
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		cmd.Path = filepath.Join(t.TempDir(), "quire") // nobody may not reach the checkout
		s.Must(exec.Command("cp", binarytest.Path(t), cmd.Path).Run())
		s.Must(
			filepath.WalkDir(
				filepath.Dir(s.Dir),
				func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) },
			),
		)
	}
	chmod := func(path string, mode fs.FileMode) {
		s.Must(os.Chmod(path, mode))
		t.Cleanup(func() { s.Must(os.Chmod(path, 0o700)) })
	}
	s.Must(filepath.WalkDir(s.Path(".git"), func(path string, _ fs.DirEntry, err error) error {
		chmod(path, 0o500)
		return err
	}))
	for _, path := range []string{"a.txt", "locked", "sealed"} {
		chmod(s.Path(path), 0)
	}
	const reason = " (not shown: could not be read: permission denied)\n"
	contains(
		t,
		s.succeed(cmd),
		"+1 -0  open\n",
		"a.txt"+reason,
		"untracked  +0 -0  locked"+reason,
		"sealed"+reason,
		"4 files",
	)
}

func TestServeRunsEventCommandsAndStopsCleanly(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Must(syscall.Mkfifo(s.Path("told"), 0o600))
	server := s.serve("--on", `review.published=printf %s "$QUIRE_REVIEW_URL $QUIRE_SUMMARY" > told`)
	turn := s.push("HEAD", "--room", "shop", "--summary", "$(echo text)")
	equal(t, "facts", s.read("told"), turn.URL+" $(echo text)")
	s.Must(server.process.Process.Signal(syscall.SIGTERM))
	s.Must(server.process.Wait())
}
