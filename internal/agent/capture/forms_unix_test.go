//go:build unix

package capture_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/archive"
)

func TestFormSymlinksAreNotFollowed(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	outside := r.At(t.TempDir())
	outside.Write("b.txt", formSecret+"\n")
	got := r.harmlessTurn(func() {
		r.Must(os.RemoveAll(r.Path("dir")))
		r.Must(os.Symlink(outside.Dir, r.Path("dir")))
		r.Must(os.Symlink(outside.Path("b.txt"), r.Path("link.svg")))
		r.Must(os.Symlink("loop", r.Path("loop")))
	})
	got.keepsSecret().expect("dir dir/b.txt link.svg loop", "dir dir/b.txt link.svg loop")
	got.shows(archive.Contribution, "new file mode 120000", "+"+outside.Path("b.txt")+"\n")
}

func TestFormFIFO(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.Must(syscall.Mkfifo(r.Path("untracked"), 0o600))
	r.harmlessTurn(func() {
		r.Must(os.Remove(r.Path("a.txt")))
		r.Must(syscall.Mkfifo(r.Path("a.txt"), 0o600))
		r.Write("dir/b.txt", "dos\n")
	}).expect("dir/b.txt ?a.txt", "dir/b.txt ?a.txt")
}

func TestFormUnreadableFiles(t *testing.T) {
	t.Parallel()
	gittest.Unprivileged(t, func() {
		r := newRig(t, formRepo(t))
		lock := func(path string) {
			r.Write(path, formSecret+"\n")
			r.Must(os.Chmod(r.Path(path), 0))
		}
		lock("idle")
		lock("removed")
		t.Cleanup(func() { r.Must(os.Chmod(r.Path("far"), 0o755)) })
		r.harmlessTurn(func() {
			lock("a.txt")
			lock("created")
			r.Must(os.Remove(r.Path("removed")))
			r.Must(os.Chmod(r.Path("far"), 0))
			r.Write("dir/b.txt", "dos\n")
		}).keepsSecret().expect("dir/b.txt ?a.txt ?created ?far ?far/c.txt ?removed", "dir/b.txt ?a.txt ?created ?idle ?far ?far/c.txt")
	})
}

func TestFormReadOnlyGitFolder(t *testing.T) {
	t.Parallel()
	gittest.Unprivileged(t, func() {
		r := newRig(t, formRepo(t))
		chmod := func(mode fs.FileMode) {
			r.Must(
				filepath.WalkDir(
					r.Path(".git"),
					func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) },
				),
			)
		}
		chmod(0o555)
		t.Cleanup(func() { chmod(0o755) })
		if _, err := r.Try("commit", "--allow-empty", "--message", "Refused"); err == nil {
			t.Fatal("the git folder can still be written")
		}
		r.Write("earlier.txt", "untracked\n")
		r.harmlessTurn(func() { r.Write("a.txt", "uno\n") }).expect("a.txt", "a.txt earlier.txt")
	})
}
