package pack_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

func editOf(path, line string) []byte {
	return fmt.Appendf(
		nil,
		"diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1 @@\n-old\n+%[2]s\n",
		path,
		line,
	)
}

// noise does not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// largeImages gives each side of each file as many bytes as a commit's archive may have.
type largeImages struct{}

func (largeImages) Content(string, bool, int64) ([]byte, bool, error) {
	return noise(8 << 20), true, nil
}

func (largeImages) Size(string, bool) (int64, bool, error) { return 0, false, nil }

func commitsNamed(messages ...string) model.Commits {
	list := model.Commits{Total: len(messages)}
	for i, message := range messages {
		list.Commits = append(list.Commits, model.RangeCommit{ID: fmt.Sprintf("%040x", i), Message: message})
	}
	return list
}

func TestACommitThatCannotBeKeptSaysWhy(t *testing.T) {
	t.Parallel()
	list := commitsNamed("long patch", "large contents", "unreadable", "small")
	open := func(_ context.Context, commit model.RangeCommit) (pack.Spec, func(), error) {
		spec := patchtest.Spec(editOf("a.png", "new"))
		switch commit.Message {
		case "long patch":
			spec = patchtest.Spec(editOf("a.txt", base64.StdEncoding.EncodeToString(noise(9<<20))))
		case "large contents":
			spec.Views[0].Contents = largeImages{}
		case "unreadable":
			return spec, nil, errors.New("its parent is missing")
		}
		return spec, func() {}, nil
	}
	extensions, err := pack.WriteCommits(t.Context(), driver.New(driver.Native()), list, open)
	if err != nil || len(extensions) != 4 {
		t.Fatalf("got %d extensions, %v", len(extensions), err)
	}
	for i, want := range []string{
		"unavailable this commit is past the limits", "ready  [This commit's whole files were too large",
		"unavailable its parent is missing", "ready  []",
	} {
		opened, err := archive.Open(bytes.NewReader(extensions[i].Data), int64(len(extensions[i].Data)))
		if err != nil {
			t.Fatal(err)
		}
		view := opened.Manifest.Views[0]
		if got := fmt.Sprint(view.State, " ", view.Reason, " ", opened.Manifest.Notes); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", list.Commits[i].Message, got, want)
		}
	}
}

func TestWhatAnArchiveClaimsOfItsCommitsIsChecked(t *testing.T) {
	t.Parallel()
	sound := patchtest.Pack(t, editOf("a.txt", "new"))
	flipped := bytes.Clone(sound)
	flipped[30] ^= 1
	nested := patchtest.Spec(nil)
	nested.Extensions = []archive.Extension{{Name: pack.CommitPrefix + "0", Data: sound}}
	for name, test := range map[string]struct {
		change func(*model.Commits)
		inner  []byte
		want   string
	}{
		"sound":              {inner: sound},
		"a flag as a parent": {func(l *model.Commits) { l.Commits[0].Parents = []string{"--all"} }, sound, "list"},
		"a wrong total":      {func(l *model.Commits) { l.Total = 1 }, sound, "list of commits is damaged"},
		"a damaged commit":   {inner: flipped, want: "commit 0000000: "},
		"commits in commits": {inner: patchtest.PackSpec(t, nested), want: "more than one change"},
	} {
		list := commitsNamed("one", "two")
		if test.change != nil {
			test.change(&list)
		}
		listed, _ := pack.ListCommits(list)
		spec := patchtest.Spec(nil)
		spec.Extensions = []archive.Extension{listed, {Name: pack.CommitPrefix + list.Commits[0].ID, Data: test.inner}}
		err := pack.VerifyCommits(
			t.Context(),
			driver.New(driver.Native()),
			patchtest.Source(patchtest.PackSpec(t, spec)),
		)
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
