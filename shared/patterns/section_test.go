package patterns_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/patterns"
)

func readEverything(ctx context.Context, review *driver.Review) error {
	_, overview := review.Overview(ctx, "")
	_, listed := review.Patterns(ctx, "", 0, 0)
	_, places := review.Places(ctx, "", 0, 0, 0)
	_, near := review.Near(ctx, "", 0, 0, 0)
	_, unique := review.Unique(ctx, "", 0, 0)
	_, left := review.UniqueLeft(ctx, "", 0, 0)
	_, moves := review.Moves(ctx, "", 0, 0)
	_, hints := review.Hints(ctx, "", 0, 0)
	_, folders := review.Folders(ctx, "", 0, 0, 0)
	_, remaining := review.Remaining(ctx, "", 0, 0)
	_, marks := review.Marks(ctx, driver.Position{}, 10)
	_, uses := review.Uses(ctx, "", 0, 0, 0)
	_, findings := review.Findings(ctx, "", 0, 0)
	_, toRead := review.ToRead(ctx, "", 0, 0)
	return errors.Join(
		uses,
		findings,
		toRead,
		overview,
		listed,
		places,
		near,
		unique,
		left,
		moves,
		hints,
		folders,
		remaining,
		marks,
	)
}

func flipped(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 0x41
	return data
}

func TestDamageIsNamedAndTheDiffStillReads(t *testing.T) {
	sound, bare := analysed(t, mixed())
	wantNamed := func(damaged []byte, where string, at int) {
		review := native.Open(patchtest.Source(damaged))
		var refusal *driver.Error
		if err := readEverything(
			t.Context(),
			review,
		); !errors.As(err, &refusal) || refusal.Code != "corrupt" ||
			!strings.Contains(refusal.Message, "analysis is damaged") {
			t.Fatalf("byte %d of %s: got %v", at, where, err)
		}
		must(review.Page(t.Context(), driver.Position{}))
	}
	const wrapperSize = 8
	for at := range int(binary.LittleEndian.Uint32(sound[bare+4:])) {
		damaged := flipped(sound, bare+wrapperSize+at)
		wantNamed(damaged, "the frame", at)
		if must(archive.Open(bytes.NewReader(damaged), int64(len(damaged)))).CheckLayout() == nil {
			t.Fatalf("byte %d of the frame passes the check", at)
		}
	}
	unanalysed := must(archive.Open(bytes.NewReader(sound), int64(bare)))
	analysis := must(native.Open(patchtest.Source(sound)).Analyse(t.Context(), "", driver.Watch{}))
	for at := 0; at < len(analysis); at += 7 {
		wantNamed(
			slices.Concat(sound[:bare], must(unanalysed.AnalysisTail(map[int][]byte{0: flipped(analysis, at)}))),
			"the analysis",
			at,
		)
	}
	var refusal *driver.Error
	if err := readEverything(
		t.Context(),
		native.Open(patchtest.Source(sound[:bare])),
	); !errors.As(err, &refusal) ||
		refusal.Code != "not_found" {
		t.Errorf("without an analysis: got %v", err)
	}
}

type readerFunc func([]byte, int64) (int, error)

func (f readerFunc) ReadAt(data []byte, offset int64) (int, error) { return f(data, offset) }

func TestFailedReadsDoNotChangeTheResult(t *testing.T) {
	patterns.UseSmallBatches(t)
	packed := patchtest.Pack(t, slices.Concat(patchtest.Random(3), mixed(), []byte(patchtest.Codemod(9000, 5))))
	want := must(native.Open(patchtest.Source(packed)).Analyse(t.Context(), "", driver.Watch{}))

	errMissing, asked, failing := errors.New("missing"), map[int64]bool{}, false
	opened := must(archive.Open(readerFunc(func(data []byte, offset int64) (int, error) {
		if failing && !asked[offset] {
			asked[offset] = true
			return 0, errMissing
		}
		return bytes.NewReader(packed).ReadAt(data, offset)
	}), int64(len(packed))))
	patch := must(opened.Patch(""))
	var analyser patterns.Analyser
	for failing = true; analyser.Result() == nil; {
		if err := analyser.Step(opened, "", patch); err != nil && !errors.Is(err, errMissing) {
			t.Fatal(err)
		}
	}
	if got := must(io.ReadAll(analyser.Result())); !bytes.Equal(got, want) || len(asked) < 10 {
		t.Errorf(
			"after %d failed reads the result has %d bytes, and equals the usual: %t",
			len(asked),
			len(got),
			bytes.Equal(got, want),
		)
	}
}

func TestAScreenReadsAFewBlocks(t *testing.T) {
	packed := patchtest.Pack(t, []byte(patchtest.Codemod(40_000)))
	section := must(native.Open(patchtest.Source(packed)).Analyse(t.Context(), "", driver.Watch{}))
	patch := must(must(archive.Open(bytes.NewReader(packed), int64(len(packed)))).Patch(""))
	read := 0
	reader := must(patterns.Open(io.NewSectionReader(readerFunc(func(data []byte, offset int64) (int, error) {
		read += len(data)
		return bytes.NewReader(section).ReadAt(data, offset)
	}), 0, int64(len(section))), patch))
	file := must(patch.File(31_000))
	must(reader.AppendPatterns(must(reader.AppendOverview(nil)), patterns.Page{}))
	must(reader.AppendMarks(nil, &file, 0, 100))
	if read > 16<<10 || len(section) < 256<<10 {
		t.Errorf("read %d of %d bytes", read, len(section))
	}
}

func TestTheAnalysisIsStoredCompressed(t *testing.T) {
	sound, bare := analysed(t, []byte(patchtest.Codemod(40_000)))
	want := must(native.Open(patchtest.Source(sound)).Analyse(t.Context(), "", driver.Watch{}))
	got := must(io.ReadAll(must(must(archive.Open(bytes.NewReader(sound), int64(len(sound)))).Analysis(""))))
	if stored := len(sound) - bare; !bytes.Equal(got, want) || len(want) < 2*diff.FrameSize || stored > len(want)/2 {
		t.Errorf("%d bytes are stored in %d, and read back whole: %t", len(want), stored, bytes.Equal(got, want))
	}
}

func TestAnotherReleasesAnalysisReadsButGoesUnchecked(t *testing.T) {
	sound, _ := analysed(t, mixed())
	opened := must(archive.Open(bytes.NewReader(sound), int64(len(sound))))
	other := must(io.ReadAll(must(patterns.WithOtherRules(must(opened.Analysis(""))))))
	source := patchtest.Source(slices.Concat(sound, must(opened.AnalysisTail(map[int][]byte{0: other}))))
	if err := readEverything(t.Context(), native.Open(source)); err != nil {
		t.Error(err)
	}
	if unchecked := must(pack.CheckAnalysis(t.Context(), native, source)); len(unchecked) != 1 {
		t.Errorf("got the unchecked views %q, want one", unchecked)
	}
	if unchecked := must(pack.CheckAnalysis(t.Context(), native, patchtest.Source(sound))); len(unchecked) != 0 {
		t.Errorf("this release's own goes unchecked in %q", unchecked)
	}
}

func TestCancellingEndsTheWork(t *testing.T) {
	review := native.Open(patchtest.Source(patchtest.Pack(t, []byte(patchtest.Codemod(9000)))))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := review.Analyse(
		ctx,
		"",
		driver.Watch{Progress: func(int64, int64) { cancel() }},
	); !errors.Is(
		err,
		context.Canceled,
	) {
		t.Errorf("got %v", err)
	}
}
