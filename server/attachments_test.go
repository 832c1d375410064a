package server_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"mime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

func TestAttachmentsAreServedInert(t *testing.T) {
	t.Parallel()
	const script = `<script>alert(1)</script>`
	owner := newDesk(t)
	for _, test := range []struct{ name, claimed, content, wantName, wantServed string }{
		{"page.html", "text/html", script, "page.html", "attachment application/octet-stream"},
		{"a.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg">` + script + `</svg>`, "a.svg", "attachment application/octet-stream"},
		{"fake.png", "image/png", script, "fake.png", "attachment application/octet-stream"},
		{"a.js", "text/javascript", "alert(1)", "a.js", "attachment application/octet-stream"},
		{"both.html", "text/html", "GIF89a" + script, "both.html", "inline image/gif"},
		{"../..\\\"ü\";\r\nX-Extra: <b>", "", "", "\"ü\";  X-Extra: <b>", "attachment application/octet-stream"},
	} {
		file := owner.upload(test.name, test.claimed, test.content)
		got := owner.Do("GET", file.URL, "")
		disposition, params, err := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
		owner.Must(err)
		if served := disposition + " " + got.Header.Get(
			"Content-Type",
		); served != test.wantServed || file.Image != (disposition == "inline") ||
			params["filename"] != test.wantName || file.Name != test.wantName || got.Body != test.content ||
			got.Header.Get("X-Content-Type-Options") != "nosniff" ||
			got.Header.Get("Content-Security-Policy") != "sandbox; default-src 'none'" {
			t.Errorf("%q is %+v, served as %v", test.name, file, got.Header)
		}
	}
	owner.write(script + " ![x](https://elsewhere.example/x.png)")
	if html := owner.threads()[0].Comments[0].HTML; strings.Contains(html, "<script") ||
		strings.Contains(html, "<img") ||
		!strings.Contains(html, "&lt;script") {
		t.Errorf("the comment is rendered as %s", html)
	}
}

func TestAttachmentLimits(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	post := func(files ...string) error {
		_, err := owner.client.AddComment(t.Context(), owner.review, model.NewComment{Attachments: files}, "")
		return err
	}
	refused := func(what string, err error, status int) {
		t.Helper()
		if client.StatusOf(err) != status {
			t.Errorf("%s: got %v, want the status %d", what, err, status)
		}
	}
	var small []string
	for range model.MaxAttachments + 1 {
		small = append(small, owner.upload("f", "", "x").ID)
	}
	full := owner.upload("full", "", strings.Repeat("x", model.MaxAttachmentBytes)).ID
	refused("eleven files", post(small...), 400)
	refused("a file twice", post(small[0], small[0]), 400)
	refused("a byte too many", post(full, small[0]), 413)
	refused("another's file", post(owner.as("comment", "").upload("f", "", "x").ID), 400)
	refused(
		"another room's file",
		post(owner.at(turn(owner.Site, "elsewhere", "ada", "")).upload("f", "", "x").ID),
		400,
	)
	owner.Must(errors.Join(post(small[1:]...), post(full)))
	refused("a file in use", post(full), 400)

	_, err := owner.client.Attach(
		t.Context(),
		owner.review,
		"f",
		"",
		io.NewSectionReader(bytes.NewReader(nil), 0, model.MaxAttachmentBytes+1),
	)
	refused("a length past the limit, with no byte to read", err, 413)
	review, err := owner.Store.Review(t.Context(), model.Owner, owner.review)
	owner.Must(err)
	endless := io.MultiReader(
		bytes.NewReader(make([]byte, model.MaxAttachmentBytes+1)),
		iotest.ErrReader(io.ErrUnexpectedEOF),
	)
	_, err = owner.Hub.Attach(t.Context(), model.Owner, review, model.Attachment{Name: "f"}, endless)
	if !model.HasCode(err, model.CodeTooLarge) {
		t.Errorf("a stream past the limit: got %v, want too_large", err)
	}

	half := model.InlineAttachment{
		Name:       "f",
		DataBase64: base64.StdEncoding.EncodeToString(make([]byte, model.MaxAttachmentBytes/2+1)),
	}
	for what, test := range map[string]struct {
		files  []model.InlineAttachment
		status int
	}{
		"inline, too large": {[]model.InlineAttachment{half, half}, 413}, "inline, too many": {make([]model.InlineAttachment, 11), 400},
		"not base64": {[]model.InlineAttachment{{Name: "f", DataBase64: "?"}}, 400}, "no name": {[]model.InlineAttachment{{Name: ".."}}, 400},
	} {
		_, err := owner.client.AgentComment(
			t.Context(),
			model.AgentComment{Review: owner.review, Body: "b", Attachments: test.files},
		)
		refused(what, err, test.status)
	}
	owner.lists(":draft | :draft")
}

func TestAttachmentsLastAsLongAsTheirComment(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	stored := func(want string) {
		t.Helper()
		var got []string
		for _, content := range []string{"unused", "replaced", "later", "deleted", "inline"} {
			blob, err := owner.Hub.Blobs.Open(t.Context(), model.Hash(content))
			if err == nil { // S3 tells only a reader that a blob is missing
				_, err = blob.ReadAt(make([]byte, 1), 0)
				owner.Must(blob.Close())
			}
			if !errors.Is(err, fs.ErrNotExist) {
				owner.Must(err)
				got = append(got, content)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("the stored files are %q, want %q", got, want)
		}
	}
	collect := func() {
		_, err := owner.client.Collect(t.Context())
		owner.Must(err)
	}
	owner.upload("f", "", "unused")
	edited := owner.write("a", owner.upload("f", "", "replaced").ID)
	deleted := owner.write("b", owner.upload("f", "", "deleted").ID)
	owner.answer(
		model.AgentComment{
			Attachments: []model.InlineAttachment{
				{Name: "f", DataBase64: base64.StdEncoding.EncodeToString([]byte("inline"))},
			},
		},
	)
	later := owner.at(turn(owner.Site, homeRoom, "ada", ""))
	_, err := later.client.EditComment(
		t.Context(),
		edited,
		model.CommentChange{Attachments: &[]string{later.upload("f", "", "later").ID}},
	)
	owner.Must(
		errors.Join(err, later.client.Delete(t.Context(), later.review), owner.client.Purge(t.Context(), owner.review)),
	)
	collect()
	stored("unused later deleted inline")

	owner.Must(owner.client.DeleteComment(t.Context(), deleted))
	stored("unused later inline")
	owner.Store.Now = func() time.Time { return time.Now().AddDate(0, 1, 0) }
	collect()
	stored("later inline")
	owner.send("")
	if file := owner.gets(forAda, "a")[0].Attachments[0]; owner.Do(
		"GET",
		strings.TrimPrefix(file.URL, owner.Origin),
		"",
	).Body != "later" {
		t.Errorf("the agent cannot read %+v", file)
	}
	owner.Must(owner.client.Delete(t.Context(), owner.review))
	stored("")
}
