package server_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// shown requires a page with a status. It must hold each text, or lack it if that starts with "!".
func shown(s *servertest.Site, status int, path string, texts ...string) string {
	s.T.Helper()
	reply := s.Do(http.MethodGet, path, "")
	if reply.Status != status {
		s.T.Fatalf("%s: status %d, want %d: %s", path, reply.Status, status, reply.Body)
	}
	page := regexp.MustCompile(`(?s)<template id="[a-z-]+-template">.*?</template>`).ReplaceAllString(reply.Body, "")
	for _, text := range texts {
		if text, lacks := strings.CutPrefix(text, "!"); strings.Contains(page, text) == lacks {
			s.T.Errorf("%s: holds %q is %t", path, text, lacks)
		}
	}
	return page
}

// targetOf returns where the link or form whose words are label leads.
func targetOf(s *servertest.Site, page, label string) string {
	s.T.Helper()
	before, _, found := strings.Cut(page, ">"+label+"<")
	all := regexp.MustCompile(` (?:href|action)="([^"]*)"`).FindAllStringSubmatch(before, -1)
	if !found {
		s.T.Fatalf("the page has no %q: %s", label, page)
	}
	return html.UnescapeString(all[len(all)-1][1])
}

func submit(s *servertest.Site, page, label, body, wantLocation string) {
	s.T.Helper()
	reply := s.Do(http.MethodPost, targetOf(s, page, label), body, "Content-Type", "application/x-www-form-urlencoded")
	if location := reply.Header.Get("Location"); reply.Status != http.StatusSeeOther || location != wantLocation {
		s.T.Fatalf("%s: status %d to %q, want %q", label, reply.Status, location, wantLocation)
	}
}

func addComposite(s *servertest.Site, room, name string, members ...model.MemberChange) {
	s.T.Helper()
	s.Must(
		s.Store.CreateComposite(s.T.Context(), room, model.CompositeChange{Name: &name, Purpose: new("For " + name)}),
	)
	for _, member := range members {
		s.Must(s.Store.AddMember(s.T.Context(), model.Owner, room, name, member))
	}
}

func TestPagesKeepNamesAsText(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	shown(s, 200, "/", "Nothing has been published yet", "quire push --room")
	const markup = `"><img src=x>`
	for _, room := range []string{"a/b c/100%?x=1#y", "50%25", "é;,+", markup} {
		id := s.Publish(
			model.Publication{
				Room:       room,
				Agent:      markup,
				Repository: markup,
				Summary:    markup + "\n\n**bold** ![i](https://example.com/i)",
			},
			[]byte(servertest.Patch),
		)
		addComposite(s, room, markup, model.MemberChange{Name: new(markup), Purpose: new(markup), Agent: new(markup)})
		path := model.RoomPath(room)
		shown(s, 200, "/", "!<img", "<strong>bold</strong>", `href="`+html.EscapeString(path)+`"`)
		shown(s, 200, path+"?digest=week", "!<img", "1 turn")
		shown(s, 200, model.CompositePath(room, markup), "!<img", "1 unseen", id)
		shown(s, 200, model.ReviewPath(id), "!<img", "<strong>bold</strong>", `href="`+html.EscapeString(path)+`"`)
		activity := shown(s, 200, path, "!<img", id, "a.txt")
		shown(s, 200, targetOf(s, activity, "Open"), "!<img", `data-path="a.txt"`)
		shown(s, 200, targetOf(s, activity, "Delete…"), "!<img")
		submit(s, activity, "Mark seen", "seen=true", path)
	}
}

func TestPagesNameARepositoryUnlessItsRoomDoes(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	for repository, want := range map[string]string{"shop": "!<span>shop</span>", "cart": "<span>cart</span>"} {
		id := s.Publish(model.Publication{Room: "shop", Agent: "ada", Repository: repository}, []byte(servertest.Patch))
		shown(s, 200, model.RoomPath("shop"), want)
		shown(s, 200, model.ReviewPath(id), want)
	}
}

func TestPagesShowATokenOnlyItsRoomAndItsControls(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	own, secret := s.PublishTurn("open", "ada", "Visible"), s.PublishTurn("secret", "eve", "Secret")
	addComposite(
		s,
		"open",
		"both",
		model.MemberChange{Name: new("secret part"), Room: new("secret"), Agent: new("eve")},
	)
	shown(s, 200, model.CompositePath("open", "both"), "secret part", "/r/secret?")
	guest := s.As(s.Token(model.TokenRequest{Room: "open", Role: model.RoleRead}))
	for _, path := range []string{"/", "/r/open", "/r/open?digest=day", "/r/open?tab=workspace", model.CompositePath("open", "both"), model.ReviewPath(own)} {
		shown(guest, 200, path, "!ecret", "!"+secret, "!/delete", "!/purge", "!Archive this", "!quire push")
	}
	for path, unknown := range map[string]string{
		"/r/secret": "/r/none", model.ReviewPath(secret): "/reviews/none", "/r/open?tab=workspace&turn=" + secret: "/reviews/none",
	} {
		if shown(guest, 404, path) != shown(guest, 404, unknown) {
			t.Errorf("%s tells that it exists", path)
		}
	}
}

func TestPagesSayWhatEachStateMeans(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	for words, info := range map[string]archive.View{
		"could not be captured":    {State: archive.StateUnavailable, Reason: "git timed out"},
		"that git does not track":  {State: archive.StateNotGit, Reason: "no repository"},
		"cut this patch short":     {Truncated: true},
		"sent only the start of t": {PreviewOnly: true},
	} {
		id := s.Publish(model.Publication{Room: "r", Agent: "ada"}, patchtest.PackViews(t, pack.ViewSpec{Info: info}))
		for _, path := range []string{"/", "/r/r", "/r/r?tab=workspace", model.ReviewPath(id)} {
			shown(s, 200, path, words, info.Reason)
		}
	}
	upload, _, err := s.Hub.BeginUpload(t.Context(), model.Owner, model.UploadRequest{
		Publication: model.Publication{
			Room:           "r",
			Agent:          "bo",
			IdempotencyKey: "k",
		},
		SHA256: strings.Repeat("a", 64),
		Parts:  3,
	})
	s.Must(err)
	_, err = s.Hub.PutPart(t.Context(), upload, 0, strings.NewReader("part"))
	s.Must(err)
	shown(s, 200, "/r/r", "Still uploading: 1 of 3 parts")
	shown(s, 200, "/r/r?tab=workspace", "Still uploading: 1 of 3 parts")
}

func TestFormsMarkArchivePurgeAndDelete(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("r", "ada", "First")
	tab := "/r/r?tab=workspace&turn=" + id
	submit(s, shown(s, 200, model.ReviewPath(id)), "Mark seen", "seen=true", model.ReviewPath(id))
	shown(s, 200, "/", "You are up to date")
	submit(s, shown(s, 200, tab), "Mark unseen", "seen=false", tab)
	inbox := shown(s, 200, "/", "First")
	s.PublishTurn("r", "ada", "Second")
	submit(s, inbox, "Mark all seen", "", "/")
	shown(s, 200, "/", "!First", "Second")

	submit(s, shown(s, 200, "/r/r"), "Archive this room", "", "/r/r")
	shown(s, 200, "/", "!Second", "Archived (1)")
	submit(s, shown(s, 200, "/r/r", "This room is archived"), "Unarchive this room", "", "/r/r")

	confirm := shown(s, 200, targetOf(s, shown(s, 200, tab), "Purge contents…"), "cannot be undone")
	shown(s, 200, tab, "data-scroller")
	submit(s, confirm, "Purge contents", "", tab)
	shown(s, 410, tab, "only its card remains", "Second")
	purged := shown(s, 410, model.ReviewPath(id), "First", "only its card remains", "!Purge contents")
	submit(s, shown(s, 200, targetOf(s, purged, "Delete…")), "Delete review", "", "/r/r")
	shown(s, 410, model.ReviewPath(id), "was deleted", "!First")
	shown(s, 410, tab, "was deleted", "!First", "Second")
}

func TestListsPageAndGrowWhileTheyAreRead(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	var ids []string
	for range 22 {
		ids = append(ids, s.PublishTurn("r", "ada", "A turn"))
	}
	var refreshes []string
	for _, path := range []string{"/", "/r/r", "/r/r?tab=workspace"} {
		page := shown(s, 200, path, ids[21], ids[2], "!"+ids[1])
		shown(s, 200, targetOf(s, page, "Older"), ids[1], ids[0], "!"+ids[2], ">Newest<", "!>Older<")
		refreshes = append(
			refreshes,
			html.UnescapeString(regexp.MustCompile(`data-refresh="([^"]*)"`).FindStringSubmatch(page)[1]),
		)
	}
	added := s.PublishTurn("r", "ada", "One more")
	for _, path := range refreshes {
		shown(s, 200, path, added, ids[2], "!"+ids[1], "!data-scroller")
	}
}

func TestWorkspacePagerStaysOnItsTurn(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 900})
	s.Publish(model.Publication{Room: "r", Agent: "ada"}, patch)
	s.PublishTurn("r", "bo", "Another agent")
	next := targetOf(s, shown(s, 200, "/r/r?tab=workspace&agent=ada", "!Another agent"), "Next")
	s.PublishTurn("r", "ada", "Later")
	shown(s, 200, next, "#899", "Later", `aria-current="page">Workspace`)
}
