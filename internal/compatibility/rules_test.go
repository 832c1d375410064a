package compatibility_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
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
	packed := read(t, output)
	must(t, os.WriteFile(currentRules+".stored.json", append(encode(t, stored(t, packed)), '\n'), 0o644))

	s, id := publish(t, packed)
	var lines []string
	for _, route := range []string{"/files", "/patch", "/page?file=0", "/content?file=0&side=after", "/patterns"} {
		recorded := answer{Method: "GET", Path: "/api/v1/reviews/{id}" + route, Rules: patterns.Rules}
		reply := s.ask(t, answer{Method: "GET", Path: "/api/v1/reviews/" + id + route})
		recorded.Status = reply.Code
		if json.Unmarshal(reply.Body.Bytes(), &recorded.JSON) != nil {
			recorded.SHA256 = fmt.Sprintf("%x", sha256.Sum256(reply.Body.Bytes()))
		}
		lines = append(lines, string(encode(t, recorded)))
	}
	must(t, os.WriteFile(currentRules+".json", []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o644))
}

// commitSources makes a commit of each side in sources.txt. There a file starts with "== SIDE PATH".
func commitSources(t *testing.T) *gittest.Repo {
	r := gittest.New(t).Init("depot")
	files := strings.Split("\n"+string(read(t, "testdata/sources.txt")), "\n== ")[1:]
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
