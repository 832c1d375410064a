package binary_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/testkit/servertest"
)

// noisyPatch compresses badly, to about 16 bytes a row.
func noisyPatch(seed uint64, rows int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var patch strings.Builder
	fmt.Fprintf(
		&patch,
		"diff --git a/noise b/noise\nnew file mode 100644\n--- /dev/null\n+++ b/noise\n@@ -0,0 +1,%d @@\n",
		rows,
	)
	for range rows {
		fmt.Fprintf(&patch, "+%016x%016x\n", random.Uint64(), random.Uint64())
	}
	return patch.String()
}

// behind returns a shell that publishes to a server through fault, which may answer in its place.
func (s shell) behind(fault func(next http.Handler, w http.ResponseWriter, r *http.Request)) shell {
	site := servertest.Start(s.t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fault(next, w, r) })
	}})
	return s.with("QUIRE_URL="+site.Origin, "QUIRE_TOKEN="+site.Key)
}

func TestPushResumesWithoutSendingStoredParts(t *testing.T) {
	t.Parallel()
	var (
		mutex sync.Mutex
		sent  []string
	)
	s := newShell(t).behind(func(next http.Handler, w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			next.ServeHTTP(w, r)
			return
		}
		mutex.Lock()
		defer mutex.Unlock()
		switch sent = append(sent, path.Base(r.URL.Path)); len(sent) {
		case 2: // the connection drops within a part
			_, _ = io.CopyN(io.Discard, r.Body, 100)
			panic(http.ErrAbortHandler)
		case 4: // it drops once the part is stored
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case 5:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 6: // the command fails
			w.WriteHeader(http.StatusInsufficientStorage)
		default:
			next.ServeHTTP(w, r)
		}
	})
	s.Write("in.patch", noisyPatch(1, 4000))
	args := []string{
		"in.patch",
		"--room",
		"r",
		"--part-size",
		fmt.Sprint(len(s.quire("pack", "in.patch", "-o", "-"))/5 + 1),
	}
	s.refuse(1, "507", append([]string{"push"}, args...)...)
	equal(t, "reviews after the failure", s.listed(), "")
	turn := s.push(args...)
	equal(t, "reviews", s.listed(), turn.ID)
	mutex.Lock()
	defer mutex.Unlock()
	equal(t, "parts sent", strings.Join(sent, " "), "0 1 1 2 3 3 3 4")
}

func TestPushAfterALostAcknowledgementGivesOneReview(t *testing.T) {
	t.Parallel()
	var lost atomic.Bool
	s := newShell(t).behind(func(next http.Handler, w http.ResponseWriter, r *http.Request) {
		if lost.CompareAndSwap(false, true) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		next.ServeHTTP(w, r)
	})
	s.refuse(1, "500", "push", "HEAD", "--room", "r")
	stored := s.listed()
	equal(t, "the retry", s.push("HEAD", "--room", "r").ID, stored)
	equal(t, "reviews", s.listed(), stored)
}
