//go:build unix

package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const nobody = 65534

// Unprivileged runs the body of a top-level test as a user whom permissions bind. Under root, that means running
// the test again in another process.
func Unprivileged(t *testing.T, body func()) {
	t.Helper()
	if os.Geteuid() != 0 {
		body()
		return
	}
	must := (&Repo{t: t}).Must
	home, err := os.MkdirTemp("", "unprivileged-") //nolint:usetesting // only root may enter a t.TempDir
	must(err)
	defer func() { must(os.RemoveAll(home)) }()
	must(os.Chown(home, nobody, nobody))
	self, err := os.Executable()
	must(err)
	program, err := os.ReadFile(self)
	must(err)
	copied := filepath.Join(home, "test")
	syscall.ForkLock.RLock() // a child forked meanwhile would hold the copy open for writing, so that it could not run
	err = os.WriteFile(copied, program, 0o755)
	syscall.ForkLock.RUnlock()
	must(err)

	cmd := exec.CommandContext(t.Context(), copied, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Dir = home
	cmd.Env = append(os.Environ(), "HOME="+home, "TMPDIR="+home, "GOTMPDIR="+home, "XDG_CONFIG_HOME="+home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("as user %d: %v\n%s", nobody, err, output)
	}
}
