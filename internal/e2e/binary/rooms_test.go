package binary_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

type pushed struct{ Status, ID, URL, Open string }

func (s shell) serve(args ...string) viewer {
	s.t.Helper()
	return s.view(s.command(append([]string{"serve", "--addr", "127.0.0.1:0", "--json", "--no-open"}, args...)...))
}

func (s shell) push(args ...string) pushed {
	s.t.Helper()
	return decode[pushed](s.t, s.quire(append([]string{"push", "--json"}, args...)...))
}

// listed returns the ids that quire list gives, with spaces between.
func (s shell) listed(args ...string) string {
	s.t.Helper()
	var ids []string
	for _, review := range decode[model.Reviews](s.t, s.quire(append([]string{"list", "--json"}, args...)...)).Reviews {
		ids = append(ids, review.ID)
	}
	return strings.Join(ids, " ")
}

func TestPushWithoutAServer(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	first, second := s.push("HEAD", "--room", "team/shop"), s.push("HEAD", "--room", "team/shop")
	equal(
		t,
		"result",
		first.Status+" "+first.URL+" "+first.Open,
		"published http://127.0.0.1:7400/reviews/"+first.ID+" quire open "+first.ID,
	)
	equal(t, "a push after a success is a new turn", s.listed(), second.ID+" "+first.ID)
	equal(t, "limit", s.listed("--limit", "1"), second.ID)

	keyed := s.push("HEAD", "--room", "other", "--key", "k")
	equal(t, "repeat", s.push("HEAD", "--room", "other", "--key", "k").ID, keyed.ID)
	s.Write("a.txt", "changed\n")
	s.refuse(1, "other content", "push", "--room", "other", "--key", "k")

	_, page := s.get(s.view(s.command("open", first.ID, "--addr", "0", "--json", "--no-open")).URL, "")
	contains(t, page, `data-path="a.txt"`)
}

func TestCommandsFindTheRunningServer(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	server := s.serve()
	equal(t, "link", server.URL, server.Origin+"/?key="+server.Key)
	equal(t, "quire link", s.quire("link"), server.URL+"\n")
	turn := s.push("HEAD", "--room", "shop")
	equal(t, "result", turn.URL+turn.Open, server.Origin+"/reviews/"+turn.ID)
	equal(t, "quire open", s.quire("open", turn.ID, "--no-open"), turn.URL+"?key="+server.Key+"\n")
	_, page := s.get(turn.URL, server.Key)
	contains(t, page, `data-path="a.txt"`)
	s.refuse(1, "already runs", "serve", "--addr", strings.TrimPrefix(server.Origin, "http://"))

	server.kill()
	contains(t, s.push("HEAD", "--room", "shop").Open, "quire open")
}

func TestPublicURLAndLimits(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	server := s.serve("--public-url", "https://quire.test/", "--max-patch", "1KiB")
	equal(t, "quire link", s.quire("link"), "https://quire.test/?key="+server.Key+"\n")
	remote := s.with("QUIRE_URL="+server.Origin, "QUIRE_TOKEN="+server.Key)
	contains(t, remote.push("HEAD", "--room", "shop").URL, "https://quire.test/reviews/")
	s.Write("long.patch", longPatch(1000))
	remote.refuse(1, "1 KiB", "push", "long.patch", "--room", "shop")
}

func TestPushCanLeaveOutAnArchivesContents(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	server := s.serve()
	s.quire("pack", "HEAD", "-o", "x.quire")
	_, stored := s.get(
		server.Origin+"/api/v1/reviews/"+s.push("x.quire", "--room", "r", "--no-contents").ID+"/archive",
		server.Key,
	)
	equal(t, "archive", stored, s.quire("pack", "HEAD", "--no-contents", "-o", "-"))
}

func TestTokens(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	server := s.serve()
	token := decode[model.Token](
		t,
		s.quire(
			"token",
			"create",
			"--room",
			"shop",
			"--role",
			"publish",
			"--agent",
			"ci",
			"--name",
			"Builds",
			"--expires",
			"30d",
			"--json",
		),
	)
	equal(t, "guest link", token.URL, server.Origin+"/r/shop?key="+token.Secret)
	remote := s.with("QUIRE_URL="+server.Origin, "QUIRE_TOKEN="+token.Secret, "QUIRE_DATA="+t.TempDir())
	turn := remote.push("HEAD")
	equal(t, "the token's room and agent", s.listed("--room", "shop", "--agent", "ci"), turn.ID)
	remote.refuse(1, `"shop" only`, "push", "HEAD", "--room", "other")
	contains(t, s.quire("token", "list"), token.ID, "Builds", "valid until")

	s.quire("token", "revoke", token.ID)
	contains(t, s.quire("token", "list"), "revoked")
	remote.refuse(1, "QUIRE_TOKEN", "list")
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	server := s.serve()
	turn := s.push("HEAD", "--room", "shop", "--key", "k")
	s.quire("room", "archive", "shop")
	contains(t, s.quire("room", "list"), "shop", "archived")
	s.refuse(1, "archived", "push", "HEAD", "--room", "shop")
	s.quire("room", "unarchive", "shop")

	s.refuse(2, "--yes", "purge", turn.ID)
	s.refuse(2, "--yes", "delete", turn.ID)
	contains(t, s.quire("list"), turn.ID, " new ")
	s.quire("purge", turn.ID, "--yes")
	contains(t, s.quire("list"), turn.ID, "purged")
	s.quire("delete", turn.ID, "--yes")
	if status, _ := s.get(turn.URL, server.Key); status != http.StatusGone {
		t.Errorf("a deleted review: got status %d", status)
	}
	s.refuse(1, "deleted", "push", "HEAD", "--room", "shop", "--key", "k")
	equal(t, "reviews", s.listed(), "")
	equal(t, "gc", s.quire("gc"), "Removed 0 unused files.\n")
}

func TestDigestKeepsTextAsText(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	contains(t, s.quire("digest"), "No turns")
	turn := s.push("HEAD", "--room", "shop", "--agent", "*bot*", "--summary", "<b> ![x](y) \x1b[2J\n# more")
	contains(
		t,
		s.quire("digest", "--room", "shop", "--period", "week"),
		"# The last week in shop\n",
		`## \*bot\*`,
		"1 turn: 1 file, +2 -0",
		"("+turn.URL+`) \<b\> !\[x\](y) \\x1b\[2J …`,
	)
	equal(t, "agent", decode[model.Digest](t, s.quire("digest", "--json")).Agents[0].Agent, "*bot*")
}

func TestComposites(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	composite := func(args ...string) string {
		return s.quire(append([]string{"composite", "--room", "shop"}, args...)...)
	}
	turn := s.push("HEAD", "--room", "shop", "--agent", "claude")
	s.push("HEAD", "--room", "web", "--agent", "codex")
	composite("create", "pay/50% off?", "--purpose", "One click")
	composite("add", "pay/50% off?", "back end", "--agent", "claude")
	composite("update", "pay/50% off?", "--name", "pay")
	composite("add", "pay", "site", "--agent", "codex", "--member-room", "web")
	composite("update", "pay", "back end", "--purpose", "Charges cards")
	contains(t, composite("list"), "pay: One click", "back end", "Charges cards", "codex", "1 file, +2 -0")
	if left := decode[model.Composite](
		t,
		composite("remove", "pay", "site", "--json"),
	).Members; len(left) != 1 ||
		left[0].Name != "back end" {
		t.Errorf("after a removal: got %+v", left)
	}
	s.refuse(2, "--yes", "composite", "dissolve", "pay", "--room", "shop")
	composite("dissolve", "pay", "--yes")
	equal(t, "composites", composite("list", "--json"), `{"composites":[]}`+"\n")
	equal(t, "turns", s.listed("--room", "shop"), turn.ID)
}

func TestServeDoesNotPrintAKeyThatItWasGiven(t *testing.T) {
	t.Parallel()
	const key = "a-key-from-the-operator"
	s := newShell(t).with("QUIRE_KEY=" + key)
	stdout, _ := s.started(s.command("serve", "--addr", "127.0.0.1:0", "--no-open"))
	if link, _ := stdout.ReadString(
		'\n',
	); !strings.HasPrefix(link, "http://127.0.0.1:") ||
		strings.Contains(link, key) {
		t.Errorf("got %q, want a link without the key", link)
	}
}

func TestLinksHaveTheKeyOfTheServer(t *testing.T) {
	t.Parallel()
	const key = "a-key-from-the-operator"
	s := newShell(t)
	s.Write("owner.key", key+"\n")
	server := s.serve("--key-file", "owner.key")
	link := server.Origin + "/?key=" + key + "\n"
	equal(t, "link", s.quire("link"), link)
	equal(t, "link of open", s.quire("open", "--no-open"), link)
	contains(t, s.quire("backup", "-o", "-"), key)
	server.kill()
	equal(t, "key of the server that open starts", s.view(s.command("open", "--no-open", "--json")).Key, key)

	s = newShell(t)
	given := s.with("QUIRE_KEY=" + key)
	given.serve()
	contains(t, given.quire("link"), key)
	s.refuse(1, "another key", "link")
	s.refuse(1, "another key", "open", "--no-open")
	contains(t, s.finish(s.command("backup", "-o", "b.tar")).stderr, "another owner's key")
}

func TestTheFoldersKeyMayBeSavedWithAByteOrderMark(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("data/key", "\uFEFFa-key-from-notepad\r\n")
	contains(t, s.quire("link", "--data", "data"), "?key=a-key-from-notepad\n")
}
