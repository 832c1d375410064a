package since

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

func TestObstacle(t *testing.T) {
	whole := archive.View{Name: archive.Workspace, State: archive.StateReady, BaseRevision: "a"}
	if got := Obstacle(whole, whole); got != "" {
		t.Errorf("two whole workspaces: got %q", got)
	}
	for _, c := range []struct {
		change func(*archive.View)
		want   string
	}{
		{func(v *archive.View) { v.Name = archive.Contribution }, "no view of its whole workspace"},
		{func(v *archive.View) { v.State = archive.StateNotGit }, "no view of its whole workspace"},
		{func(v *archive.View) { v.Truncated = true }, "not whole"},
		{func(v *archive.View) { v.PreviewOnly = true }, "not whole"},
		{func(v *archive.View) { v.HiddenFiles = 1 }, "not whole"},
		{func(v *archive.View) { v.BaseRevision = "b" }, "base revision moved"},
	} {
		other := whole
		c.change(&other)
		if !strings.Contains(Obstacle(whole, other), c.want) || !strings.Contains(Obstacle(other, whole), c.want) {
			t.Errorf("%+v: got %q and %q, want %q", other, Obstacle(whole, other), Obstacle(other, whole), c.want)
		}
	}
}

func TestFilesArePairedByWhereTheyCameFrom(t *testing.T) {
	edited, added := diff.File{Path: "a", Status: diff.Modified}, diff.File{Path: "a", Status: diff.Added}
	renamed := diff.File{Path: "b", PreviousPath: "a", Status: diff.Renamed}
	pathOf := func(file *diff.File) string {
		if file == nil {
			return "base"
		}
		return file.Path
	}
	for name, c := range map[string]struct {
		seen, latest []diff.File
		want         string
	}{
		"edited twice":              {[]diff.File{edited}, []diff.File{edited}, "[a→a]"},
		"edited, then renamed":      {[]diff.File{edited}, []diff.File{renamed}, "[a→b]"},
		"edited, then undone":       {[]diff.File{edited}, nil, "[a→base]"},
		"a new file in an old name": {[]diff.File{edited}, []diff.File{added, renamed}, "[base→a a→b]"},
	} {
		var got []string
		for _, p := range match(c.seen, c.latest) {
			got = append(got, pathOf(p.seen)+"→"+pathOf(p.latest))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
