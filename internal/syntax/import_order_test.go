package syntax

import (
	"fmt"
	"strings"
	"testing"
)

func reportsOf(stream []byte) string {
	var reports []string
	for len(stream) > 0 {
		var e event
		if e, stream = nextEvent(stream); e.letter == sortedImportEvent || e.letter == movedImportEvent {
			reports = append(reports, fmt.Sprintf("%c%d-%d", e.letter, e.first, e.last))
		}
	}
	return strings.Join(reports, " ")
}

func TestImportOrder(t *testing.T) {
	// A "|" in a text is a line's end.
	for _, c := range []struct {
		name, path, before, after string
		wantBefore, wantAfter     string
		same                      bool
	}{
		{"sorted", "a.js", "import b from 'b'|import a from 'a'|f()", `import a from "a";|import b from "b";|f()`, "I1-1 I2-2", "I1-1 I2-2", true},
		{"only wrapped", "a.js", "import {a, b} from 'a'", "import {|a,|b,|} from 'a'", "", "", true},
		{"names sorted", "a.ts", "import {b, a} from 'a'|import c from 'c'", "import {|a,|b,|} from 'a'|import c from 'c'", "I1-1", "I1-4", true},
		{"aliases swapped", "a.js", "import {a as b, c as d} from 'a'", "import {c as b, a as d} from 'a'", "", "", false},
		{"one added", "a.js", "import b from 'b'|import a from 'a'", "import a from 'a'|import c from 'c'|import b from 'b'", "I1-1 I2-2", "I1-1 I3-3", false},
		{"a comment between", "a.js", "import b from 'b'|// c|import a from 'a'", "import a from 'a'|// c|import b from 'b'", "I1-1 I3-3", "I1-1 I3-3", true},
		{"side effect crossed", "a.js", "import 'x'|import a from 'a'|import b from 'b'", "import a from 'a'|import 'x'|import b from 'b'", "F1-1 F2-2 I3-3", "F1-1 F2-2 I3-3", false},
		{"side effect in place", "a.js", "import 'x'|import b from 'b'|import a from 'a'", "import 'x'|import a from 'a'|import b from 'b'", "I2-2 I3-3", "I2-2 I3-3", true},
		{"side effect in another run", "a.js", "import 'x'|f()|import a from 'a'", "f()|import a from 'a'|import 'x'", "F1-1 F3-3", "F2-2 F3-3", false},
		{"code on the line", "a.js", "import b from 'b'|import a from 'a'; f()", "import a from 'a'|import b from 'b'; f()", "", "", false},
		{"across code", "a.py", "import b|f()|import a", "import a|f()|import b", "", "", false},
		{"out of a block", "a.py", "if x:|  f()|  import b|  import a", "if x:|  f()|import a|import b", "", "", false},
		{"between branches", "a.py", "try:|  import a|except E:|  import b", "try:|  import b|except E:|  import a", "", "", false},
		{"bracketed names", "a.py", "from a import c, b", "from a import (|b,|c,|)", "I1-1", "I1-4", true},
		{"one package", "a.py", "import a.c|import a.b", "import a.b|import a.c", "I1-1 I2-2", "I1-1 I2-2", true},
		{"star", "a.py", "from a import *|import b", "import b|from a import *", "F1-1 F2-2", "F1-1 F2-2", false},
		{"one name twice", "a.py", "from a import x|from b import x", "from b import x|from a import x", "F1-1 F2-2", "F1-1 F2-2", false},
		{"one name twice in one", "a.py", "from a import b as x, c as x", "from a import c as x, b as x", "F1-1", "F1-1", false},
		{"a list", "a.go", `package p|import (|"b"||"a"|)`, `package p|import (|"a"|"b"|)`, "I3-3 I5-5", "I3-3 I4-4", true},
		{"blank", "a.go", `package p|import _ "b"|import "a"`, `package p|import "a"|import _ "b"`, "F2-2 F3-3", "F2-2 F3-3", false},
		{"nested lists", "a.rs", "use a::{c::{e, d}, b};", "use a::{b, c::{d, e}};", "I1-1", "I1-1", true},
		{"out of a list", "a.rs", "use a::{b::{c, d}, e};", "use a::{b::{c, e}, d};", "", "", false},
		{"attribute moved along", "a.rs", "#[cfg(x)]|use b;|use a;", "use a;|#[cfg(x)]|use b;", "I1-2 I3-3", "I1-1 I2-3", true},
		{"attribute left behind", "a.rs", "#[cfg(x)]|use b;|use a;", "#[cfg(x)]|use a;|use b;", "", "", false},
		{"java", "A.java", "import b.B;|import a.*;", "import a.*;|import b.B;", "I1-1 I2-2", "I1-1 I2-2", true},
		{"using", "A.cs", "using B;|using X = A;", "using X = A;|using B;", "I1-1 I2-2", "I1-1 I2-2", true},
		{"include", "a.c", "#include <b>|#include <a>|", "#include <a>|#include <b>|", "", "", false},
	} {
		result := read(t, c.path, strings.ReplaceAll(c.before, "|", "\n"), strings.ReplaceAll(c.after, "|", "\n"))
		if result.Skipped != 0 {
			t.Errorf("%s: got reason %d", c.name, result.Skipped)
		}
		before, after := reportsOf(result.Before), reportsOf(result.After)
		if before != c.wantBefore || after != c.wantAfter {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, before, after, c.wantBefore, c.wantAfter)
		}
		if same := canonical(t, result.Before) == canonical(t, result.After); same != c.same {
			t.Errorf("%s: the streams are the same: got %v, want %v", c.name, same, c.same)
		}
	}
}
