package packages

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
)

// npm makes a lockfile of entries, each "place version" and then any fields as JSON.
func npm(entries ...string) string {
	members := []string{`"": {"dependencies": {"top": "*"}}`}
	for _, entry := range entries {
		words := strings.SplitN(entry, " ", 3)
		fields := append([]string{fmt.Sprintf(`"version": %q`, words[1])}, words[2:]...)
		place := strings.ReplaceAll("/"+words[0], "/", "/node_modules/")[1:]
		members = append(members, fmt.Sprintf(`%q: {%s}`, place, strings.Join(fields, ", ")))
	}
	return `{"lockfileVersion": 3, "packages": {` + strings.Join(members, ",\n") + "}}"
}

func from(address string) string { return `"resolved": "https://` + address + `"` }

func hashed(list string) string { return `"integrity": "` + list + `"` }

// uv makes a lockfile of pad 1.0 with wheels, each "address hash".
func uv(wheels ...string) string {
	text := "version = 1\n[[package]]\nname = 'pad'\nversion = '1.0'\nsource = {registry = 'https://example.com/s'}\nwheels = ["
	for _, wheel := range wheels {
		address, hash, _ := strings.Cut(wheel, " ")
		text += fmt.Sprintf("{url = 'https://%s.whl', hash = '%s'},", address, hash)
	}
	return text + "]\n"
}

func berry(key, hash string) string {
	return fmt.Sprintf(
		"__metadata: {cacheKey: %s}\n'a@npm:1': {version: 1.0.0, resolution: 'a@npm:1.0.0', checksum: %s}",
		key,
		hash,
	)
}

// outcome has each row with its concerns, and then the fields of the other changes.
func outcome(t *testing.T, name, before, after string) string {
	t.Helper()
	format := lockfile.FormatOf(name)
	var files []lockfile.File
	for _, text := range []string{before, after} {
		file, err := format.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	var result Lockfile
	var lines []string
	for _, row := range compare(format, files[0], files[1], &result) {
		line := fmt.Sprint(row.Name, " ", row.Before, row.After)
		for _, concern := range row.Concerns {
			line += " " + concern.Kind + ": " + concern.Reason
		}
		lines = append(lines, line)
	}
	for _, other := range result.OtherChanges {
		lines = append(lines, fmt.Sprintf("%d in %s", other.Count, other.Field))
	}
	return strings.Join(lines, " | ")
}

func TestNPMChangesAreListedOrCounted(t *testing.T) {
	const script, tarball = `"hasInstallScript": true`, "example.com/a/-/a-1.0.0.tgz"
	for name, test := range map[string]struct{ before, after, want string }{
		"a minor upgrade": {npm("a 1.9.0"), npm("a 1.10.0"), "a [1.9.0] [1.10.0]"},
		"a major upgrade below 1": {
			npm("a 0.3.0"), npm("a 0.4.0"), "a [0.3.0] [0.4.0] major: Major upgrade from 0.3.0 to 0.4.0.",
		},
		"a downgrade of a nested copy": {
			npm("a 2.0.0", "b/a 1.5.0"), npm("a 2.0.0", "b/a 1.4.0"),
			"a [1.5.0 2.0.0] [1.4.0 2.0.0] downgrade: Downgrade from 1.5.0 to 1.4.0.",
		},
		"an older copy beside the same one": {npm("a 2.0.0"), npm("a 2.0.0", "b/a 1.0.0"), "a [2.0.0] [1.0.0 2.0.0]"},
		"a direct downgrade to a version that was there": {
			npm("top 1.5.0", "b/top 1.4.0"), npm("top 1.4.0", "b/top 1.5.0"),
			"top [1.4.0 1.5.0] [1.4.0 1.5.0] downgrade: Downgrade from 1.5.0 to 1.4.0. | 2 in " + placesField,
		},
		"a direct upgrade to a version that was there": {
			npm("top 1.0.0", "b/top 2.0.0"), npm("top 2.0.0", "b/top 1.0.0"), "2 in " + placesField + " | 1 in " + directField,
		},
		"a version that is none": {
			npm("a 1.0.0"), npm("a latest"), "a [1.0.0] [latest] unordered: Versions 1.0.0 and latest cannot be put in order.",
		},
		"a first install script": {
			npm("a 1.0.0"), npm("a 1.0.1 " + script), "a [1.0.0] [1.0.1] install_script: It has an install script, and had none.",
		},
		"an install script at the same version": {
			npm("a 1.0.0"), npm("a 1.0.0 " + script), "a [1.0.0] [1.0.0] install_script: Version 1.0.0 now has an install script.",
		},
		"an install script as before": {npm("a 1.0.0 " + script), npm("a 1.0.1 " + script), "a [1.0.0] [1.0.1]"},
		"an install script that the old format did not record": {
			`{"lockfileVersion": 3, "dependencies": {"a": {"version": "1.0.0"}}}`, npm("a 1.0.0 " + script),
			"1 in hasInstallScript | 1 in the project's own entry",
		},
		"another checksum": {
			npm("a 1.0.0 " + hashed("sha512-x")), npm("a 1.0.0 " + hashed("sha512-x sha512-y")),
			"a [1.0.0] [1.0.0] checksum: At the same version, 1.0.0, its checksum changed.",
		},
		"a stronger checksum": {npm("a 1.0.0 " + hashed("sha1-x")), npm("a 1.0.0 " + hashed("sha512-y")), "1 in integrity"},
		"a weaker checksum": {
			npm("a 1.0.0 " + hashed("sha512-x")), npm("a 1.0.0 " + hashed("sha1-y")),
			"a [1.0.0] [1.0.0] checksum: At the same version, 1.0.0, its checksum was replaced by a weaker kind.",
		},
		"a checksum of an unknown kind": {
			npm("a 1.0.0 " + hashed("sha512-x")), npm("a 1.0.0 " + hashed("sha513-x")),
			"a [1.0.0] [1.0.0] checksum: At the same version, 1.0.0, its checksum was removed.",
		},
		"an upgrade without a checksum": {
			npm("a 1.0.0 " + hashed("sha512-x")), npm("a 1.0.1"),
			"a [1.0.0] [1.0.1] checksum: Version 1.0.1 has no checksum, and the old one had.",
		},
		"a bundled copy, which has no checksum": {
			npm("a 1.0.0 " + hashed("sha512-x")), npm("a 1.0.0 "+hashed("sha512-x"), `b/a 1.0.0 "inBundle": true`),
			"1 in " + placesField,
		},
		"another registry": {
			npm("a 1.0.0"), npm("a 1.0.0 " + from(tarball)),
			"a [1.0.0] [1.0.0] source: Its source changed from the default registry to the registry https://example.com.",
		},
		"another package's file on the same registry": {
			npm("a 1.0.0 " + from(tarball)), npm("a 1.0.1 " + from("example.com/b/-/b-1.0.1.tgz")),
			"a [1.0.0] [1.0.1] source: Its source changed from the registry https://example.com " +
				"to the URL https://example.com/b/-/b-1.0.1.tgz.",
		},
		"a new package from the usual registry": {
			npm("a 1.0.0 " + from(tarball)), npm("a 1.0.0 "+from(tarball), "b 1.0.0 "+from("example.com/b/-/b-1.0.0.tgz")),
			"b [] [1.0.0]",
		},
		"a new package from elsewhere": {
			npm("b 1.0.0"), npm("b 1.0.0", "a 1.0.0 "+from(tarball)),
			"a [] [1.0.0] source: It comes from a new source: the registry https://example.com.",
		},
		"a new lockfile with one registry": {
			"", npm("a 1.0.0 " + from(tarball)), "a [] [1.0.0] | 1 in lockfileVersion | 1 in the project's own entry",
		},
		"one package in the place of another": {
			npm("a 1.0.0", "b 1.0.0"), npm(`a 1.0.0 "name": "b"`, "b 1.0.0"),
			"a [1.0.0] [] | b [1.0.0] [1.0.0] source: It is now installed as a, which was another package. | 1 in " + placesField,
		},
		"flags, edges and unknown keys": {
			npm(`a 1.0.0 "dev": true`), npm(`a 1.0.0 "dependencies": {"b": "1"}, "Resolved": "x"`),
			"1 in Resolved | 1 in dependencies | 1 in dev",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outcome(t, "package-lock.json", test.before, test.after); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestChangesInOtherFormatsAreListedOrCounted(t *testing.T) {
	const wheel, same = "example.com/pad-1.0-any sha256:a", "pad [1.0] [1.0] "
	const required = "module m\nrequire x.io/a v1.2.0\n"
	for name, test := range map[string]struct{ file, before, after, want string }{
		"a wheel is added": {"uv.lock", uv(wheel), uv(wheel, "example.com/pad-1.0-arm sha256:b"), "1 in wheels"},
		"a wheel's hash changes": {
			"uv.lock", uv(wheel), uv(wheel + "b"),
			same + "checksum: At the same version, 1.0, the checksum of pad-1.0-any.whl changed. | 1 in wheels",
		},
		"a wheel comes without a hash": {
			"uv.lock", uv(wheel), uv(wheel, "example.com/pad-1.0-arm"),
			same + "checksum: At the same version, 1.0, its checksum was removed. | 1 in wheels",
		},
		"every wheel is replaced": {
			"uv.lock", uv(wheel), uv("example.com/pad-1.0-1-any sha256:b"),
			same + "checksum: At the same version, 1.0, all its files are different ones. | 1 in wheels",
		},
		"a wheel is added from another server": {
			"uv.lock", uv(wheel), uv(wheel, "example.org/pad-1.0-arm sha256:b"),
			same + "source: Its source changed from the registry https://example.com/s to the server https://example.org. | 1 in wheels",
		},
		"Yarn's cache has a new key": {"yarn.lock", berry("8", "aa"), berry("10", "10/bb"), "1 in __metadata | 1 in checksum"},
		"one checksum claims a new key": {
			"yarn.lock", berry("10", "10/aa"), berry("10", "11/bb"),
			"a [1.0.0] [1.0.0] checksum: At the same version, 1.0.0, its checksum changed.",
		},
		"a module moves to its next major path": {
			"go.mod", required, "module m\nrequire x.io/a/v2 v2.0.0\n",
			"x.io/a [v1.2.0] [] | x.io/a/v2 [] [v2.0.0] major: Major upgrade from v1.2.0 to v2.0.0.",
		},
		"a module is replaced": {
			"go.mod", required, required + "replace x.io/a => ../a\n",
			"x.io/a [v1.2.0] [v1.2.0] source: Its source changed from the default registry to the folder ../a.",
		},
		"directives and comments change": {
			"go.mod", required, required + "// note\ngo 1.22\n", "1 in comments | 1 in go",
		},
		"go.sum chooses no versions": {"go.sum", "a v1.2.0 h1:x\n", "a v1.1.0 h1:y\n", "a [v1.2.0] [v1.1.0]"},
		"go.sum gains a go.mod": {
			"go.sum", "a v1.2.0 h1:x\n", "a v1.0.0/go.mod h1:y\na v1.2.0 h1:x\n", "1 in " + unusedField,
		},
		"the hash of a go.mod changes": {
			"go.sum", "a v1.0.0/go.mod h1:x\n", "a v1.0.0/go.mod h1:y\n",
			"a [] [] checksum: At the same version, v1.0.0, the checksum of go.mod changed.",
		},
		"a second hash stands beside the first": {
			"go.sum", "a v1.0.0 h1:x\n", "a v1.0.0 h1:y\na v1.0.0 h1:x\n",
			"a [v1.0.0] [v1.0.0] checksum: At the same version, v1.0.0, its checksum changed. | 1 in " + placesField,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outcome(t, test.file, test.before, test.after); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}
