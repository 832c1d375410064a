//go:build unix

package binary_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.refuse(1, "nothing to back up", "backup", "-o", "b.tar")
	s.refuse(2, "name the file", "backup")
	s.Write("change.patch", samplePatch)
	id := s.push("change.patch", "--room", "shop").ID
	s.Write("b.tar", "an older backup, which everyone may read")
	contains(t, s.finish(s.command("backup", "-o", "b.tar")).stderr, "1 blob", "holds the owner's key")
	if info, err := os.Stat(s.Path("b.tar")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v, want the mode 0600", info, err)
	}
	s.refuse(1, "not empty", "restore", "b.tar")
	key, err := os.ReadFile(filepath.Join(s.data, "key"))
	s.Must(err)

	// Into a folder that is being served.
	target := s.with("QUIRE_DATA=" + s.Path("served"))
	server := target.serve()
	contains(t, target.finish(target.command("restore", "b.tar")).stderr, "Restored", "until it is restarted")
	equal(t, "key", s.read("served/key"), string(key))
	_, patch := s.get(server.Origin+"/api/v1/reviews/"+id+"/patch", server.Key)
	equal(t, "patch", patch, samplePatch)

	// Through a pipe, with a key file.
	s.pipe(s.quire("backup", "-o", "-"), "restore", "-", "--data", "piped", "--key-file", "owner.key")
	equal(t, "key", s.read("owner.key"), string(key))
	contains(t, s.quire("list", "--data", "piped"), id)

	// Under another key.
	other := s.with("QUIRE_KEY=" + strings.Repeat("k", 20))
	contains(
		t,
		other.finish(other.command("restore", "b.tar", "--data", "other")).stderr,
		"Restored",
		"not the backup's",
	)

	// To a reader that has gone.
	reader, writer, err := os.Pipe()
	s.Must(err)
	defer writer.Close()
	s.Must(reader.Close())
	cmd := s.command("backup", "-o", "-")
	if cmd.Stdout = writer; cmd.Run() == nil {
		t.Error("an incomplete backup counted as done")
	}

}
