package compatibility_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/hub/backup"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

var currentSchema = fmt.Sprintf("testdata/schema-%d", store.LatestSchema())

// openFolder serves a copy of a fixture's data folder.
func openFolder(t *testing.T, fixture string) site {
	t.Helper()
	files, err := zip.OpenReader(filepath.Join(fixture, "data.zip"))
	must(t, err)
	defer files.Close()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, files))
	key, err := datadir.Dir(folder).Key()
	must(t, err)
	return openSite(t, datadir.Dir(folder), datadir.Stores{}, key)
}

// restore fills an installation that is already being served.
func restore(t *testing.T, from io.Reader, stores datadir.Stores, wantKey string) site {
	t.Helper()
	s := openSite(t, datadir.Dir(t.TempDir()), stores, wantKey)
	var key string
	_, err := s.hub.Restore(t.Context(), from, func(restored string) error { key = restored; return nil })
	if err != nil || key != wantKey {
		t.Fatalf("restore: got the key %q and %v, want %q", key, err, wantKey)
	}
	return s
}

func (s site) backUp(t *testing.T) io.Reader {
	t.Helper()
	var file bytes.Buffer
	_, err := s.hub.Backup(t.Context(), backup.Options{Key: s.key}, &file)
	must(t, err)
	return &file
}

// tables returns the sorted lines of each table: the names of its columns, and its rows.
func (s site) tables(t *testing.T) map[string][]string {
	t.Helper()
	lease := s.store.NewBackupLease(t.Context())
	snapshot, err := s.store.Snapshot(t.Context(), lease)
	must(t, err)
	defer snapshot.Close()
	tables := map[string][]string{}
	for _, table := range snapshot.Tables {
		var dump strings.Builder
		must(t, table.Write(&dump))
		tables[table.Name] = slices.Sorted(strings.Lines(dump.String()))
	}
	must(t, lease.End(t.Context()))
	return tables
}

var publishOneLine = answer{
	Method: "POST", Path: "/api/v1/reviews?room=shop&agent=coder", Body: "--- a\n+++ a\n@@ -1 +1 @@\n-1\n+2\n",
}

func TestDataFoldersGiveTheirAnswers(t *testing.T) { eachFixture(t, "schema-*", checkFolder) }

func checkFolder(t *testing.T, fixture string) {
	s := openFolder(t, fixture)
	_, err := s.hub.Collect(t.Context()) // as a server does first
	must(t, err)
	s.check(t, filepath.Join(fixture, "answers.json"), "")
	s.backUp(t) // reads every row, and verifies every blob
	if reply := s.ask(t, publishOneLine); reply.Code != 201 {
		t.Errorf("publish: got %d %s", reply.Code, reply.Body)
	}
}

func TestInboxesHaveWhatWasUnseen(t *testing.T) {
	eachFixture(t, "schema-*", func(t *testing.T, fixture string) {
		s := openFolder(t, fixture)
		tokens, err := s.store.Tokens(t.Context(), "")
		must(t, err)
		callers := []model.Caller{model.Owner}
		for _, token := range tokens {
			callers = append(callers, model.Caller{ID: token.ID, Role: token.Role, Room: token.Room})
		}
		for _, caller := range callers {
			all, err := s.store.Reviews(t.Context(), caller, model.ReviewFilter{Limit: 100})
			must(t, err)
			inbox, err := s.store.Reviews(t.Context(), caller, model.ReviewFilter{Limit: 100, Unseen: true})
			must(t, err)
			want := slices.DeleteFunc(all.Reviews, func(r model.Review) bool { return r.Seen })
			if len(inbox.Reviews) != len(want) {
				t.Errorf("the inbox of %s has %d turns, want %d", caller.ID, len(inbox.Reviews), len(want))
			}
		}
	})
}

func TestTheInboxHasWhatWaitedBeforeItListedComments(t *testing.T) {
	waiting, err := openFolder(t, "testdata/schema-1").store.Waiting(t.Context(), model.Owner, 100)
	must(t, err)
	var got []string
	for _, comment := range waiting {
		got = append(got, comment.ID)
	}
	// The agent's note, its reply in an open thread, and a guest's held comment.
	want := []string{"3jl5l22bqju2rnpc", "jwyex4wjeg4hi4zl", "nozukrsbrmrjgv2m"}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBackupsGiveTheirAnswers(t *testing.T) { eachFixture(t, "schema-*", checkBackup) }

func checkBackup(t *testing.T, fixture string) {
	file, err := gzip.NewReader(bytes.NewReader(read(t, fixture, "backup.tar.gz")))
	must(t, err)
	restored := restore(t, file, datadir.Stores{}, openFolder(t, fixture).key)
	restored.check(t, filepath.Join(fixture, "answers.json"), "")
}

func TestEveryTableHasAnExample(t *testing.T) {
	tables := openFolder(t, currentSchema).tables(t)
	if len(tables["reviews"]) == 0 {
		t.Fatalf("got the tables %v", tables)
	}
	for name, lines := range tables {
		if len(lines) < 2 {
			t.Errorf("%s has no row in the table %s", currentSchema, name)
		}
	}
}

func TestAnInstallationMovesToTheServicesAndBack(t *testing.T) {
	services := datadir.Stores{Database: servicetest.StartPostgres(t).URL, Blobs: servicetest.StartS3(t).URL()}
	answers := filepath.Join(currentSchema, "answers.json")
	s := openFolder(t, currentSchema)
	wantReplies := s.check(t, answers, "")
	// A backup leaves out the analyses that were replaced.
	_, err := s.store.CollectBlobs(t.Context(), s.hub.Blobs.Delete)
	must(t, err)
	wantTables := s.tables(t)
	delete(wantTables, "holds") // they belong to processes
	for _, stores := range []datadir.Stores{services, {}} {
		s = restore(t, s.backUp(t), stores, s.key)
		for name, got := range s.tables(t) {
			if want, kept := wantTables[name]; kept && !slices.Equal(got, want) {
				t.Errorf("the table %s: got %q, want %q", name, got, want)
			}
		}
		for i, got := range s.check(t, answers, "") {
			if got != wantReplies[i] {
				t.Errorf("reply %d: got %.500q, want %.500q", i, got, wantReplies[i])
			}
		}
	}
}
