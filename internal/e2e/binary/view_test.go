package binary_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/report"
)

type viewer struct {
	URL, Origin, Key, Review string
	process                  *exec.Cmd
}

func (v viewer) kill() {
	_ = v.process.Process.Kill()
	_ = v.process.Wait()
}

func (s shell) view(cmd *exec.Cmd) viewer {
	s.t.Helper()
	stdout, err := cmd.StdoutPipe()
	s.Must(err)
	if cmd.Stderr == nil {
		cmd.Stderr = s.t.Output()
	}
	s.Must(cmd.Start())
	s.t.Cleanup(viewer{process: cmd}.kill)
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
	t.Parallel()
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
	t.Parallel()
	s := newShell(t)
	s.quire("pack", "HEAD", "-o", "x.quire")
	v := s.view(s.command("view", "x.quire", "--json", "--no-open", "--addr", "localhost:0"))
	_, archive := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/archive", v.Key)
	equal(t, "archive", archive, s.read("x.quire"))
	_, page := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/page?path=a.txt", v.Key)
	contains(t, s.quire("page", "x.quire", "a.txt", "--json"), page)
}

func TestDemo(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	v := s.view(s.command("--demo", "--json", "--no-open"))
	_, files := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/files", v.Key)
	contains(t, files, `"limit/limiter.go"`, `"renamed"`, `"deleted"`, `"warnings":[]`)

	_, reply := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/patterns", v.Key)
	analysis := decode[report.Page](t, reply)
	contains(t, analysis.Totals.Summary, "only change formatting", "their imports", "2 renames", "1 block moves")
	for path, line := range map[string]int64{"web/src/alerts.ts": 7, "forecast/curve.go": 27, "tools/load_readings.py": 10} {
		hasBug := func(span driver.ToRead) bool {
			return span.Path == path && span.Side == "after" && span.Line <= line && line <= span.EndLine
		}
		if !slices.ContainsFunc(analysis.ToRead, hasBug) {
			t.Errorf("the bug at %s:%d is folded", path, line)
		}
	}
	for _, unparsed := range analysis.Totals.Unparsed {
		equal(t, "reason for a file without a tree", unparsed.Code, "no_grammar")
	}
}

func TestViewKeepsOneReviewForOneChange(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("a.txt", "kept\nrewritten\n")
	first := s.view(s.command("--json", "--no-open"))
	first.kill()
	equal(t, "id of the same change", s.view(s.command("--json", "--no-open")).Review, first.Review)
	if other := s.view(s.command("HEAD", "--json", "--no-open")); other.Review == first.Review {
		t.Error("another change got the same id")
	}
	_, page := s.get(s.view(s.command("open", first.Review, "--addr", "0", "--json", "--no-open")).URL, "")
	contains(t, page, "rewritten")
}

func TestViewWithoutContentsNeitherStripsNorShowsAKeptReview(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("a.txt", "kept\nrewritten\n")
	whole := s.view(s.command("--json", "--no-open"))
	bare := s.view(s.command("--no-contents", "--json", "--no-open"))
	for v, want := range map[viewer]int{whole: http.StatusOK, bare: http.StatusNotFound} {
		status, _ := s.get(v.Origin+"/api/v1/reviews/"+v.Review+"/content?path=a.txt&side=after", v.Key)
		equal(t, "the status of its contents", http.StatusText(status), http.StatusText(want))
	}
	equal(t, "its id the next time", s.view(s.command("--no-contents", "--json", "--no-open")).Review, bare.Review)
}

// firstWarning starts a view and waits for its first line on standard error.
func (s shell) firstWarning(args ...string) (viewer, string) {
	cmd := s.command(append(args, "--json", "--no-open")...)
	stderr, err := cmd.StderrPipe()
	s.Must(err)
	v := s.view(cmd)
	line, err := bufio.NewReader(stderr).ReadString('\n')
	s.Must(err)
	return v, line
}

func TestViewWarnsOfADamagedArchive(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	damaged := []byte(s.pipe(samplePatch, "pack", "-o", "-"))
	damaged[60] ^= 1 // within the patch's frame
	s.Write("x.quire", string(damaged))
	_, warning := s.firstWarning("x.quire")
	contains(t, warning, "fails its check")
}

func TestViewWorksWithoutADataFolder(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	v, warning := s.with("QUIRE_DATA="+s.Path("a.txt"), "TMPDIR="+t.TempDir(), "TMP="+t.TempDir()).firstWarning("HEAD")
	contains(t, warning, "not kept")
	if _, page := s.get(v.URL, ""); !strings.Contains(page, `data-path="a.txt"`) {
		t.Errorf("got the page %s", page)
	}
}
