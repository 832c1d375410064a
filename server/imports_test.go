package server_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unicode/utf16"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// A depot is a review, and a comments file about it.
type depot struct {
	*servertest.Site
	id, at string
	file   carry.File
}

func newDepot(t *testing.T) *depot {
	t.Helper()
	s := servertest.Start(t, servertest.Options{})
	d := &depot{Site: s, id: s.Publish(model.Publication{Room: "shop", Agent: "first"}, []byte(servertest.Patch))}
	d.at = "/api/v1/reviews/" + d.id
	views, err := carry.ViewsOf(t.Context(), d.Hub.Driver.Open(d.download("")))
	s.Must(err)
	d.file = carry.File{Version: 1, Review: carry.Subject{Views: views}}
	d.write("one", "", "naïve 🙂")
	return d
}

func (d *depot) download(query string) driver.Source {
	body := d.Do("GET", d.at+"/archive"+query, "").Body
	return driver.Source{Key: body, Size: int64(len(body)), Bytes: strings.NewReader(body)}
}

func (d *depot) write(id, replyTo, body string) {
	place := &model.Place{
		Location: model.Location{View: "contribution", Path: "a.txt", Side: "after", Line: 2, EndLine: 2},
	}
	d.file.Comments = append(d.file.Comments, carry.SavedComment{
		ID:      id,
		Author:  "Reader",
		ReplyTo: replyTo,
		Body:    body,
		Place:   place,
		Quote:   []model.QuotedLine{{Line: 2, Text: "two"}},
	})
}

func (d *depot) saved() string {
	text, err := json.MarshalIndent(d.file, "", " ")
	d.Must(err)
	return string(text)
}

func (d *depot) wantImport(saved string, imported, skipped int) {
	d.T.Helper()
	got := servertest.JSON[carry.Imported](d.Site, 200, "POST", "/api/v1/comments/import", saved)
	if got.Review != d.id || got.Imported != imported || got.Skipped != skipped {
		d.T.Errorf("got %+v, want %d imported and %d skipped", got, imported, skipped)
	}
}

func (d *depot) threads() []model.Thread {
	return servertest.JSON[model.Threads](d.Site, 200, "GET", d.at+"/comments", "").Threads
}

func (d *depot) wantThreads(want string) {
	d.T.Helper()
	var got [][]string
	for _, thread := range d.threads() {
		var bodies []string
		for _, c := range thread.Comments {
			bodies = append(bodies, c.Body)
		}
		got = append(got, bodies)
	}
	if fmt.Sprint(got) != want {
		d.T.Errorf("the threads are %v, want %s", got, want)
	}
}

func TestImportMergesOnce(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.write("two", "one", "reply")
	var imported atomic.Int64
	var running sync.WaitGroup
	for range 6 {
		running.Go(func() {
			imported.Add(
				int64(
					servertest.JSON[carry.Imported](d.Site, 200, "POST", d.at+"/comments/import", d.saved()).Imported,
				),
			)
		})
	}
	running.Wait()
	thread := d.threads()[0]
	if first := thread.Comments[0]; imported.Load() != 2 || first.State != model.CommentDraft ||
		first.Author.Name != "Reader (imported)" ||
		thread.Place.Line != 2 {
		t.Errorf("%d imported, as %+v", imported.Load(), thread)
	}
	waiting := servertest.JSON[model.Feedback](d.Site, 200, "GET", "/api/v1/feedback?queued=1&review="+d.id, "")
	if len(waiting.Comments) > 0 {
		t.Errorf("the agent got %+v", waiting)
	}

	d.Do("DELETE", "/api/v1/comments/"+thread.Comments[1].ID, "")
	d.write("three", "one", "later")
	d.file.Resolutions = []carry.Resolution{{ID: "done", Thread: "one", Resolved: true}}
	d.wantImport(d.saved(), 1, 2)
	d.wantThreads("[[naïve 🙂 later]]")
	if !d.threads()[0].Resolved {
		t.Error("the thread was not resolved")
	}
	d.Do("DELETE", "/api/v1/comments/"+thread.ID+"/resolved", "")
	d.wantImport(d.saved(), 0, 3)
	if d.threads()[0].Resolved {
		t.Error("the thread was resolved again")
	}
}

func TestImportTakesEditsAndOrphans(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	oldest := d.saved()
	d.wantImport(oldest, 1, 0)
	d.file.Comments[0].Body, d.file.Comments[0].Revision = "edited", 1
	d.wantImport(d.saved(), 1, 0)
	d.wantImport(oldest, 0, 1)
	d.wantThreads("[[edited]]")

	d.Do("POST", d.at+"/feedback", "")
	d.file.Comments[0].Body, d.file.Comments[0].Revision = "again", 2
	d.write("a", "gone", "orphan")
	d.wantImport(d.saved(), 2, 0)
	d.write("b", "gone", "sibling")
	d.wantImport(d.saved(), 1, 2)
	d.wantThreads("[[edited again] [orphan sibling]]")
}

func TestImportReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	wide := func(order binary.ByteOrder) func(string) string {
		return func(text string) string {
			data, _ := binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+text)))
			return string(data)
		}
	}
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE":     wide(binary.LittleEndian), "UTF-16BE": wide(binary.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			d := newDepot(t)
			d.wantImport(save(d.saved()), 1, 0)
			d.wantThreads("[[naïve 🙂]]")
		})
	}
}

func TestImportRefusesWhole(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.write("two", "", "second")
	good := d.saved()
	last := func(old, replacement string) string {
		at := strings.LastIndex(good, old)
		return good[:at] + replacement + good[at+len(old):]
	}
	for cause, saved := range map[string]string{
		"cut short":           good[:len(good)-30],
		"not a comments file": servertest.Patch,
		"newer Quire":         `{"quire_comments":2,"comments":7}`,
		"another change":      last(d.file.Review.Views[0].Digest, "0"),
		"that it quotes":      last(`"text": "two"`, `"text": "2"`),
		"line 9":              last(`"end_line": 2`, `"end_line": 9`),
		"occurs twice":        last(`"id": "two"`, `"id": "one"`),
		"comment 2":           last(`"second"`, `" "`),
	} {
		if got := d.Do(
			"POST",
			d.at+"/comments/import",
			saved,
		); got.Status/100 != 4 ||
			!strings.Contains(got.Body, cause) {
			t.Errorf("got %d %s, want a refusal with %q", got.Status, got.Body, cause)
		}
	}
	twin := d.Publish(model.Publication{Room: "other"}, []byte(servertest.Patch))
	if got := d.Do(
		"POST",
		"/api/v1/comments/import",
		good,
	); got.Status != http.StatusConflict ||
		!strings.Contains(got.Body, twin) {
		t.Errorf("with two such reviews: %d %s", got.Status, got.Body)
	}
	d.wantThreads("[]")

	d.Site = d.As(d.Token(model.TokenRequest{Room: "shop", Role: "comment"}))
	d.wantImport(good, 2, 0) // a guest knows of only one
}

func TestDownloadWithComments(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	plain := d.Do("GET", d.at+"/archive", "")
	upload := func(size int, head string) string {
		return servertest.JSON[model.Attachment](
			d.Site,
			201,
			"POST",
			d.at+"/attachments?name=n",
			head+strings.Repeat("\x00", size),
		).ID
	}
	small, large, other := upload(10, "GIF89a"), upload(carry.MaxImageBytes, "GIF89a"), upload(10, "text")
	d.Do(
		"POST",
		d.at+"/comments",
		fmt.Sprintf(`{"path":"a.txt","line":2,"body":"public","attachments":[%q,%q,%q]}`, large, small, other),
	)
	d.Do("POST", d.at+"/feedback", "")
	d.Do("POST", d.at+"/comments", `{"body":"the owner's draft"}`)
	owner := d.Site
	d.Site = d.As(d.Token(model.TokenRequest{Room: "shop", Role: "comment"}))
	d.Do("POST", d.at+"/comments", `{"body":"the guest's draft"}`)

	extended := d.download("?comments=1")
	reader := d.Hub.Driver.Open(extended)
	description, err := reader.Describe(t.Context())
	d.Must(err)
	section, err := reader.Extension(t.Context(), carry.SectionName)
	d.Must(err)
	carried := slices.DeleteFunc(description.Extensions, explain.QuotesContents)
	if got, want := fmt.Sprint(carried), "[attachment/"+small+" comments]"; got != want {
		t.Errorf("the extensions are %s, want %s", got, want)
	}
	for text, want := range map[string]bool{"public": true, large: true, "the guest's draft": true, "the owner's draft": false} {
		if bytes.Contains(section, []byte(text)) != want {
			t.Errorf("whether the download holds %q should be %v", text, want)
		}
	}
	after := d.Do("GET", d.at+"/archive", "")
	if !strings.HasPrefix(extended.Key, plain.Body) || after.Body != plain.Body ||
		after.Header.Get("ETag") != plain.Header.Get("ETag") {
		t.Error("the plain archive has changed")
	}

	d.Site = owner
	d.id = d.Publish(model.Publication{Room: "elsewhere"}, []byte(extended.Key))
	d.at = "/api/v1/reviews/" + d.id
	d.wantThreads("[]")
	if page := d.Do("GET", "/reviews/"+d.id, "").Body; !strings.Contains(page, "carries comments") {
		t.Error("the page of a pushed archive does not mention its comments")
	}
	again, err := carry.SectionOf(t.Context(), d.Hub.Driver.Open(d.download("?comments=1")))
	d.Must(err)
	if got, want := again.Threads[0].Comments[0].Author, (model.Author{Kind: "guest", Name: "Owner (from the archive)"}); got != want {
		t.Errorf("an inherited comment is by %+v, want %+v", got, want)
	}
}
