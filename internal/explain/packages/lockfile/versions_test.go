package lockfile

import (
	"cmp"
	"strings"
	"testing"
)

func TestVersionsAreOrderedByTheirEcosystem(t *testing.T) {
	for rules, ascending := range map[Versioning]string{
		Semver: "0.0.9 0.9.0 0.10.0 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.10 1.0.0-rc.1 1.0.0=1.0.0+build 1.10.0",
		GoVersions: "v0.0.0-20230101000000-ffffffffffff v0.0.0-20240101000000-aaaaaaaaaaaa v1.2.0 " +
			"v1.2.1-0.20240101000000-aaaaaaaaaaaa v1.2.1 v3.0.0+incompatible",
		PEP440: "0.9 1.0.dev1 1.0a1.dev2 1.0a1=1.0-ALPHA.1 1.0a1.post1 1.0b2 1.0rc1=1.0c1 1=1.0=v1.0.0 1.0+abc 1.0+2 1.0+10 " +
			"1.0.post1.dev3 1.0.post1=1.0-1 1.0.1 1.9 1.10 2024.1 1!0.1",
	} {
		ranks := map[string]int{}
		for rank, equals := range strings.Fields(ascending) {
			for text := range strings.SplitSeq(equals, "=") {
				ranks[text] = rank
			}
		}
		for a := range ranks {
			for b := range ranks {
				if got, want := rules.Parse(a).Compare(rules.Parse(b)), cmp.Compare(ranks[a], ranks[b]); got != want {
					t.Errorf("%s against %s: got %d, want %d", a, b, got, want)
				}
			}
		}
	}
}

func TestSeriesHoldCompatibleVersions(t *testing.T) {
	for _, test := range []struct {
		rules Versioning
		a, b  string
		same  bool
	}{
		{Semver, "1.2.3", "1.9.0", true},
		{Semver, "1.9.0", "2.0.0-beta.1", false},
		{Semver, "0.3.1", "0.3.9", true},
		{Semver, "0.3.1", "0.4.0", false},
		{Semver, "0.0.1", "0.0.2", false},
		{GoVersions, "v0.0.0-20230101000000-ffffffffffff", "v0.40.0", true},
		{GoVersions, "v0.40.0", "v1.0.0", false},
		{PEP440, "1.4", "01.10.post2", true},
		{PEP440, "0.3", "0.4", false},
		{PEP440, "2023.7.22", "2024.2.2", true},
		{PEP440, "1.0", "1!1.0", false},
	} {
		if got := test.rules.Parse(test.a).Series == test.rules.Parse(test.b).Series; got != test.same {
			t.Errorf("%s and %s in one series: got %v, want %v", test.a, test.b, got, test.same)
		}
	}
}
