package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/quire-review/quire/bench/inputs"
	"github.com/quire-review/quire/internal/model"
)

// everydayCase is the real change that stands for those which people open all day.
const everydayCase = "js-undici"

func everydayRows(b *bench, t *table) {
	const lastFileRow = "Navigation to the last file on screen, against @pierre/diffs"
	tool, found := realChangesTool()
	if !found {
		t.compare(lastFileRow, lastFile, nil, nil, within(1))
		t.note("LEFT OUT: the everyday change. %s", needsRealChanges)
		return
	}
	repo := b.realChange(tool, everydayCase)
	patch := b.patchOfLastCommit(repo)
	b.output(b.quire, "pack", patch.File, "--engine", "wasm", "-o", b.path("compiled.quire")) // fills the compile cache
	browser := b.startBrowser()
	defer browser.close()

	atOnce := browser.inTab(quireViewer, func(t *tab) figures {
		server := b.viewLastCommit(repo, b.emptyFolder())
		defer server.stop()
		return t.goToLastFile(server.URL, patch)
	})
	visits := afterWarming(b.briefRuns(), atOnce, b.visitPeer(browser, pierre, patch))
	t.compare(lastFileRow, lastFile, visits[0], visits[1], within(1))
	t.compare("Navigation to first rows, against @pierre/diffs", firstRows, visits[0], visits[1], noTarget)

	data := b.emptyFolder()
	later := func() figures { return b.firstPageAfterStart(repo, data) }
	first := func() figures {
		// Go finds the user's cache by the first of these on Linux, the second on macOS and the third on Windows.
		home := b.emptyFolder()
		return b.firstPageAfterStart(repo, b.emptyFolder(), "XDG_CACHE_HOME="+home, "HOME="+home, "LocalAppData="+home)
	}
	starts := afterWarming(b.runs, first, later)
	t.compare("The very first start to its first page, against a later one", elapsed, starts[0], starts[1], within(2))
}

func (b *bench) emptyFolder() string { return must(os.MkdirTemp(b.scratch, "empty-")) }

// patchOfLastCommit is what a peer gets of a change.
func (b *bench) patchOfLastCommit(repo string) inputs.Patch {
	patch := inputs.Patch{File: b.path(filepath.Base(repo) + ".patch")}
	check(os.WriteFile(patch.File, b.gitDiff(repo), 0o600))
	paths := strings.Split(strings.TrimSpace(string(b.gitDiff(repo, "--name-only"))), "\n")
	patch.LastPath = paths[len(paths)-1]
	return patch
}

func (b *bench) viewLastCommit(repo, data string, variables ...string) *viewServer {
	return b.startIn(repo, variables, b.quire, "view", "HEAD", "--data", data, "--no-open", "--json")
}

func (b *bench) firstPageAfterStart(repo, data string, variables ...string) figures {
	var server *viewServer
	got := timed(func() {
		server = b.viewLastCommit(repo, data, variables...)
		readingPage(server, model.ReviewPath(server.Review), "data-kind")()
	})()
	server.stop()
	return got
}
