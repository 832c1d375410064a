package datadir

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestThoseWhoStartAtOnceGetOneKey(t *testing.T) {
	dir := Dir(t.TempDir())
	var keys [8]string
	var starting sync.WaitGroup
	for i := range keys {
		starting.Go(func() { keys[i] = must(dir.Key()) })
	}
	starting.Wait()
	for _, key := range keys {
		if key == "" || key != keys[0] {
			t.Fatalf("got %q", keys)
		}
	}
}

func TestAKeyIsReadAsEditorsSaveIt(t *testing.T) {
	dir := Dir(t.TempDir())
	for _, saved := range []string{"ab", "ab\r\n", "\ufeffab\n", "\xff\xfea\x00b\x00\n\x00"} {
		if err := os.WriteFile(dir.path("key"), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := dir.Key(); got != "ab" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestAPendingKeyLastsUntilItIsForgotten(t *testing.T) {
	dir := Dir(t.TempDir())
	first := must(dir.PendingKey("shop"))
	atOnce := must(dir.PendingKey("shop"))
	if err := atOnce.Forget(); err != nil || atOnce.Key == first.Key {
		t.Errorf("two publishes at once got %q and %q (%v)", first.Key, atOnce.Key, err)
	}
	first.Release()
	again := must(dir.PendingKey("shop"))
	if err := again.Forget(); err != nil || again.Key != first.Key {
		t.Errorf("the next try got %q, want %q (%v)", again.Key, first.Key, err)
	}
	later := must(dir.PendingKey("shop"))
	defer later.Release()
	if later.Key == first.Key {
		t.Error("a forgotten key came back")
	}
}

func TestOneServerAtATimeIsRecorded(t *testing.T) {
	dir := Dir(t.TempDir())
	want := Server{Origin: "http://127.0.0.1:1"}
	release := must(dir.Record(t.Context(), want))
	if _, err := dir.Record(t.Context(), Server{Origin: "http://127.0.0.1:2"}); !errors.Is(err, ErrServed) {
		t.Errorf("a second server got %v", err)
	}
	if got, running := dir.Server(); got != want || !running {
		t.Errorf("while it runs: got %+v, %t", got, running)
	}
	release()
	if got, running := dir.Server(); got != want || running {
		t.Errorf("after it has ended: got %+v, %t", got, running)
	}
}

func TestStoresAreRecordedWithoutSecretsAndHeldTo(t *testing.T) {
	dir := Dir(t.TempDir())
	shared := Stores{Database: "postgres://me:hunter2@db/quire?password=hunter2", Blobs: "s3://key:hunter2@reviews"}
	if err := dir.RecordStores(shared); err != nil {
		t.Fatal(err)
	}
	if recorded := string(must(os.ReadFile(dir.path(storesFile)))); strings.Contains(recorded, "hunter2") {
		t.Errorf("recorded %q", recorded)
	}
	other := Stores{Database: "postgres://elsewhere/quire", Blobs: shared.Blobs}
	for name, c := range map[string]struct {
		stores             Stores
		starting, accepted bool
	}{
		"other credentials":          {Stores{Database: "postgres://you@db/quire", Blobs: "s3://reviews/"}, false, true},
		"the folder itself":          {Stores{}, false, false},
		"a server on the folder":     {Stores{}, true, false},
		"another database":           {other, false, false},
		"a server on another, alone": {other, true, true},
	} {
		if err := dir.CheckStores(c.stores, c.starting); (err == nil) != c.accepted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
