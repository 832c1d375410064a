package browser_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/enginetest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// askWorker runs calls in a new copy of the page's worker, and returns each result as the engine wrote it.
const askWorker = `(async (source, calls) => {
	const { worker: script, module } = document.querySelector("script").dataset;
	const worker = new Worker(script);
	worker.postMessage({ module: { url: module } });
	worker.postMessage({ operation: "open", source });
	await new Promise((resolve) => (worker.onmessage = resolve));
	const results = [];
	for (const call of calls) {
		worker.postMessage(call);
		const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
		results.push(data.result ?? data.error);
	}
	worker.terminate();
	return results;
})({ kind: "range", url: "/api/v1/reviews/%s/archive", size: %d }, %s)`

type workerCall struct {
	Operation string         `json:"operation"`
	Fields    map[string]any `json:"fields"`
}

func TestWazeroAndNativeGiveTheSameBytes(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patches := maps.Clone(patchtest.Fixtures(t))
	for seed := range uint64(8) {
		patches[fmt.Sprint("random-", seed)] = patchtest.Random(seed)
	}
	first, _ := patchtest.Numbered(patchtest.Shape{Lines: 1})
	s := servertest.Serve(t, patchtest.Pack(t, first))
	reviews, names := map[string]driver.Source{}, map[string]string{}
	for name, patch := range patches {
		archive := patchtest.Pack(t, patch)
		id := s.Keep(archive)
		reviews[id], names[id] = patchtest.Source(archive), name
	}
	openReview(tab, s, "")

	native, wazero := driver.New(driver.Native()), enginetest.Wazero()
	for id, name := range names {
		source := reviews[id]
		places := everyPage(t, native.Open(source))
		results := browsertest.Eval[[]string](tab, fmt.Sprintf(askWorker, id, source.Size, callsFor(t, places)))
		for i, place := range places {
			want := readAt(t, native.Open(source), place)
			if got := readAt(t, wazero.Open(source), place); got != want {
				t.Fatalf("%s at %+v: wazero gave\n%.500q\nwant\n%.500q", name, place, got, want)
			}
			rows := decode[struct{ Heading, HTML string }](t, results[2*i+1])
			if got := (reading{results[2*i], rows.Heading, rows.HTML}); got != want {
				t.Fatalf("%s at %+v: Chromium gave\n%.500q\nwant\n%.500q", name, place, got, want)
			}
		}
	}
}

type reading struct{ page, heading, html string }

func readAt(t *testing.T, review *driver.Review, place driver.Position) reading {
	t.Helper()
	page, err := review.Page(t.Context(), place)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := review.Rows(t.Context(), place, rowLimit(place), "/link")
	if err != nil {
		t.Fatal(err)
	}
	return reading{string(page), rows.Heading, rows.HTML}
}

func rowLimit(place driver.Position) int {
	if place.SingleLine {
		return 1
	}
	return 500
}

func callsFor(t *testing.T, places []driver.Position) []byte {
	t.Helper()
	calls := []workerCall{}
	for _, place := range places {
		page := map[string]any{"file": place.File, "offset": place.Offset, "text_offset": place.TextOffset}
		rows := maps.Clone(page)
		rows["limit"], rows["link"] = rowLimit(place), "/link"
		if place.SingleLine {
			page["single_line"] = 1
		}
		calls = append(calls, workerCall{"page", page}, workerCall{"rows", rows})
	}
	encoded, err := json.Marshal(calls)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// everyPage lists each page of each file, and each later part of each long line.
func everyPage(t *testing.T, review *driver.Review) (places []driver.Position) {
	t.Helper()
	description, err := review.Describe(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for file := range description.Views[0].Totals.Files {
		places = append(places, driver.Position{File: file})
	}
	for i := 0; i < len(places); i++ {
		at := places[i]
		body, err := review.Page(t.Context(), at)
		if err != nil {
			t.Fatal(err)
		}
		page := decode[struct {
			Lines      []struct{ NextTextOffset *int64 }
			NextOffset *int64
		}](t, string(body))
		for row, line := range page.Lines {
			if line.NextTextOffset != nil {
				places = append(
					places,
					driver.Position{
						File:       at.File,
						Offset:     at.Offset + int64(row),
						TextOffset: *line.NextTextOffset,
						SingleLine: true,
					},
				)
			}
		}
		if page.NextOffset != nil && !at.SingleLine {
			places = append(places, driver.Position{File: at.File, Offset: *page.NextOffset})
		}
	}
	return places
}
