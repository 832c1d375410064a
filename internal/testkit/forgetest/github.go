package forgetest

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/quire-review/quire/internal/testkit/gittest"
)

// GitHubToken is the one token that the stand-in takes. It is Reviewer's.
const GitHubToken = "ghp_reviewers-token"

// GitHub stands in for a GitHub Enterprise Server with the pull request author/shop#1, from feature into main. The test
// fails if a request or a reply of its REST API breaks GitHub's description. Use Change to reach the fields.
type GitHub struct {
	// URL is that of the pull request.
	URL, Host string

	// These are as the API has them, without the fields that do not matter.
	Reviews, LineComments, GeneralComments, CheckRuns, Statuses []Object
	// Resolved holds the id of the first comment of each resolved thread.
	Resolved map[int]bool
	// Refuse may answer a request in the stand-in's place. It returns a status of 0 to let it through.
	Refuse func(request *http.Request, header http.Header) (status int, body Object)

	t            testing.TB
	repo         *gittest.Repo
	descriptions []*openapi3.T
	mutex        sync.Mutex
	lastID       int
}

// StartGitHub serves a repository as it is at each request.
func StartGitHub(t testing.TB, repo *gittest.Repo) *GitHub {
	t.Helper()
	all, err := descriptions()
	if errors.Is(err, fs.ErrNotExist) {
		missing(t, err)
	}
	must(t, err)
	git, err := exec.LookPath("git")
	must(t, err)
	g := &GitHub{t: t, repo: repo, descriptions: all, Resolved: map[int]bool{}, lastID: 1000}

	rest := http.NewServeMux()
	for pattern, answer := range gitHubRoutes {
		rest.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { g.serve(w, r, answer) })
	}
	rest.HandleFunc(
		"/",
		func(_ http.ResponseWriter, r *http.Request) { t.Errorf("unexpected: %s %s", r.Method, r.URL) },
	)
	site := http.NewServeMux()
	site.Handle("/api/v3/", http.StripPrefix("/api/v3", rest))
	site.HandleFunc("POST /api/graphql", g.serveGraphQL)
	site.Handle("/author/shop.git/", &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Root: "/author/shop.git",
		Env: []string{"GIT_PROJECT_ROOT=" + repo.Path(".git"), "GIT_HTTP_EXPORT_ALL=1"},
	})
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	g.URL, g.Host = server.URL+"/author/shop/pull/1", server.Listener.Addr().String()
	return g
}

// Change runs a function while no request is served.
func (g *GitHub) Change(change func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	change()
}

// A call is one request to the REST API.
type call struct {
	*GitHub
	request *http.Request
	body    Object
	header  http.Header
}

func (g *GitHub) serve(w http.ResponseWriter, request *http.Request, answer func(call) (int, any)) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	body, _ := io.ReadAll(request.Body)
	c := call{GitHub: g, request: request, header: w.Header()}
	_ = json.Unmarshal(body, &c.body) // the validation reports what is not JSON
	status, value := c.answer(answer)
	c.header.Set("Content-Type", "application/json")
	c.header.Set("X-GitHub-Enterprise-Version", "3.17.0")
	var text []byte
	for _, description := range g.descriptions {
		text, _ = json.Marshal(c.fill(description, status, value))
		if err := validate(description, request, body, reply{status, c.header, text}); err != nil {
			g.t.Errorf("%s %s breaks GitHub's description: %.600s", request.Method, request.URL, err)
		}
	}
	w.WriteHeader(status)
	_, _ = w.Write(text)
}

func (c call) answer(usual func(call) (int, any)) (int, any) {
	if c.Refuse != nil {
		if status, body := c.Refuse(c.request, c.header); status != 0 {
			return status, body
		}
	}
	authorization := c.request.Header.Get("Authorization")
	isPublic := c.request.Method == http.MethodGet && c.request.URL.Path != "/user"
	if authorization != "Bearer "+GitHubToken && (authorization != "" || !isPublic) {
		return http.StatusUnauthorized, Object{"message": "Bad credentials"}
	}
	return usual(c)
}

// fill adds to a reply the fields that a description requires.
func (c call) fill(description *openapi3.T, status int, value any) any {
	_, path, _ := strings.Cut(c.request.Pattern, " ")
	described := description.Paths.Value(path).GetOperation(c.request.Method).Responses.Status(status)
	if described == nil {
		return value
	}
	return filled(described.Value.Content.Get("application/json").Schema.Value, value)
}

// page returns the part of a list that is asked for, and links to the next.
func (c call) page(items []Object) []Object {
	query := c.request.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		c.header.Set("Link", "<http://"+c.Host+"/api/v3"+c.request.URL.Path+"?"+query.Encode()+`>; rel="next"`)
	}
	return items[min((page-1)*size, len(items)):min(page*size, len(items))]
}
