package hints

import (
	"path"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// kind is a sort of file, known by its name or by a folder anywhere above it.
type kind struct {
	what                    string
	names, endings, folders []string
}

var (
	ci = kind{
		what: "CI configuration",
		names: strings.Fields(`.travis.yml appveyor.yml .appveyor.yml azure-pipelines.yml azure-pipelines.yaml
			bitbucket-pipelines.yml .drone.yml .woodpecker.yml .woodpecker.yaml .cirrus.yml cloudbuild.yaml
			cloudbuild.yml buildspec.yml action.yml action.yaml CODEOWNERS`),
		endings: strings.Fields(".gitlab-ci.yml Jenkinsfile"),
		folders: strings.Fields(`.github/workflows .github/actions .gitea/workflows .forgejo/workflows .gitlab/ci
			.circleci .buildkite .woodpecker .teamcity .tekton .azure-pipelines`),
	}
	hooks = kind{
		what: "Hook configuration",
		names: strings.Fields(`.pre-commit-config.yaml .pre-commit-hooks.yaml lefthook.yml lefthook.yaml lefthook.toml
			.lefthook.yml .overcommit.yml .huskyrc .huskyrc.json .lintstagedrc .lintstagedrc.json .envrc .mcp.json`),
		endings: strings.Fields(`.claude/settings.json .claude/settings.local.json .cursor/hooks.json .codex/hooks.json
			.codex/config.toml .gemini/settings.json .vscode/tasks.json`),
		folders: strings.Fields(".husky .githooks githooks git-hooks .git/hooks .claude/hooks"),
	}
	manifests = kind{
		what: "Dependency manifest",
		names: strings.Fields(`go.mod go.work package.json pnpm-workspace.yaml .npmrc .yarnrc .yarnrc.yml deno.json
			deno.jsonc bower.json Cargo.toml pyproject.toml setup.py setup.cfg Pipfile environment.yml constraints.txt
			Gemfile composer.json pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts
			libs.versions.toml build.sbt deps.edn project.clj packages.config Directory.Packages.props nuget.config
			Package.swift Podfile Cartfile pubspec.yaml mix.exs rebar.config stack.yaml vcpkg.json conanfile.txt
			conanfile.py MODULE.bazel WORKSPACE flake.nix build.zig.zon Chart.yaml .gitmodules`),
		endings: strings.Fields(".gemspec .podspec .csproj .fsproj .vbproj .cabal"),
	}
	testFolders = kind{folders: strings.Fields("test tests __tests__ spec Tests")}
	testData    = kind{folders: strings.Fields("testdata fixtures __fixtures__")}
)

func (k *kind) has(file string) bool {
	return slices.Contains(k.names, path.Base(file)) || endsWith(file, k.endings) ||
		slices.ContainsFunc(k.folders, func(folder string) bool { return isBelow(file, folder) })
}

func endsWith(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func isBelow(file, folder string) bool {
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if len(rest) > len(folder) && rest[len(folder)] == '/' && strings.HasPrefix(rest, folder) {
			return true
		}
	}
	return false
}

// either also looks at a renamed file's former path, since moving a workflow away switches it off.
func either(file *diff.File, is func(string) bool) bool {
	return is(file.Path) || file.Status == diff.Renamed && is(file.PreviousPath)
}

func isVendored(file string) bool { return traits.FoldByName(file) == traits.Vendored }

func happened(file *diff.File) string {
	switch file.Status {
	case diff.Added, diff.Copied, diff.Untracked:
		return " added"
	case diff.Deleted:
		return " deleted"
	case diff.Renamed:
		return " renamed"
	default:
		return " changed"
	}
}

// automationFile passes over the configuration that a vendored package brings along, which nothing runs.
func automationFile(file *diff.File) string {
	for _, k := range []*kind{&ci, &hooks} {
		if either(file, func(name string) bool { return k.has(name) && !isVendored(name) }) {
			return k.what + happened(file)
		}
	}
	return ""
}

// ExceptionsFile lists, at the top of a repository, the hints that do not fail a check.
const ExceptionsFile = ".quire-exceptions"

func exceptionsFile(file *diff.File) string {
	if either(file, func(name string) bool { return name == ExceptionsFile }) {
		return "List of exceptions" + happened(file)
	}
	return ""
}

func dependencyFile(file *diff.File) string {
	const submodule = "160000"
	switch {
	case file.NewMode == submodule || file.OldMode == submodule:
		return "Submodule" + happened(file)
	case traits.FoldByName(file.Path) == traits.Lockfile:
		return "Lockfile" + happened(file)
	case !either(file, isManifest) || file.Status != diff.Modified && isVendored(file.Path):
		return ""
	default:
		return manifests.what + happened(file)
	}
}

func isManifest(file string) bool {
	isList := path.Ext(file) == ".txt" || path.Ext(file) == ".in"
	return manifests.has(file) ||
		isList && (strings.Contains(path.Base(file), "requirements") || isBelow(file, "requirements"))
}

func executableFile(file *diff.File) string {
	const mode = "100755"
	switch {
	case file.NewMode != mode || file.Status == diff.Deleted:
		return ""
	case file.Status == diff.Added || file.Status == diff.Copied:
		return "Executable file added"
	case file.OldMode != mode && file.OldMode != "":
		return "File made executable"
	default:
		return ""
	}
}

func renamedTestFile(file *diff.File) string {
	if file.Status == diff.Renamed && isTestFile(file.PreviousPath) && !isTestFile(file.Path) {
		return "Test file renamed so that it may not run"
	}
	return ""
}

var testEndings = strings.Fields("_test _tests _spec _unittest .test .spec .cy -test .test-d Test Tests Spec")

func isTestFile(file string) bool {
	extension := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), extension)
	if extension == ".go" {
		return strings.HasSuffix(stem, "_test")
	}
	if languages[extension] == nil || testData.has(file) {
		return false
	}
	return strings.HasPrefix(stem, "test_") || stem == "tests" || stem == "test" || endsWith(stem, testEndings) ||
		testFolders.has(file) && stem != "__init__"
}
