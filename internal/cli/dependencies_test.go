package cli

import (
	"strings"
	"testing"
)

func TestDependenciesTakeAnUnchangedManifestOnlyWhereTheyMay(t *testing.T) {
	s := newSession(t)
	s.Write("web/package.json", `{"dependencies": {"pad": "*"}}`)
	s.Write("web/yarn.lock", "pad@*:\n  version \"1.0.0\"\n")
	s.Commit("Lock")
	s.Write("web/yarn.lock", "pad@*:\n  version \"2.0.0\"\n")
	whole, bare := t.TempDir()+"/whole.quire", t.TempDir()+"/bare.quire"
	s.output("pack --patterns -o " + whole)
	s.output("verify " + whole)
	s.output("pack --no-contents -o " + bare + " " + whole)
	const row = `"name":"pad","change":"changed","before":["1.0.0"],"after":["2.0.0"],"direct":`
	for line, want := range map[string]string{
		"--json":                      row + "true",
		"--json " + whole:             row + "true",
		"--json --path web":           row + "true",
		"--json --path web/yarn.lock": row + "null",
		"":                            "  pad in web/yarn.lock: Major upgrade from 1.0.0 to 2.0.0.\n",
		bare:                          "web/yarn.lock: Its packages are not listed: the review holds only the patch",
	} {
		if got := s.output("dependencies " + line); !strings.Contains(got, want) {
			t.Errorf("quire dependencies %s: got %s, want %s", line, got, want)
		}
	}
}
