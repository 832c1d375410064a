package carry

import (
	"maps"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func TestParseFile(t *testing.T) {
	file := func(comments string) string {
		return `{"quire_comments":1,"review":{"views":[{"name":"contribution"}]},"comments":[` + comments + `]}`
	}
	sound := file(`{"id":"a","body":"Why?","place":{"view":"contribution"}}`)
	for name, c := range map[string]struct{ saved, refusal string }{
		"as a page saves it":     {sound, ""},
		"with a byte order mark": {"\ufeff" + sound + "\r\n", ""},
		"in UTF-16":              {"\xff\xfe" + strings.Join(strings.Split(sound, ""), "\x00") + "\x00", ""},
		"cut short":              {sound[:40], "cut short"},
		"other JSON":             {`{"name":"x"}`, "not a comments file"},
		"from a later release":   {`{"quire_comments":2,"comments":7}`, "has version 2"},
		"an id twice":            {file(`{"id":"a","body":"x"},{"id":"a","body":"y"}`), `comment 2: the id "a" occurs twice`},
		"a blank body":           {file(`{"id":"a","body":" "}`), "needs a body"},
		"an unlisted view":       {file(`{"id":"a","body":"x","place":{"view":"workspace"}}`), "does not list"},
	} {
		got, err := ParseFile([]byte(c.saved))
		if c.refusal == "" && (err != nil || got.Comments[0].Body != "Why?") {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		if c.refusal != "" && (!model.HasCode(err, model.CodeBadRequest) || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v, want a refusal with %q", name, err, c.refusal)
		}
	}
}

func TestAViewIsFoundByItsPatchAndThenByItsName(t *testing.T) {
	view := func(name, digest string) ViewDigest { return ViewDigest{Name: name, Digest: digest} }
	subject := Subject{Views: []ViewDigest{view("workspace", "1")}}
	for name, c := range map[string]struct {
		views []ViewDigest
		want  map[string]string
	}{
		"under another name": {[]ViewDigest{view("contribution", "1")}, map[string]string{"workspace": "contribution"}},
		"among equal ones": {
			[]ViewDigest{view("contribution", "1"), view("workspace", "1")}, map[string]string{"workspace": "workspace"},
		},
		"another patch": {[]ViewDigest{view("workspace", "2")}, nil},
		"other totals":  {[]ViewDigest{{Name: "workspace", Digest: "1", Totals: model.Totals{Files: 1}}}, nil},
	} {
		if got := subject.Among(c.views); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestInheritedAuthorsAreOnlyClaims(t *testing.T) {
	thread := func(id, name string) []model.Thread {
		author := model.Author{Kind: model.AuthorOwner, Name: name}
		return []model.Thread{{ID: id, Comments: []model.Comment{{Author: author, Mine: true}}}}
	}
	var earlier, section Section
	earlier.Add("contribution", append(thread("theirs", "Owner"), thread("ours", "An old copy")...))
	section.Add("contribution", thread("ours", "Owner"))
	section.Inherit(earlier)
	want := []model.Author{
		{Kind: model.AuthorGuest, Name: "Owner (from the archive)"},
		{Kind: model.AuthorOwner, Name: "Owner"},
	}
	if len(section.Threads) != len(want) {
		t.Fatalf("got %+v", section.Threads)
	}
	for i, got := range section.Threads {
		if comment := got.Comments[0]; comment.Author != want[i] || comment.Mine {
			t.Errorf("thread %d: got %+v, want one by %v", i, comment, want[i])
		}
	}
}
