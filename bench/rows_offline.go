package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/bench/inputs"
)

var nearArchive = target{"at most 1.4× plus 6 MiB", func(archive float64) float64 { return 1.4*archive + 6*mib }}

func offlineRows(b *bench, t *table) error {
	viewerFile := filepath.Join(b.scratch, "viewer.html")
	if _, err := b.output(b.quire, "export", "--format", "viewer", "-o", viewerFile); err != nil {
		return err
	}
	browser, err := b.startBrowser()
	if err != nil {
		return err
	}
	defer browser.close()
	if err := pickedRows(b, t, browser, viewerFile); err != nil {
		return err
	}

	review, err := b.storedReview(comparedMiB)
	if err != nil {
		return err
	}
	exportFile := filepath.Join(b.scratch, "export.html")
	if _, err := b.output(b.quire, "export", review.archive, "--format", "html", "-o", exportFile); err != nil {
		return err
	}
	if err := exportSizeRow(t, exportFile, review.archive); err != nil {
		return err
	}
	peer, err := b.pierreOnCompared(browser)
	if err != nil {
		return err
	}
	visits, err := alternate(b.runs, browser.visitExport(exportFile, review.Patch), browser.visitPicked(viewerFile, review.File, review.Patch))
	if err != nil {
		return err
	}
	exported, picked := visits[0], visits[1]
	t.add("HTML export of 112 MiB: last file on screen, against @pierre/diffs", asTime, exported.get(lastFile), peer.get(lastFile), faster(3))
	t.add("Picked 112 MiB patch: first rows, against @pierre/diffs", asTime, picked.get(firstRows), peer.get(firstRows), noTarget)
	t.add("Picked 112 MiB patch: last file on screen, against @pierre/diffs", asTime, picked.get(lastFile), peer.get(lastFile), faster(5))
	t.add("Picked 112 MiB patch: heap plus wasm memory, against @pierre/diffs", asSize, picked.get(pageMemory), peer.get(pageMemory), noTarget)
	return nil
}

func pickedRows(b *bench, t *table, br *browser, viewerFile string) error {
	var trials []trial
	for _, size := range []int{1, usualMiB} {
		review, err := b.storedReview(size)
		if err != nil {
			return err
		}
		trials = append(trials, br.visitPicked(viewerFile, review.archive, review.Patch))
	}
	visits, err := alternate(b.runs, trials...)
	if err != nil {
		return err
	}
	small, usual := visits[0], visits[1]
	t.add("Picked archive, first rows: 128 against 1 MiB", asTime, usual.get(firstRows), small.get(firstRows), within(1.5))
	t.add("Picked archive, heap plus wasm memory: 128 against 1 MiB", asSize, usual.get(pageMemory), small.get(pageMemory), underMiB(64))
	return nil
}

func exportSizeRow(t *table, exportFile, archive string) error {
	exported, err := os.Stat(exportFile)
	if err != nil {
		return err
	}
	packed, err := os.Stat(archive)
	if err != nil {
		return err
	}
	t.add("HTML export of 112 MiB: size, against the archive", asSize, float64(exported.Size()), float64(packed.Size()), nearArchive)
	return nil
}

// visitExport is a trial from the navigation to an HTML export to its last file on screen.
func (br *browser) visitExport(exportFile string, patch inputs.Patch) trial {
	return br.inTab(quireViewer, func(t *tab) (figures, error) {
		start := time.Now()
		if _, err := t.openQuire(fileURL(exportFile)); err != nil {
			return nil, err
		}
		err := t.pressEnd(patch.LastPath)
		return figures{lastFile: millisecondsSince(start)}, err
	})
}

// visitPicked is a trial from picking a file in the open viewer to its first rows, then to its last file.
func (br *browser) visitPicked(viewerFile, file string, patch inputs.Patch) trial {
	return br.inTab(quireViewer, func(t *tab) (figures, error) {
		if err := t.navigate(fileURL(viewerFile)); err != nil {
			return nil, err
		}
		if _, err := t.await("probe.engineReady"); err != nil {
			return nil, err
		}
		start := time.Now()
		if err := t.pick(file); err != nil {
			return nil, err
		}
		shown, err := t.await("probe.firstRows.then(async (at) => at - await probe.picked)")
		if err != nil {
			return nil, err
		}
		if _, err := t.await("probe.indexed()"); err != nil {
			return nil, err
		}
		if err := t.pressEnd(patch.LastPath); err != nil {
			return nil, err
		}
		got := figures{firstRows: shown, lastFile: millisecondsSince(start)}
		got[pageMemory], err = t.memory()
		return got, err
	})
}

// pick does without the DOM domain's queries, which stopInspecting has turned off.
func (t *tab) pick(file string) error {
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	input, err := chromedp.Call(t.ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.querySelector('input[type="file"]')`})
	if err != nil {
		return err
	}
	if _, err := chromedp.Call(t.ctx, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{path}, ObjectID: input.Result.ObjectID}); err != nil {
		return fmt.Errorf("picking %s: %w", file, err)
	}
	return nil
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
