// Package forgetest gives tests a pull request: on a real Gitea, or on a stand-in for GitHub that is held to GitHub's
// own description of its API. Both are on loopback.
package forgetest

import (
	"os"
	"testing"
	"time"
)

// The users of a forge. Author owns the repository and has opened the pull request.
const (
	Author   = "author"
	Reviewer = "reviewer"
)

// missing skips a test for want of something that .ci/install gets.
func missing(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("QUIRE_REQUIRE_SERVICES") == "1" {
		t.Fatal(err)
	}
	t.Skip(err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually repeats a step until it succeeds, for what Gitea does some time after a push.
func Eventually(step func() error) (err error) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err = step(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}
