package model

import (
	"strings"
	"testing"
)

func TestCheckRoom(t *testing.T) {
	for name, accepted := range map[string]bool{
		"shop": true, "team/shop": true, "店 1": true, strings.Repeat("a", MaxNameBytes): true,
		"": false, " ": false, "/shop": false, "a//b": false, "a/..": false, "a\nb": false, "\xff": false,
		"a\u202eb": false, strings.Repeat("a", MaxNameBytes+1): false,
	} {
		if err := CheckRoom(name); (err == nil) != accepted {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestWhatIsFittedPassesItsCheck(t *testing.T) {
	for text, want := range map[string]string{
		"short": "short", "12345678": "12345678", "123456789": "12345…", "1234é6789": "1234…", "a\x00\xff": "a\uFFFD\uFFFD",
	} {
		got := Fit(text, 8)
		if got != want || CheckText("it", got, 8) != nil {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := FitName(" a\tb\u202e "); got != "a b" {
		t.Errorf("got the name %q", got)
	}
}

func TestCheckMarks(t *testing.T) {
	for name, c := range map[string]struct {
		marks    []Mark
		accepted bool
	}{
		"a fingerprint": {[]Mark{{Path: "a", Fingerprint: "f"}}, true},
		"a place":       {[]Mark{{Path: "a", Place: "p"}}, true},
		"both":          {[]Mark{{Path: "a", Fingerprint: "f", Place: "p"}}, false},
		"neither":       {[]Mark{{Path: "a"}}, false},
		"no path":       {[]Mark{{Fingerprint: "f"}}, false},
		"a NUL":         {[]Mark{{Path: "a\x00", Fingerprint: "f"}}, false},
		"none":          {nil, false},
	} {
		if err := CheckMarks(c.marks); (err == nil) != c.accepted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
