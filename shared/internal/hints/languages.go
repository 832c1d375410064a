package hints

import (
	"bytes"
	"slices"
	"strings"
)

// language says how lines about tests start, in its common frameworks.
type language struct {
	// tests declare a test and name it. marks stand on the line above a test's name.
	tests, marks []string
	// skips switch a test off, and focuses all the others.
	skips, focuses []string
	// anywhere is set where tests also stand in ordinary source files.
	anywhere bool
}

// list and after are called from so many places that inlining them would add kilobytes to the engine.
//
//go:noinline
func list(starts string) []string { return strings.Split(starts, "|") }

var languages = byExtension(map[string]*language{
	".go": {
		tests: list("func Test|func Fuzz|func Example"), focuses: list("FIt(|FDescribe("),
		skips: list("t.Skip|f.Skip|tb.Skip|s.T().Skip|//go:build ignore|XIt(|PIt("),
	},
	".py": {
		tests: list("def test|async def test"),
		skips: list("@pytest.mark.skip|@pytest.mark.xfail|pytest.skip(|pytest.xfail(|pytestmark = pytest.mark.skip|" +
			"@unittest.skip|@unittest.expectedFailure|@skip|self.skipTest(|raise unittest.SkipTest|raise SkipTest"),
	},
	".js .jsx .mjs .cjs .ts .tsx .mts .cts": {
		tests: list("it(|test(|it.each|test.each|it.concurrent|test.concurrent|Deno.test("),
		skips: list("it.skip|test.skip|describe.skip|test.describe.skip|context.skip|suite.skip|xit(|xtest(|" +
			"xdescribe(|test.fixme|it.todo|test.todo|this.skip(|t.skip("),
		focuses: list("it.only|test.only|describe.only|test.describe.only|fit(|fdescribe("),
	},
	".rs": {marks: list("#[test]|#[tokio::test|#[rstest"), skips: list("#[ignore"), anywhere: true},
	".java .kt .scala .groovy": {
		marks: list("@Test|@ParameterizedTest"),
		skips: list("@Disabled|@org.junit.jupiter.api.Disabled|@Ignore|@Test(enabled = false|@Test(enabled=false"),
	},
	".cs": {marks: list("[Fact|[Theory|[Test]|[Test,|[TestMethod"), skips: list("[Ignore|[Fact(Skip|[Theory(Skip")},
	".rb": {
		tests: list(`def test_|it "|it '|test "|test '|scenario `), focuses: list("fit |fdescribe "),
		skips: list("skip |skip(|xit |xdescribe |xcontext |pending "),
	},
	".php": {
		tests: list("public function test|function test|it(|test("), marks: list("#[Test]"),
		skips: list("$this->markTestSkipped|$this->markTestIncomplete|self::markTestSkipped"),
	},
	".c .cc .cpp .cxx": {
		tests: list("TEST(|TEST_F(|TEST_P(|TEST_CASE(|BOOST_AUTO_TEST_CASE("),
		skips: list("GTEST_SKIP(|SKIP("), anywhere: true,
	},
	".swift": {
		tests: list("func test"), marks: list("@Test"), skips: list("throw XCTSkip|try XCTSkip|@Test(.disabled"),
	},
	".ex .exs":  {tests: list(`test "`), skips: list("@tag :skip|@moduletag :skip")},
	".dart":     {tests: list("test(|testWidgets("), skips: list("skip:|@Skip(")},
	".sh .bats": {tests: list("@test |test_expect_success "), skips: list("skip |test_expect_failure ")},
})

func byExtension[T any](groups map[string]T) map[string]T {
	all := map[string]T{}
	for extensions, l := range groups {
		for extension := range strings.FieldsSeq(extensions) {
			all[extension] = l
		}
	}
	return all
}

func unindented(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func withoutBlankEnd(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// after returns what follows the one of starts that text has.
//
//go:noinline
func after(text []byte, starts []string) (rest []byte, ok bool) {
	for _, start := range starts {
		if len(text) >= len(start) && text[0] == start[0] && string(text[:len(start)]) == start {
			return text[len(start):], true
		}
	}
	return nil, false
}

func startsWith(text []byte, starts []string) bool {
	_, ok := after(text, starts)
	return ok
}

// isSkip also knows a skip without a message, and one on the line that declares its test.
func (l *language) isSkip(text []byte) bool {
	if string(text) == "skip" {
		return slices.Contains(l.skips, "skip ")
	}
	declares := startsWith(text, l.tests) || startsWith(text, l.marks)
	return startsWith(text, l.skips) || declares && mentions(text[:min(len(text), reach)], skipOptions)
}

var (
	skipOptions = list(` disabled_|(disabled_|{ skip: true|{skip: true|, skip: true do|{ skip: "|{ skip: '|{ t.skip|` +
		`@disabled|@ignore|, ignore(|, skip = "`)
	skipConditions = list("skipif|skipunless|runif|disabledon|disabledif|disabledfor| if | unless ")
)

// namesCondition reports whether a skip holds only in some cases, by its own line.
func namesCondition(skip []byte) bool {
	skip = skip[:min(len(skip), reach)]
	if open := bytes.IndexAny(skip, `"'`); open >= 0 { // its message may say anything
		skip = slices.Concat(skip[:open], skip[bytes.LastIndexAny(skip, `"'`):])
	}
	return mentions(skip, skipConditions) && !mentions(skip, list("if(true"))
}

// testName returns the quoted title in a declaration, or else what stands before the parameters or the body.
func testName(text []byte) []byte {
	if open := bytes.IndexAny(text, "\"'`"); open >= 0 {
		title, _, _ := bytes.Cut(text[open+1:], text[open:open+1])
		return title
	}
	if end := bytes.IndexByte(text, '('); end > 0 {
		return text[:end]
	}
	return bytes.TrimRight(text, " {\r")
}
