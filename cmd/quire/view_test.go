package main_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"testing"
)

type viewer struct {
	URL, Origin, Key, Review string
	process                  *exec.Cmd
}

func (s shell) view(cmd *exec.Cmd) viewer {
	s.t.Helper()
	stdout, err := cmd.StdoutPipe()
	s.Must(err)
	cmd.Stderr = s.t.Output()
	s.Must(cmd.Start())
	s.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	s.Must(err)
	v := decode[viewer](s.t, line)
	v.process = cmd
	return v
}

// get follows redirects with cookies, as a browser does.
func (s shell) get(url, key string) (int, string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, url, nil)
	s.Must(err)
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	jar, err := cookiejar.New(nil)
	s.Must(err)
	response, err := (&http.Client{Jar: jar}).Do(request)
	s.Must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	s.Must(err)
	return response.StatusCode, string(body)
}

func TestViewIsTheDefaultCommand(t *testing.T) {
	s := newShell(t)
	s.Write("a.txt", "kept\nrewritten\n")
	v := s.view(s.command("--json", "--no-open"))
	_, page := s.get(v.URL, "")
	contains(t, page, `data-path="a.txt"`, "rewritten")
	if status, _ := s.get(v.Origin+"/reviews/"+v.Review, ""); status != http.StatusUnauthorized {
		t.Errorf("without the key: got status %d", status)
	}
}

func TestViewServesAnArchiveAsItIs(t *testing.T) {
	s := newShell(t)
	s.quire("pack", "HEAD", "-o", "x.quire")
	v := s.view(s.command("view", "x.quire", "--json", "--no-open", "--addr", "localhost:0"))
	_, archive := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/archive", v.Key)
	equal(t, "archive", archive, s.read("x.quire"))
	_, page := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/page?path=a.txt", v.Key)
	contains(t, s.quire("page", "x.quire", "a.txt", "--json"), page)
}

func TestDemo(t *testing.T) {
	s := newShell(t)
	v := s.view(s.command("--demo", "--json", "--no-open"))
	_, files := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/files", v.Key)
	contains(t, files, `"limit/limiter.go"`, `"renamed"`, `"deleted"`, `"warnings":[]`)
}
