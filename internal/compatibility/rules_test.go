package compatibility_test

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/patterns"
)

var makeWith = flag.String(
	"make-with",
	"",
	"a quire `binary`, by its absolute path, with which to make the fixture of this release's rules",
)

var currentRules = fmt.Sprintf("testdata/format-1/rules-%d", patterns.Rules)

func TestTheAnalysisChangesOnlyWithItsRules(t *testing.T) {
	if *makeWith != "" {
		makeRulesFixture(t)
	}
	checkCurrent(t, "raise rules in shared/patterns, and make their fixture", read(t, currentRules+".quire"))
}

func makeRulesFixture(t *testing.T) {
	output, err := filepath.Abs(currentRules + ".quire")
	must(t, err)
	command := exec.CommandContext(t.Context(), *makeWith, "pack", "HEAD", "--patterns", "-o", output)
	command.Dir = commitSources(t).Dir
	if printed, err := command.CombinedOutput(); err != nil {
		t.Fatalf("pack: %v: %s", err, printed)
	}
	recordArchive(t, output)
}

// commitSources makes a commit of each side in the two files of sources. There a file starts with "== SIDE PATH".
func commitSources(t *testing.T) *gittest.Repo {
	r := gittest.New(t).Init("depot")
	sources := string(read(t, "testdata/sources.txt")) + "\n" + string(read(t, "testdata/sources-explained.txt"))
	files := strings.Split("\n"+sources, "\n== ")[1:]
	for _, side := range []string{"before", "after"} {
		for _, file := range files {
			heading, text, _ := strings.Cut(file, "\n")
			if path, ok := strings.CutPrefix(heading, side+" "); ok {
				r.Write(path, text)
			}
		}
		r.Commit("Tidy the depot")
	}
	return r
}
