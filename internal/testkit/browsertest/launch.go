package browsertest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

var firefoxNames = []string{
	"firefox", "firefox-esr",
	"/Applications/Firefox.app/Contents/MacOS/firefox",
	`C:\Program Files\Mozilla Firefox\firefox.exe`,
}

//go:embed firefox.prefs
var firefoxPreferences string

// launch starts Firefox with a new profile, and returns the address of its BiDi server.
func (f *Firefox) launch() string {
	f.t.Helper()
	path := executable(f.t, "Firefox", "QUIRE_FIREFOX", firefoxNames)
	profile := f.newProfile()
	cmd := exec.CommandContext(f.ctx, path,
		"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile, "XDG_CACHE_HOME="+profile, "XDG_CONFIG_HOME="+profile,
		"MOZ_CRASHREPORTER_DISABLE=1",
		"MOZ_REMOTE_SETTINGS_DEVTOOLS=1") // without it, a release build ignores services.settings.server
	f.check("start Firefox", cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	f.t.Cleanup(func() {
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		<-ended
	})
	for {
		var server struct {
			Host string `json:"ws_host"`
			Port int    `json:"ws_port"`
		}
		text, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		if err == nil && json.Unmarshal(text, &server) == nil {
			return "ws://" + net.JoinHostPort(server.Host, strconv.Itoa(server.Port))
		}
		select {
		case <-ended:
			f.t.Fatalf("%s ended before it listened: %v", path, cmd.ProcessState)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// newProfile makes a profile whose traffic, unless it is for loopback, ends at a proxy that refuses it.
func (f *Firefox) newProfile() string {
	f.t.Helper()
	refuse := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }
	proxy := httptest.NewServer(http.HandlerFunc(refuse))
	f.t.Cleanup(proxy.Close)
	host, port, err := net.SplitHostPort(proxy.Listener.Addr().String())
	f.check("proxy", err)
	preferences := []byte(firefoxPreferences)
	for _, scheme := range []string{"http", "ssl"} {
		preferences = fmt.Appendf(preferences, "user_pref(\"network.proxy.%s\", %q);\n", scheme, host)
		preferences = fmt.Appendf(preferences, "user_pref(\"network.proxy.%s_port\", %s);\n", scheme, port)
	}
	// Not TempDir, which fails the test if a process that is still ending writes one more file.
	profile, err := os.MkdirTemp("", "quire-firefox-*")
	f.check("profile", err)
	f.t.Cleanup(func() { _ = os.RemoveAll(profile) })
	f.check("profile", os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o600))
	return profile
}
