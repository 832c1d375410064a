package compatibility_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/patterns"
)

// This file makes the fixtures of a new release. docs/internals/development.md says when and how.

var (
	newArchive = flag.String("make-archive", "", "record the answers of the archive at this `path` in testdata")
	newSchema  = flag.String("make-schema", "", "make the latest schema's folder with the requests in this `file`")
)

func TestMakeFixtures(t *testing.T) {
	switch {
	case *newArchive != "":
		if _, err := os.Stat(strings.TrimSuffix(*newArchive, ".quire") + ".json"); err == nil {
			t.Fatal("this archive has its answers, which are never recorded again")
		}
		recordArchive(t, *newArchive)
	case *newSchema != "":
		var requests []answer
		must(t, json.Unmarshal(read(t, *newSchema), &requests))
		makeSchemaFixture(t, fmt.Sprintf("testdata/schema-%d", store.LatestSchema()-1), currentSchema, requests)
	default:
		t.Skip("neither -make-archive nor -make-schema is given")
	}
}

func TestAMadeSchemaFixtureGivesItsAnswers(t *testing.T) {
	fixture := filepath.Join(t.TempDir(), "schema")
	token := answer{Method: "POST", Path: "/api/v1/tokens", Body: `{"room":"added","role":"read"}`}
	makeSchemaFixture(t, currentSchema, fixture, []answer{token, {Method: "GET", Path: "/api/v1/tokens?room=added"}})
	if recorded := read(t, fixture, "answers.json"); !bytes.Contains(recorded, []byte(`"room":"added"`)) {
		t.Error("what was added is in no answer")
	}
	checkFolder(t, fixture)
	checkBackup(t, fixture)
}

// recordArchive writes what a server and the engine alone answer of an archive, into files beside it.
func recordArchive(t *testing.T, path string) {
	packed, name := read(t, path), strings.TrimSuffix(path, ".quire")
	must(t, os.WriteFile(name+".stored.json", append(encode(t, stored(t, packed)), '\n'), 0o644))
	var requests []answer
	routes := []string{"/files", "/patch", "/page?file=0", "/content?file=0&side=after", "/patterns", "/commits"}
	list, err := pack.Commits(patchtest.Source(packed))
	must(t, err)
	for _, commit := range list.Commits {
		routes = append(routes, "/files?commit="+commit.ID, "/patch?commit="+commit.ID)
	}
	for _, route := range routes {
		requests = append(requests, answer{Method: "GET", Path: "/api/v1/reviews/{id}" + route})
	}
	s, id := publish(t, packed)
	s.record(t, name+".json", id, requests)
}

// makeSchemaFixture migrates a copy of the last fixture, and sends it the requests that write. It then records the
// answers to those that read and to the last fixture's, and saves the data folder and its backup.
func makeSchemaFixture(t *testing.T, last, fixture string, requests []answer) {
	must(t, os.Mkdir(fixture, 0o755)) // so an existing one is never written again
	var questions []answer
	must(t, json.Unmarshal(read(t, last, "answers.json"), &questions))
	s := openFolder(t, last)
	_, err := s.hub.Collect(t.Context())
	must(t, err)
	s.check(t, filepath.Join(last, "answers.json"), "") // which also makes outdated analyses again
	for _, request := range requests {
		if request.Method == http.MethodGet {
			questions = append(questions, request)
		} else if reply := s.ask(t, request); reply.Code >= 400 {
			t.Fatalf("%s %s: got %d %s", request.Method, request.Path, reply.Code, reply.Body)
		}
	}
	s.addPull(t)
	s.record(t, filepath.Join(fixture, "answers.json"), "", questions)

	var backup, folder bytes.Buffer
	compressor := gzip.NewWriter(&backup)
	_, err = io.Copy(compressor, s.backUp(t))
	must(t, errors.Join(err, compressor.Close()))
	must(t, os.WriteFile(filepath.Join(fixture, "backup.tar.gz"), backup.Bytes(), 0o644))

	must(t, s.hub.Close()) // which folds SQLite's log into its file
	reserve := filepath.Join(string(s.dir), "database", "quire.db-reserve")
	must(t, os.Remove(reserve)) // a megabyte of noise
	files := zip.NewWriter(&folder)
	must(t, errors.Join(files.AddFS(os.DirFS(string(s.dir))), files.Close()))
	must(t, os.WriteFile(filepath.Join(fixture, "data.zip"), folder.Bytes(), 0o644))
}

// addPull stores what only quire pr can: a revision of a pull request, with a comment from its forge.
func (s site) addPull(t *testing.T) {
	ctx := t.Context()
	series := model.Series{Key: "pull", Version: "head"}
	review, err := s.hub.KeepView(ctx, series, func(w io.Writer) (pack.Result, error) {
		_, err := w.Write(patchtest.Pack(t, []byte("--- a\n+++ a\n@@ -1 +1 @@\n-1\n+3\n")))
		return pack.Result{}, err
	})
	must(t, err)
	pull := model.PullRequest{Forge: "Gitea", Name: "author/shop#1", Title: "Count to three", State: model.PullOpen}
	must(t, s.store.KeepPull(ctx, review.ID, model.PullStatus{PullRequest: pull}))
	must(t, s.store.ExpectReview(ctx, review.ID, model.MarkOf("approved"), "reviewer"))
	thread := store.ForgeThread{Anchor: anchor.Anchor{}}
	thread.Comments = []model.ForgeComment{
		{ID: "general-1", Author: "author", Body: "Please look", CreatedAt: time.Now()},
	}
	must(t, s.store.MergeForge(ctx, review, []store.ForgeThread{thread}, func(login string) string { return login }))
}

// record writes each request with its reply, one on a line. id stands in for {id}.
func (s site) record(t *testing.T, file, id string, requests []answer) {
	var lines []string
	for _, request := range requests {
		recorded := answer{
			Method: request.Method, Path: request.Path, Body: request.Body, Headers: request.Headers,
			Rules: patterns.Rules,
		}
		request.Path = strings.ReplaceAll(request.Path, "{id}", id)
		reply := s.ask(t, request)
		recorded.Status = reply.Code
		if json.Unmarshal(reply.Body.Bytes(), &recorded.JSON) != nil {
			recorded.SHA256 = fmt.Sprintf("%x", sha256.Sum256(reply.Body.Bytes()))
		}
		lines = append(lines, string(encode(t, recorded)))
	}
	must(t, os.WriteFile(file, []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o644))
}
