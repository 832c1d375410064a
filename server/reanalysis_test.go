package server_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"
	"testing"

	"fmt"
	"os"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/internal/testkit/enginetest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/patterns"
)

// sectionByRules is an analysis that has nothing but the number of its rules.
func sectionByRules(rules byte) []byte {
	summary := []byte{rules}
	part := binary.AppendUvarint([]byte("\x04SUMM\x01"), uint64(crc32.ChecksumIEEE(summary)))
	list := append([]byte{1, byte(len(part))}, part...)
	prefix := binary.LittleEndian.AppendUint32(nil, uint32(len(list)))
	prefix = binary.LittleEndian.AppendUint32(prefix, crc32.ChecksumIEEE(list))
	return slices.Concat(prefix, list, summary)
}

// publishByRules leaves a review as another release would have, and returns its address and the ETag of its analysis.
func publishByRules(t *testing.T, s *servertest.Site, rules byte) (at, etag string) {
	packed := patchtest.Pack(t, []byte(patchtest.Codemod(9, 4)))
	review, err := s.Store.Review(t.Context(), model.Owner, s.Publish(model.Publication{Room: "shop"}, packed))
	s.Must(err)
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	s.Must(err)
	tail, err := opened.AnalysisTail(map[int][]byte{0: sectionByRules(rules)})
	s.Must(err)
	draft, err := blob.NewDraft(t.TempDir())
	s.Must(err)
	defer draft.Discard()
	_, err = draft.Write(tail)
	s.Must(err)
	hold, err := s.Store.Lease(t.Context(), draft.Key())
	s.Must(err)
	s.Must(s.Hub.Blobs.Put(t.Context(), draft))
	s.Must(
		s.Store.KeepAnalysis(t.Context(), review.Blob, "", store.Analysis{Blob: draft.Key(), Size: draft.Size()}, hold),
	)
	return "/api/v1/reviews/" + review.ID, `"` + draft.Key() + `"`
}

func TestTwoServersReplaceAnOutdatedAnalysisOnce(t *testing.T) {
	t.Parallel()
	var started, asking sync.WaitGroup
	started.Add(3) // both servers, and this test
	together := func(context.Context) error { started.Done(); started.Wait(); return nil }
	config := hub.Config{Driver: driver.New(gated{driver.Native(), together})}
	first := servertest.Start(t, servertest.Options{Hub: config})
	second := servertest.Start(t, servertest.Options{Hub: config, Dir: first.Dir})
	at, etag := publishByRules(t, first, patterns.Rules-1)

	expect(t, first.Do("GET", at+"/analysis", "", "If-None-Match", etag), "202")
	expect(t, second.Do("GET", at+"/analysis", ""), "202")
	started.Done()
	for _, s := range []*servertest.Site{first, second} {
		asking.Go(func() { expect(t, s.Do("GET", at+"/patterns", ""), "200") })
	}
	asking.Wait()

	if got := servertest.JSON[report.Page](first, 200, "GET", at+"/patterns", ""); !got.Totals.Current {
		t.Errorf("got %+v", got.Totals)
	}
	expect(t, first.Do("GET", at+"/analysis", "", "If-None-Match", etag), "200")
	if n := analysedEvents(first); n != 2 {
		t.Errorf("got %d events, want one for each of the rules", n)
	}
	if removed, err := first.Hub.Collect(t.Context()); removed != 1 || err != nil {
		t.Errorf("the collector removed %d blobs, want the outdated one: %v", removed, err)
	}
}

func TestAnAnalysisByLaterRulesStands(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	at, etag := publishByRules(t, s, patterns.Rules+1)
	expect(t, s.Do("GET", at+"/analysis", "", "If-None-Match", etag), "304")
}

// The fixture of this release's rules was packed from git, so it has the contents that syntax trees need.
func TestWazeroAndNativeGiveTheSameAnalysisWithTrees(t *testing.T) {
	t.Parallel()
	packed, err := os.ReadFile(
		fmt.Sprintf("../internal/compatibility/testdata/format-1/rules-%d.quire", patterns.Rules),
	)
	if err != nil {
		t.Fatal(err)
	}
	native, source := driver.New(driver.Native()), patchtest.Source(packed)
	want, err := pack.AnalysisTail(t.Context(), native, source, nil)
	if err != nil {
		t.Fatal(err)
	}
	got, err := pack.AnalysisTail(t.Context(), enginetest.Wazero(), source, nil)
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("wazero gave another analysis (error %v)", err)
	}
	findings, err := native.Open(patchtest.Source(slices.Concat(packed, got))).Findings(t.Context(), "", 0, 100)
	byTree := func(f driver.Finding) bool { return f.Code == "regrouped" }
	if !slices.ContainsFunc(findings.Items, byTree) {
		t.Errorf("got %+v and %v, want a finding that only a tree gives", findings.Items, err)
	}
}
