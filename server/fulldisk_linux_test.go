package server_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	servertest.NeedFolder(t)
	const size = 4 << 20
	folder := t.TempDir()
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=4m"); err != nil {
		t.Skipf("cannot mount a small disk: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
	s := servertest.Start(t, servertest.Options{Dir: datadir.Dir(folder)})
	kept := s.Publish(model.Publication{Room: homeRoom}, []byte(servertest.Patch))
	filler := filepath.Join(folder, "filler")
	if os.WriteFile(filler, make([]byte, size), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}
	full, err := os.Stat(filler)
	s.Must(err)

	// More room with each try, so that the draft, then the database, is what fails.
	patch, refusals := string(patchtest.Random(5)), 0
	for free := int64(0); ; free += 8 << 10 {
		s.Must(os.Truncate(filler, full.Size()-free))
		got := s.Do("POST", publishURL, patch, "Idempotency-Key", "k")
		if got.Status == 201 {
			break
		}
		refusals++
		expect(t, got, "507 storage_full")
		expect(t, s.Do("GET", "/api/v1/reviews/"+kept+"/page?file=0", ""), "200")
		if n := len(listed(s, "")); n != 1 || t.Failed() {
			t.Fatalf("%d reviews are listed with %d bytes free", n, free)
		}
	}
	if n := len(listed(s, "")); n != 2 || refusals == 0 {
		t.Errorf("got %d reviews after %d refusals", n, refusals)
	}
}
