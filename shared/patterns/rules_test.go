package patterns_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/patterns"
)

func scripts(count int, before, after string) tree {
	return tree{}.repeat(count, "f#.js", before+"\n", after+"\n")
}

func (tr tree) script(name, before, after string) tree {
	return tr.with(name+".js", before+"\n", after+"\n")
}

func TestRules(t *testing.T) {
	settings := func() tree { return tree{}.repeat(30, "s#.yml", "name: s#\ndebug: true\n", "name: s#\ndebug: false\n") }
	for name, c := range map[string]struct {
		change tree
		labels []string
	}{
		"renames that meet": {
			scripts(6, "f(total, n#);", "f(sum, n#);").repeat(6, "g#.js", "g#(count);\n", "g#(size);\n").
				script("both", "h(total + count); // the total", "h(sum + size); // the sum"),
			[]string{"count → size", "total → sum"},
		},
		"a name that is mapped differently, three times alike": {
			scripts(20, "f(total, n#);", "f(sum, n#);").repeat(3, "odd#.js", "g#(total);\n", "»g#(other);\n"),
			[]string{"total → sum"},
		},
		"a name that should have been renamed": {
			scripts(6, "f(total, n#);", "f(sum, n#);").script("missed", "g(total, total);", "»g(sum, total);"),
			[]string{"total → sum"},
		},
		"two names that become one": {scripts(8, "f(left);", "»f(side);").repeat(8, "g#.js", "f(right);\n", "»f(side);\n"), nil},
		"a new name that the file has already": {
			scripts(6, "f(total, n#);", "f(sum, n#);").script("taken", "let sum;\ng(total);", "let sum;\n»g(sum);"),
			[]string{"total → sum"},
		},
		"names that swap":     {scripts(8, "f#(a, b);", "»f#(b, a);"), nil},
		"too few for a rule":  {scripts(4, "f#(total);", "»f#(sum);"), nil},
		"a flipped operator":  {scripts(2, "if (a# && b) f();", "»if (a# || b) f();"), nil},
		"a dropped negation":  {scripts(12, "if (!a#) f();", "»if (a#) f();"), nil},
		"an operator in many": {scripts(20, "f(a# == b);", "f(a# === b);"), []string{"== → ==="}},
		"an operator that mostly stays": {
			scripts(20, "f(a# == b);\ng(c == d);", "»f(a# != b);\ng(c == d);"), nil,
		},
		"an operator beside one name, and once beside another": {
			scripts(30, "f#(debug && b);", "f#(debug || b);").script("odd", "f(admin && b);", "»f(admin || b);"),
			[]string{"debug && → debug ||"},
		},
		"a literal beside another name": {
			settings().with("odd.yml", "verifyTLS: true\n", "»verifyTLS: false\n").with("key.yml", "tls-debug: true\n", "»tls-debug: false\n"),
			[]string{"debug: true → debug: false"},
		},
		"a literal beside many names": {scripts(30, "a# = true;", "»a# = false;"), nil},
		"a value that is a word": {
			tree{}.repeat(8, "s#.yml", "level: info\n", "level: debug\n").with("odd.yml", "mode: info\n", "»mode: debug\n"),
			[]string{"level: info → level: debug"},
		},
		"half of a codemod": {
			scripts(12, "log.Printf(a#);", "slog.Info(ctx, a#);").
				script("half", "log.Printf(a);", "»slog.Info(a);").script("other", "log.Printf(a);", "»slog.Warn(ctx, a);"),
			[]string{"log.Printf … → slog.Info … ctx,"},
		},
		"a codemod with more, six times alike": {
			scripts(60, "log.Printf(a#);", "slog.Info(a#);").repeat(6, "odd#.js", "log.Printf(a);\n", "»slog.Info(a, secret);\n"),
			[]string{"log.Printf → slog.Info"},
		},
		"one name in two packages": {
			scripts(6, "ioutil.ReadAll(a#);", "io.ReadAll(a#);").repeat(6, "g#.js", "ioutil.ReadFile(a#);\n", "os.ReadFile(a#);\n"),
			[]string{"ioutil.ReadAll → io.ReadAll", "ioutil.ReadFile → os.ReadFile"},
		},
		"a call around":          {scripts(6, "x = a#.b;", "x = wrap(a#.b);"), []string{"+ wrap( … )"}},
		"a property's shorthand": {scripts(6, "f({ a#: a# });", "f({ a# });").script("odd", "f({ a: b });", "»f({ a });"), []string{"name: name → name"}},
		"the same added line": {
			scripts(6, "f#();", "// Licence A\nf#();").script("odd", "f();", "»// Licence B\nf();"),
			[]string{"+ // Licence A"},
		},
		"the same lines swapped": {scripts(8, "check();\nrun();\nf#();", "run();\n»check();\nf#();"), nil},
		"precedence between two renames": {
			scripts(6, "f(total, n#);", "f(sum, n#);").script("odd", "x = (total && b) || total;", "»x = sum && (b || sum);"),
			[]string{"total → sum"},
		},
		"generated files give no rules": {tree{}.repeat(8, "f#.min.js", "f(total);\n", "f(sum);\n").script("own", "f(total);", "»f(sum);"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole, plain := c.change.analyse(t)
			c.change.wantLeft(t, whole)
			c.change.wantLeft(t, plain)
			if got := labelsOf(t, whole); !slices.Equal(got, c.labels) {
				t.Errorf("the rules are %q, want %q", got, c.labels)
			}
		})
	}
}

func TestTwelveRenamesAreTwelveRules(t *testing.T) {
	var before, after strings.Builder
	for i := range 144 {
		fmt.Fprintf(&before, "f%d(old%d, old%d);\n", i, i/12, i%12)
		fmt.Fprintf(&after, "f%d(new%d, new%d);\n", i, i/12, i%12)
	}
	whole, _ := tree{}.with("a.js", before.String(), after.String()).analyse(t)
	if overview := must(
		whole.Overview(t.Context(), ""),
	); overview.Summary != "12 renames. No other line changes." ||
		overview.Left > 2*12 {
		t.Errorf("got %+v", overview)
	}
}

func TestDeparturesComeFirstAndAreRare(t *testing.T) {
	change := scripts(40, "log.Printf(a#);", "slog.Info(a#);").
		repeat(3, "odd#.js", "log.Printf(a);\n", "slog.Warn(a);\n").
		script("a", "f(1);", "g(2);").with("big.js", "", strings.Repeat("slog.Info(x);\n", 100))
	whole, _ := change.analyse(t)
	var got []string
	for _, finding := range must(whole.Findings(t.Context(), "", 0, 0)).Items {
		got = append(got, finding.After.Path+": "+finding.Reason)
	}
	const departs = ".js: Nearly matches log.Printf → slog.Info"
	if want := []string{
		"odd0" + departs,
		"odd1" + departs,
		"odd2" + departs,
		"a.js: Changed",
		"big.js: Added",
	}; !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlacesAreGroupedByTheNameBesideThem(t *testing.T) {
	whole, _ := scripts(2, "show(total);", "show(sum);").repeat(4, "g#.js", "save(total);\n", "save(sum);\n").analyse(t)
	var got []string
	for _, use := range must(whole.Uses(t.Context(), "", 0, 0, 0)).Items {
		got = append(got, fmt.Sprint(use.Beside, use.Alike, " ", use.After.Path))
	}
	if want := []string{
		"save4 g0.js",
		"save4 g1.js",
		"save4 g2.js",
		"save4 g3.js",
		"show2 f0.js",
		"show2 f1.js",
	}; !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATickOfTheFirstRulesCoversNothing(t *testing.T) {
	const released = "1a2fcda6241a21286589902ee83743da" // log.Printf → slog.Info
	few := must(open(t, []byte(patchtest.Codemod(5))).Patterns(t.Context(), "", 0, 0)).Items
	many := must(open(t, []byte(patchtest.Codemod(9, 2))).Patterns(t.Context(), "", 0, 0)).Items
	if few[0].ID == released || few[0].ID != many[0].ID {
		t.Errorf("the ids are %s and %s, want one that is new", few[0].ID, many[0].ID)
	}
}

func TestARuleSpansBatchesWithOneExample(t *testing.T) {
	patterns.UseSmallBatches(t)
	review := open(t, []byte(patchtest.Codemod(9000, 4500)))
	overview, found := must(review.Overview(t.Context(), "")), must(review.Patterns(t.Context(), "", 0, 0)).Items
	if len(found) != 1 || found[0].Count != 8999 || overview.Left != 4 ||
		!strings.Contains(fmt.Sprint(overview.Limits), "parts") {
		t.Errorf("got %+v with %+v", overview, found)
	}
	checkAccounts(t, review)
}

func TestASecondThreadChangesNothing(t *testing.T) {
	patterns.UseSmallBatches(t)
	lost := change("a_test.go", "-func TestA(t *testing.T) {", "-}")
	packed := patchtest.Pack(t, slices.Concat([]byte(lost), mixed(), []byte(patchtest.Codemod(9000, 5)), mixed()))
	opened := must(archive.Open(bytes.NewReader(packed), int64(len(packed))))
	var alone patterns.Analyser
	for patch := must(opened.Patch("")); alone.Result() == nil; {
		if err := alone.Step(opened, "", patch); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(
		must(io.ReadAll(alone.Result())),
		must(native.Open(patchtest.Source(packed)).Analyse(t.Context(), "", driver.Watch{})),
	) {
		t.Error("the analyses differ")
	}
}

func TestAnEditPastTheLimitIsLeftToRead(t *testing.T) {
	huge := strings.Repeat("x ", 3<<20)
	review := open(
		t,
		[]byte(change("a.js", "-f( 1 );", "+f(1);", " g();", "-"+huge, "+ "+huge, " g();", "-f( 2 );", "+f(2);")),
	)
	overview, spans := must(review.Overview(t.Context(), "")), spansOf(t, review)
	if overview.Left != 2 || overview.Folded != 4 || spans[0].Code != "uncompared" || spans[1].Line != 3 ||
		len(overview.Limits) != 1 {
		t.Errorf("got %+v with %+v", overview, spans)
	}
}

func TestALabelIsOneVisibleLine(t *testing.T) {
	_, plain := scripts(5, "f#(a);", "f#(\x1b\u202e"+strings.Repeat("é", 100)+");").analyse(t)
	if got, want := labelsOf(t, plain)[0], `a → \x1b\u202e`+strings.Repeat("é", 38)+"…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
