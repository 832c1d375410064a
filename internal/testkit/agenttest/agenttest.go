// Package agenttest runs the makers' own Gemini CLI and Codex against a scripted model on loopback, for tests.
package agenttest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// Agent is one program with a home folder and a model of its own.
type Agent struct {
	*Model
	t       testing.TB
	program string
	args    []string
	env     []string
}

// Program returns an agent where .ci/install puts it. Without one it skips the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(servicetest.InTools("agents", "node_modules", ".bin", name))
	if err != nil && os.Getenv("QUIRE_REQUIRE_SERVICES") == "1" {
		t.Fatalf("QUIRE_REQUIRE_SERVICES=1, but %s is not installed; run .ci/install", name)
	}
	if err != nil {
		t.Skipf("%s is not installed; run .ci/install", name)
	}
	return path
}

const geminiSettings = `{
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false},
	"security": {"auth": {"selectedType": "gemini-api-key"}, "environmentVariableRedaction": {"enabled": true}}
}`

const codexSettings = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
otel = { exporter = "none", metrics_exporter = "none" }
features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }
model_providers.scripted = { name = "scripted", base_url = %q, request_max_retries = 0, stream_max_retries = 0 }
`

// New prepares "gemini" or "codex". It trusts the project and its hooks, and asks before nothing. Of this process's
// variables it gets none, only env.
func New(t testing.TB, name string, env ...string) *Agent {
	t.Helper()
	home := t.TempDir()
	a := &Agent{t: t, program: Program(t, name), env: append(env, "HOME="+home)}
	var path, settings string
	if name == "gemini" {
		a.Model = newModel(t, ":streamGenerateContent", writeGemini)
		path, settings = ".gemini/settings.json", geminiSettings
		a.args = []string{"--yolo", "--model", "gemini-2.5-flash", "--prompt"}
		a.env = append(a.env,
			"GOOGLE_GEMINI_BASE_URL="+a.origin, "GEMINI_API_KEY=none", "GEMINI_CLI_TRUST_WORKSPACE=true")
	} else {
		a.Model = newModel(t, "/responses", writeCodex)
		path, settings = ".codex/config.toml", fmt.Sprintf(codexSettings, a.origin)
		a.args = []string{
			"exec", "--trust", "--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox",
		}
	}
	path = filepath.Join(home, path)
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return a
}

// Run gives the agent a prompt in a folder, and returns what it printed. The model must get through all the steps.
func (a *Agent) Run(dir, prompt string, steps ...Step) string {
	a.t.Helper()
	a.script(steps)
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, a.program, append(a.args, prompt)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, a.env, time.Second
	output, err := cmd.CombinedOutput()
	if asked := len(a.Requests()); err != nil || asked != len(steps) {
		a.t.Fatalf("the agent asked its model %d times, want %d: %v\n%s", asked, len(steps), err, output)
	}
	return string(output)
}
