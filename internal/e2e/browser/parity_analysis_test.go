package browser_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/enginetest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// analyseInWorker gives the overview as the worker gets it from the server, from a bare archive and from a
// patch, and the start of the section that it makes of the last two.
const analyseInWorker = `(async (url, size, patch) => {
	const { worker: script, module } = document.querySelector("script").dataset;
	const worker = new Worker(script);
	worker.postMessage({ module: { url: module } });
	async function call(operation, source) {
		worker.postMessage({ operation, fields: { view: "contribution" }, source });
		const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
		if (data.error) throw new Error(data.error);
		return JSON.parse(data.result);
	}
	const files = [await (await fetch(url)).blob(), Uint8Array.from(atob(patch), (letter) => letter.charCodeAt(0))];
	const results = [];
	for (const source of [{ kind: "range", url, size }, ...files.map((bytes) => ({ kind: "file", file: new File([bytes], "review") }))]) {
		await call("open", source);
		while ((await call("analysis.advance")).state !== "ready");
		results.push({ overview: await call("overview"), section: source.file ? await call("analyse.take") : null });
	}
	worker.terminate();
	return results;
})("/api/v1/reviews/%s/archive", %d, %s)`

func TestWazeroAndNativeGiveTheSameAnalysis(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patches := [][]byte{
		[]byte(patchtest.Codemod(9000, 3, 800)),
		patchtest.Random(1),
		patchtest.Random(2),
		patchtest.Random(3),
	}
	s := servertest.Serve(t, patchtest.Pack(t, []byte(patchtest.Codemod(1))))
	openReview(tab, s, "")
	native, wazero := driver.New(driver.Native()), enginetest.Wazero()

	for i, patch := range patches {
		archive := patchtest.Pack(t, patch)
		bare := patchtest.Source(archive)
		want, err := native.Open(bare).Analyse(t.Context(), "", driver.Watch{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := wazero.Open(
			bare,
		).Analyse(
			t.Context(),
			"",
			driver.Watch{},
		); err != nil ||
			!bytes.Equal(got, want) {
			t.Fatalf("patch %d: wazero gave another section (error %v)", i, err)
		}
		tail, err := pack.AnalysisTail(t.Context(), native, bare, nil)
		if err != nil {
			t.Fatal(err)
		}
		overview, err := native.Open(patchtest.Source(slices.Concat(archive, tail))).Overview(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(patch)
		results := browsertest.Eval[[]struct {
			Overview driver.Overview
			Section  []byte
		}](tab, fmt.Sprintf(analyseInWorker, s.Keep(archive), len(archive), encoded))
		for way, name := range []string{"the server", "an archive", "a patch"} {
			if got := results[way]; !reflect.DeepEqual(got.Overview, overview) ||
				way > 0 && !bytes.Equal(got.Section, want) {
				t.Errorf(
					"patch %d, from %s: Chromium gave %+v in %d bytes, want %+v in %d",
					i,
					name,
					got.Overview,
					len(got.Section),
					overview,
					len(want),
				)
			}
		}
	}
}
