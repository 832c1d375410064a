package lockfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// describe gives a line for each entry: its name and version, and whatever else it has.
func describe(file File) string {
	var lines []string
	for _, entry := range file.Entries {
		words := []string{entry.Name + "@" + entry.Version}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(entry.AskedAs))) {
			if name != entry.Name {
				words = append(words, "as "+name)
			}
		}
		for _, source := range slices.Compact(slices.Clone(entry.Sources)) {
			if source != (Source{}) {
				words = append(words, "from "+source.String())
			}
		}
		for _, sum := range entry.Checksums {
			words = append(words, strings.TrimSpace(sum.File+" "+sum.Algorithm+":"+sum.Hash))
		}
		if entry.Direct {
			words = append(words, "direct")
		}
		if entry.Script {
			words = append(words, "script")
		}
		if entry.Unused {
			words = append(words, "unused")
		}
		lines = append(lines, strings.Join(words, ", "))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n"
}

type sample struct {
	format     *Format
	text, want string
}

// samples reads testdata/VARIANT.NAME.txt, which has a lockfile called NAME, a line of =====, and its entries.
func samples(t testing.TB) map[string]sample {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	all := map[string]sample{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		_, name, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".txt"), ".")
		text, want, _ := strings.Cut(string(data), "=====\n")
		all[path] = sample{FormatOf(name), text, want}
	}
	return all
}

func TestEachFormatGivesItsEntries(t *testing.T) {
	for path, sample := range samples(t) {
		file, err := sample.format.Parse([]byte(sample.text))
		if got := describe(file); err != nil || got != sample.want {
			t.Errorf("%s: %v, got\n%swant\n%s", path, err, got, sample.want)
		}
		saved, err := sample.format.Parse([]byte("\ufeff" + strings.ReplaceAll(sample.text, "\n", "\r\n")))
		if err != nil || !reflect.DeepEqual(saved, file) {
			t.Errorf("%s reads differently with CRLF and a byte order mark: %v", path, err)
		}
	}
}

func TestWhatIsMalformedAmbiguousOrTooCostlyIsRefused(t *testing.T) {
	const pnpmStart = "lockfileVersion: '9.0'\n"
	snapshots := ""
	for i := range 40 {
		snapshots += fmt.Sprintf("  a@1(%d): {}\n", i)
	}
	for _, test := range []struct{ name, text, want string }{
		{"package-lock.json", `{"packages": {"a": {}, "\u0061": {}}}`, `"a" appears twice`},
		{"package-lock.json", "{\n\"packages\": {},\n}", "line 3"},
		{"package-lock.json", "{\n<<<<<<< ours\n", "conflict markers"},
		{"package-lock.json", `{"lockfileVersion": 4}`, `version "4"`},
		{"package-lock.json", `{"packages": {"a": 1}}`, `"a" is not a table`},
		{"package-lock.json", `{"packages": []}`, "not a table of packages"},
		{"package-lock.json", `[]`, "not a table"},
		{"package-lock.json", "{\"\xff\": 1}", "UTF-8"},
		{"package-lock.json", `{"a":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "}", "nested"},
		{"pnpm-lock.yaml", pnpmStart + "packages:\n  a@1: {}\n  'a@1': {}\n", `line 4: the key "a@1" appears twice`},
		{"pnpm-lock.yaml", pnpmStart + "x: &x {}\npackages: *x\n", "alias"},
		{"pnpm-lock.yaml", pnpmStart + "<<: {packages: {}}\n", "merge key"},
		{"pnpm-lock.yaml", pnpmStart + "packages: {a@1: {x: 1}}\nsnapshots: {a@1: {x: 2}}\n", "same field"},
		{"pnpm-lock.yaml", "lockfileVersion: 3\n", `version "3"`},
		{"yarn.lock", "a@^1:\n  version \"1\"\n  version \"2\"\n", "line 3"},
		{"yarn.lock", "a@^1:\n  version \"1\"\na@^1, a@^2:\n  version \"2\"\n", `"a@^1" appears twice`},
		{"yarn.lock", "a@^1:\n  version \"1\" resolved \"x\"\n", "line 2"},
		{"yarn.lock", "a@^1:\n    version \"1\"\n", "indented"},
		{"yarn.lock", "# note\ra@^1:\n", "line 1"},
		{"go.mod", "module m\nfetch x\n", "line 2: unknown directive"},
		{"go.mod", "module m\nreplace a.io/x => ./a\nreplace a.io/x => ./b\n", "replaced twice"},
		{"go.sum", "a v1.0.0\n", "line 1"},
		{"Cargo.lock", "[[package]]\nname = 'a'\nname = 'b'\n", "appears twice"},
		{"Cargo.lock", "[[package]]\nname = 'a'\n[package]\nversion = '1'\n", "appears twice"},
		{"Cargo.lock", "package = [1]\n", "not a list of tables"},
		{"Cargo.lock", "\n[[package\n", "line 2"},
		{"uv.lock", "a = [" + strings.Repeat("1,", maxSeparators) + "]", "more values"},
		{"pnpm-lock.yaml", pnpmStart + "packages: {a@1: {x: " + strings.Repeat("x", 9000) + "}}\nsnapshots:\n" + snapshots, "share"},
		{"uv.lock", "version = 2\n", `version "2"`},
		{"poetry.lock", strings.Repeat("a.", 500) + "a = 1\n", "nested"},
	} {
		if _, err := FormatOf(test.name).Parse([]byte(test.text)); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s %.60q: got %v, want %q", test.name, test.text, err, test.want)
		}
	}
}

func TestManifestsNameTheDirectDependencies(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"package.json", `{"dependencies": {"a": "1"}, "devDependencies": {"@s/b": "1"}}`, "{[a @s/b] false}"},
		{"package.json", `{"workspaces": ["web/*"]}`, "{[] true}"},
		{"go.mod", "module m\nrequire (\n\ta.io/a v1.0.0\n\ta.io/b v1.0.0 // indirect\n)\n", "{[a.io/a] false}"},
		{"pyproject.toml", `project = {dependencies = ["Web_Kit[fast] >=1"], optional-dependencies = {x = ["b.c; os_name=='nt'"]}}
dependency-groups = {test = ["d @ https://example.com/d.whl", {include-group = "other"}]}
[tool.poetry.dependencies]
E = "1"
[tool.poetry.group.lint.dependencies]
f = {version = "1"}`, "{[b-c d e f web-kit] false}"},
	} {
		manifest, err := ParseManifest("web/"+test.name, []byte(test.text))
		if got := fmt.Sprint(manifest); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v, want %s", test.name, got, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []*Format{npm, pnpm, yarn, goMod, goSum, cargo, uv, poetry} {
			first, errFirst := format.Parse([]byte(text))
			if errors.Is(errFirst, errParserFailed) {
				t.Errorf("%s panics", format.Name)
			}
			second, errSecond := format.Parse([]byte(text))
			if fmt.Sprint(errFirst) != fmt.Sprint(errSecond) || errFirst == nil && describe(first) != describe(second) {
				t.Errorf("%s reads the same text in two ways: %v, %v", format.Name, errFirst, errSecond)
			}
		}
	})
}
