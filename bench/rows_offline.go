package main

import (
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/bench/inputs"
)

var nearArchive = target{"at most 1.4× plus 6 MiB", func(archive float64) float64 { return 1.4*archive + 6*mib }}

func offlineRows(b *bench, t *table) {
	viewerFile := b.path("viewer.html")
	b.output(b.quire, "export", "--format", "viewer", "-o", viewerFile)
	browser := b.startBrowser()
	defer browser.close()
	b.pickedRows(t, browser, viewerFile)

	review := b.storedReview(usualMiB)
	exportFile := b.path("export.html")
	b.output(b.quire, "export", review.archive, "--format", "html", "-o", exportFile)
	const export, patch, against = "HTML export of 128 MiB: ", "Picked 128 MiB patch: ", ", against @pierre/diffs"
	t.add(export+"size, against the archive", asSize, fileSize(exportFile), fileSize(review.archive), nearArchive)
	peer := b.pierreOnUsual(browser)
	visits := alternate(b.runs,
		browser.visitExport(exportFile, review.Patch), browser.visitPicked(viewerFile, review.File, review.Patch))
	exported, picked := visits[0], visits[1]
	t.compare(export+"last file on screen"+against, lastFile, exported, peer, faster(4))
	t.compare(patch+"first rows"+against, firstRows, picked, peer, noTarget)
	t.compare(patch+"last file on screen"+against, lastFile, picked, peer, faster(5))
	t.compare(patch+"heap plus wasm memory"+against, pageMemory, picked, peer, noTarget)
}

func (b *bench) pickedRows(t *table, br *browser, viewerFile string) {
	small, usual := b.storedReview(1), b.storedReview(usualMiB)
	visits := alternate(b.runs,
		br.visitPicked(viewerFile, small.archive, small.Patch), br.visitPicked(viewerFile, usual.archive, usual.Patch))
	t.compare("Picked archive, first rows: 128 against 1 MiB", firstRows, visits[1], visits[0], within(1.5))
	t.compare("Picked archive, heap plus wasm memory: 128 against 1 MiB",
		pageMemory, visits[1], visits[0], underMiB(64))
}

// visitExport is a trial from the navigation to an HTML export to its last file on screen.
func (br *browser) visitExport(exportFile string, patch inputs.Patch) trial {
	return br.inTab(quireViewer, func(t *tab) figures { return t.goToLastFile(fileURL(exportFile), patch) })
}

// visitPicked is a trial from picking a file in the open viewer to its first rows, then to its last file.
func (br *browser) visitPicked(viewerFile, file string, patch inputs.Patch) trial {
	return br.inTab(quireViewer, func(t *tab) figures {
		t.navigate(fileURL(viewerFile))
		t.await("probe.engineReady")
		start := time.Now()
		t.pick(file)
		got := figures{firstRows: t.await("probe.firstRows.then(async (at) => at - await probe.picked)")}
		t.await("probe.indexed()")
		t.pressEnd(patch.LastPath)
		got[lastFile] = millisecondsSince(start)
		got[pageMemory] = t.memory()
		return got
	})
}

// pick does without the DOM domain's queries, which stopInspecting has turned off.
func (t *tab) pick(file string) {
	input := objectOf(t.ctx, `document.querySelector('input[type="file"]')`)
	choice := dom.SetFileInputFilesParams{Files: []string{must(filepath.Abs(file))}, ObjectID: input}
	if _, err := chromedp.Call(t.ctx, dom.SetFileInputFiles, choice); err != nil {
		failf("picking %s: %w", file, err)
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
