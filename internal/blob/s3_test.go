package blob

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// withoutCredentials keeps the user's own from a test.
func withoutCredentials(t *testing.T) {
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY", "AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_SESSION_TOKEN",
		"MINIO_ROOT_USER", "MINIO_ROOT_PASSWORD", "MINIO_ACCESS_KEY", "MINIO_SECRET_KEY"} {
		t.Setenv(name, "")
	}
	for _, name := range []string{"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "none"))
	}
}

func testRefusals(t *testing.T, server *servicetest.S3) {
	withoutCredentials(t)
	address := server.URL()
	parsed, err := url.Parse(address)
	must(t, err)
	secret, _ := parsed.User.Password()
	anonymous := strings.Replace(address, parsed.User.String()+"@", "", 1)
	for wrong, want := range map[string]string{
		strings.Replace(address, "@quire/", "@other/", 1): "no such bucket",
		strings.Replace(address, secret, secret+"x", 1):   "credentials are missing or wrong",
		strings.Replace(address, "//quire:", "//who:", 1): "credentials are missing or wrong",
		anonymous: "credentials are missing or wrong",
	} {
		_, err := OpenURL(t.Context(), wrong)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) ||
			errors.Is(err, model.ErrUnavailable) {
			t.Errorf("%s: got %v, want %q without the secret", wrong, err, want)
		}
	}
	t.Setenv("AWS_ACCESS_KEY_ID", parsed.User.Username())
	t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
	wantContent(t, open(t, address), put(t, open(t, anonymous), noise(10)), noise(10))
}

func wantUnavailable(t *testing.T, step string, err error) {
	t.Helper()
	if !errors.Is(err, model.ErrUnavailable) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) ||
		errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%s: got %v, want unavailable and nothing else", step, err)
	}
}

func testOutage(t *testing.T, server *servicetest.S3) {
	address, content := server.URL(), noise(blockBytes+1)
	store := open(t, address)
	key, late := put(t, store, content), draftOf(t, noise(5))
	server.Kill()
	_, err := readAll(t, store, key)
	wantUnavailable(t, "read", err)
	wantUnavailable(t, "put", store.Put(t.Context(), late))
	wantUnavailable(t, "delete", store.Delete(t.Context(), key))
	_, err = OpenURL(t.Context(), address)
	wantUnavailable(t, "open", err)
	server.Restart()
	wantContent(t, store, key, content)
	must(t, store.Put(t.Context(), late))
	wantContent(t, store, late.Key(), noise(5))
}

func TestBrokenAnswersAreUnavailable(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"a gateway's error": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no upstream", http.StatusBadGateway) },
		"no answer":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"half a body": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
			w.Header().Set("Content-Length", "10")
			_, _ = io.WriteString(w, "12345")
		},
	} {
		routes := http.NewServeMux()
		routes.Handle("/bucket/key", answer)
		server := httptest.NewServer(routes)
		_, err := readAll(t, open(t, "s3://a:b@bucket?region=r&endpoint="+server.URL), "key")
		wantUnavailable(t, name, err)
		server.Close()
	}
}

func TestADeleteWithoutAnAnswerIsNotRepeated(t *testing.T) {
	var deletes atomic.Int64
	routes := http.NewServeMux()
	routes.HandleFunc("DELETE /bucket/key", func(w http.ResponseWriter, _ *http.Request) {
		if deletes.Add(1) == 1 {
			w.WriteHeader(http.StatusGatewayTimeout)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	store := open(t, "s3://a:b@bucket?region=r&endpoint="+server.URL)
	sent := store.Delete(t.Context(), "key")
	wantUnavailable(t, "delete", sent)
	server.Close()
	_ = store.Delete(t.Context(), "key") // may go out on the connection that was open
	if unsent := store.Delete(t.Context(), "key"); errors.Is(sent, ErrNotSent) || !errors.Is(unsent, ErrNotSent) {
		t.Errorf("a delete that was sent got %v, and one that found no server %v", sent, unsent)
	}
}

func TestBadURLsAreExplainedWithoutTheSecret(t *testing.T) {
	for address, want := range map[string]string{
		"s3://key:hush/hush@bucket":                  "percent-encode",
		"s3://key:12/hush@bucket":                    "percent-encode",
		"s3://key:12?hush@bucket":                    "percent-encode",
		"s3://key:hush%@bucket":                      "percent-encode",
		"s3://key:hush@/prefix":                      "a bucket must follow",
		"s3://key:hush@store.test:9000/bucket":       "?endpoint=",
		"s3://key:hush@bucket?secret=hush":           `no option "secret"`,
		"s3://key:hush@bucket?cache=1KiB":            "at least 8.0 MiB",
		"s3://key:hush@bucket?endpoint=ftp://a.test": "endpoint must be",
		"s3://key:hush@bucket?credentials=hush":      "credentials can only be",
		"s3://hush@bucket":                           "both parts",
	} {
		if _, err := parseS3(
			address,
		); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q without the secret", address, err, want)
		}
	}
	t.Chdir(t.TempDir())
	for _, address := range []string{"gs://key:hush@bucket", "s3:/bucket/prefix"} {
		if _, err := OpenURL(t.Context(), address); err == nil || !strings.Contains(err.Error(), "must be s3://") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
