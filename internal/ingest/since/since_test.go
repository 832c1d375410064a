package since

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/shared/archive"
)

func TestObstacle(t *testing.T) {
	whole := archive.View{Name: archive.Workspace, State: archive.StateReady, BaseRevision: "a"}
	rebased := archive.View{Name: archive.Contribution, State: archive.StateReady, BaseRevision: "b"}
	if got := Obstacle(whole, rebased); got != "" {
		t.Errorf("a workspace and a range: got %q", got)
	}
	for _, c := range []struct {
		change func(*archive.View)
		want   string
	}{
		{func(v *archive.View) { v.Name = archive.Since }, "no view of its whole workspace"},
		{func(v *archive.View) { v.Name, v.BaseRevision = archive.Contribution, "" }, "plain patch"},
		{func(v *archive.View) { v.BaseRevision = "b" }, "the base revision moved"},
		{func(v *archive.View) { v.State = archive.StateNotGit }, "no view of its whole workspace"},
		{func(v *archive.View) { v.Truncated = true }, "not whole"},
		{func(v *archive.View) { v.PreviewOnly = true }, "not whole"},
		{func(v *archive.View) { v.HiddenFiles = 1 }, "not whole"},
	} {
		other := whole
		c.change(&other)
		if !strings.Contains(Obstacle(whole, other), c.want) || !strings.Contains(Obstacle(other, whole), c.want) {
			t.Errorf("%+v: got %q and %q, want %q", other, Obstacle(whole, other), Obstacle(other, whole), c.want)
		}
	}
}
