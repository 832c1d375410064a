package git_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSettingsFromVariablesApply(t *testing.T) {
	ignore, config := filepath.Join(t.TempDir(), "ignore"), filepath.Join(t.TempDir(), "config")
	ignore = filepath.ToSlash(ignore)
	for name, variables := range map[string]map[string]string{
		"a global file": {"GIT_CONFIG_GLOBAL": config},
		"a system file": {"GIT_CONFIG_SYSTEM": config, "GIT_CONFIG_NOSYSTEM": "0"},
		"git -c":        {"GIT_CONFIG_PARAMETERS": "'core.excludesFile=" + ignore + "' 'core.quotePath=false'"},
		"pairs": {
			"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_0": "core.excludesFile", "GIT_CONFIG_VALUE_0": ignore,
			"GIT_CONFIG_KEY_1": "diff.suppressBlankEmpty", "GIT_CONFIG_VALUE_1": "true",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := seeded(t)
			r.Must(os.WriteFile(ignore, []byte(".env\n"), 0o600))
			r.Git("config", "--file", config, "core.excludesFile", ignore)
			r.Git("config", "--file", config, "core.quotePath", "false")
			r.Write("é", "one\n\n")
			r.Commit("More")
			r.Write("é", "uno\n\n")
			r.Write(".env", "PASSWORD=example\n")
			r.Write("large", string(make([]byte, 2000)))
			for name, value := range variables {
				t.Setenv(name, value)
			}
			t.Setenv("GIT_DIFF_OPTS", "--unified=0")
			t.Setenv("GIT_LITERAL_PATHSPECS", "1")
			t.Setenv("GIT_TRACE", "1")
			_, patch := workingTree(t, r)
			expect(t, patch, 1, `+++ "b/\303\251"`+"\n@@ -1,2 +1,2 @@\n-one\n+uno\n \n")
		})
	}
}

func TestAHookSeesTheIndexThatIsBeingCommitted(t *testing.T) {
	r, other := seeded(t), seeded(t)
	for _, each := range []string{"a.txt", "dir/b.txt"} {
		r.Write(each, "changed\n")
	}
	r.Git("add", "--all")
	r.Must(os.Rename(r.Path(".git/index"), r.Path(".git/index.lock")))
	t.Setenv("GIT_INDEX_FILE", r.Path(".git/index.lock"))
	change, err := open(t, r).StagedSince(t.Context(), "")
	expect(t, read(t, change, err), 2, "+changed\n")
	change, err = open(t, other).StagedSince(t.Context(), "")
	expect(t, read(t, change, err), 0)
}
