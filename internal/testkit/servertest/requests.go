package servertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Outcome is the status and, for an error of the API, its code.
func (r Reply) Outcome() string {
	var body struct{ Error struct{ Code string } }
	_ = json.Unmarshal([]byte(r.Body), &body)
	return strings.TrimSpace(fmt.Sprint(r.Status, " ", body.Error.Code))
}

// Open sends a request, with headers as names and values in turn, and follows no redirect.
func (s *Site) Open(method, path, body string, headers ...string) *http.Response {
	s.T.Helper()
	request, err := http.NewRequestWithContext(s.T.Context(), method, s.Origin+path, strings.NewReader(body))
	s.Must(err)
	if s.Key != "" {
		request.Header.Set("Authorization", "Bearer "+s.Key)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	s.Must(err)
	return response
}

// Do is Open that reads the whole response.
func (s *Site) Do(method, path, body string, headers ...string) Reply {
	s.T.Helper()
	response := s.Open(method, path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.Must(err)
	return Reply{response.StatusCode, response.Header, string(text)}
}

// Get is Do for a GET.
func (s *Site) Get(path string, headers ...string) Reply {
	s.T.Helper()
	return s.Do(http.MethodGet, path, "", headers...)
}

// JSON sends a request, requires a status, and decodes the reply.
func JSON[T any](s *Site, status int, method, path, body string, headers ...string) (value T) {
	s.T.Helper()
	reply := s.Do(method, path, body, headers...)
	if reply.Status != status {
		s.T.Fatalf("%s %s: got %d %s, want %d", method, path, reply.Status, reply.Body, status)
	}
	s.Must(json.Unmarshal([]byte(reply.Body), &value))
	return value
}

// PostForm sends fields as a browser does, as names and values in turn. A name that starts with "@" is that of a file.
func (s *Site) PostForm(path string, fields ...string) Reply {
	s.T.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		if name, isFile := strings.CutPrefix(fields[i], "@"); isFile {
			file, err := form.CreateFormFile("files", name)
			s.Must(err)
			_, err = file.Write([]byte(fields[i+1]))
			s.Must(err)
		} else {
			s.Must(form.WriteField(fields[i], fields[i+1]))
		}
	}
	s.Must(form.Close())
	return s.Do(http.MethodPost, path, body.String(), "Content-Type", form.FormDataContentType())
}

// Submit is PostForm for a form that must be accepted.
func (s *Site) Submit(path string, fields ...string) {
	s.T.Helper()
	if reply := s.PostForm(path, fields...); reply.Status != http.StatusSeeOther {
		s.T.Fatalf("%s: status %d: %s", path, reply.Status, reply.Body)
	}
}

// Threads returns the first page of a review's threads.
func (s *Site) Threads(review string) []model.Thread {
	s.T.Helper()
	return JSON[model.Threads](s, http.StatusOK, http.MethodGet, "/api/v1/reviews/"+review+"/comments", "").Threads
}
