// Package browser_test drives the pages in Chromium and Firefox, against a real server in the same process.
package browser_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func expect(t *testing.T, reply servertest.Reply, want string) {
	t.Helper()
	if got := reply.Outcome(); got != want {
		t.Errorf("got %s (%.200s), want %s", got, reply.Body, want)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	return value
}
