package pages

import (
	"net/url"
	"testing"
)

func TestAFormLeadsBackToItsPage(t *testing.T) {
	for want, at := range map[string]address{
		"/":                           {},
		"/reviews/abc?view=workspace": {review: "abc", view: "workspace"},
		"/r/team/a%20b?cursor=7":      {room: "team/a b", cursor: "7"},
		"/r/shop?agent=a%26b&repository=&tab=workspace": {room: "shop", tab: workspaceTab, agent: "a&b", repository: new("")},
	} {
		action, err := url.Parse(at.action("/seen"))
		if err != nil {
			t.Fatal(err)
		}
		if got := returnAddress(action.Query()).String(); at.String() != want || got != want {
			t.Errorf("got %q, and %q after the form; want %q", at.String(), got, want)
		}
	}
}

func TestAFormNeverLeadsOffTheSite(t *testing.T) {
	for query, want := range map[string]string{
		"room=//other.example":   "/",
		"room=../..":             "/",
		"review=//other.example": "/reviews/%2F%2Fother.example",
	} {
		fields, _ := url.ParseQuery(query)
		if got := returnAddress(fields).String(); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{"Team/shop-1": "Team/shop-1", "a b": "'a b'", "$(x)'": `'$(x)'\'''`} {
		if got := shellWord(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
