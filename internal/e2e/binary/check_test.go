package binary_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/mcptest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const (
	exceptionsFile = ".quire-exceptions"
	suppressedLine = "package a\n\nvar x = f() //nolint\n"
)

// wantCheck runs quire check, and returns what it prints.
func (s shell) wantCheck(status int, args ...string) string {
	s.t.Helper()
	got := s.finish(s.command(append([]string{"check", "--fail-on", "suppressed_check"}, args...)...))
	if got.status != status {
		s.t.Errorf("check %v: got %+v, want status %d", args, got, status)
	}
	return got.stdout + got.stderr
}

func TestAChangeCannotExcuseItself(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.refuse(2, `"stubs" is not a rule`, "check", "--fail-on", "secret,stubs")
	s.Write("a.go", suppressedLine)
	s.Write(exceptionsFile, "suppressed_check a.go It is old\n")
	contains(
		t,
		s.wantCheck(3),
		"a.go:3: error: Linter switched off",
		exceptionsFile+": warning: List of exceptions added",
	)
	s.Commit("Except")
	s.wantCheck(3, "HEAD")

	s.Write("a.go", suppressedLine+"var y = g() //nolint\n")
	contains(t, s.wantCheck(0), "a.go:4: note: Linter switched off. Excepted: It is old", "No findings; 1 excepted.")
	s.wantCheck(3, "--base", "HEAD~")

	archive := t.TempDir() + "/a.quire"
	s.quire("pack", "-o", archive)
	s.wantCheck(3, archive)
	s.wantCheck(0, archive, "--exceptions", exceptionsFile)
}

func TestABadListOfExceptionsStopsAllButItsRepair(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write(exceptionsFile, "# why\nstub a.go\n")
	contains(t, s.wantCheck(1), exceptionsFile+" in this change, line 2: ")
	s.Commit("Except")
	contains(t, s.wantCheck(1), exceptionsFile+" at the base, line 2: ")
	s.Write(exceptionsFile, "stub a.go It is a draft\n")
	s.wantCheck(0)
}

func TestFindingsAreTheSameFromCommandRouteAndTool(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write(exceptionsFile, "suppressed_check old/ It is old\n")
	s.Commit("Except")
	for _, path := range []string{"a.go", "b.go", "old/c.go"} {
		s.Write(path, suppressedLine)
	}
	describe := func(r check.Report) (text string) {
		for _, f := range append(r.Findings, r.Excepted...) {
			text += fmt.Sprintln(f.Path, f.Side, *f.Line, f.Fails)
		}
		return text
	}
	const want = "a.go after 3 true\nb.go after 3 true\nold/c.go after 3 false\n"
	equal(t, "the command", describe(decode[check.Report](t, s.wantCheck(3, "--json"))), want)

	site := servertest.Start(t, servertest.Options{})
	id := site.Publish(model.Publication{Room: "shop"}, []byte(s.quire("pack", "-o", "-")))
	tools := mcptest.OverHTTP(t, site.Origin, site.Key, "")
	args := mcptest.Args{"review_id": id, "fail_on": "suppressed_check"}
	equal(t, "the tool", describe(mcptest.Call[check.Report](tools, "check_review", args)), want)
	tools.Refuse("check_review", mcptest.Args{"review_id": id, "fail_on": "stubs"}, "is not a rule")

	at := "/api/v1/reviews/" + id + "/findings?limit=1"
	first := servertest.JSON[check.Report](site, 200, http.MethodGet, at, "")
	last := servertest.JSON[check.Report](site, 200, http.MethodGet, at+"&cursor="+*first.NextCursor, "")
	if describe(last) != "b.go after 3 false\n" || last.NextCursor != nil || last.Totals.Findings != 2 {
		t.Errorf("the last page is %+v", last)
	}
}
