package git_test

import "testing"

func TestATurnsBaseFileIsTheCommittedOneFromItsStart(t *testing.T) {
	r := seeded(t)
	r.Write("list", "committed")
	r.Commit("List")
	r.Write("list", "from an earlier turn")
	repo := open(t, r)
	before, err := repo.Snapshot(t.Context())
	r.Must(err)
	r.Write("list", "from this turn")
	r.Write("new", "from this turn")
	r.Commit("Turn")
	after, err := repo.Snapshot(t.Context())
	r.Must(err)
	change, err := repo.Between(t.Context(), before, after)
	r.Must(err)
	for _, c := range []struct {
		path     string
		maxBytes int64
		want     string
	}{{"list", 100, "committed"}, {"list", 6, "commit"}, {"new", 100, ""}} {
		if got, err := change.BaseFile(t.Context(), c.path, c.maxBytes); string(got) != c.want || err != nil {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}
