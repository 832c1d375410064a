package binary_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

// turnOfTeam is a review that was acknowledged, with its comment.
type turnOfTeam struct{ review, comment string }

// firstLine is one that no other turn has.
func firstLine(turn int) string { return strings.Split(crashPatch(turn), "\n")[5][1:] }

func remark(turn int) string { return fmt.Sprintf("Remark %d.", turn) }

// work uploads a turn in parts, comments on it, and reads it.
func (b *balancer) work(ctx context.Context, turn int) (done turnOfTeam) {
	patch, key := crashPatch(turn), fmt.Sprint(turn)
	upload := "/api/v1/uploads/" + b.create(ctx, post("/api/v1/uploads", model.UploadRequest{
		Publication: model.Publication{
			Room:           "r",
			Agent:          key,
			IdempotencyKey: key,
		},
		Parts:  2,
		SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(patch))),
	}))
	b.do(ctx, call{"PUT", upload + "/parts/0", patch[:len(patch)/2], nil})
	b.do(ctx, call{"PUT", upload + "/parts/1", patch[len(patch)/2:], nil})
	done.review = b.create(ctx, post(upload+"/complete", ""))
	done.comment = b.create(ctx, post(
		"/api/v1/reviews/"+done.review+"/comments",
		map[string]any{
			"path": "noise",
			"side": model.SideAfter,
			"line": 1,
			"body": remark(turn),
		},
		"Idempotency-Key",
		key,
	))
	b.read(ctx, turn, done)
	return done
}

// read requires the right page, and the comment exactly once.
func (b *balancer) read(ctx context.Context, turn int, done turnOfTeam) {
	page := b.do(ctx, get(model.ReviewPath(done.review)))
	if b.err == nil &&
		(!strings.Contains(page, firstLine(turn)) || !strings.Contains(page, remark(turn)) || !strings.Contains(page, "</html>")) {
		b.err = fmt.Errorf("the page of turn %d lacks its first line, its comment or its end:\n%.3000s", turn, page)
	}
	threads := b.do(ctx, get("/api/v1/reviews/"+done.review+"/comments"))
	if b.err == nil &&
		(!strings.Contains(threads, done.comment) || strings.Count(threads, `"body":"`+remark(turn)) != 1) {
		b.err = fmt.Errorf("turn %d should have the one comment %s: %s", turn, done.comment, threads)
	}
}

func TestTeamLosesNothingWhenAServerPostgreSQLAndS3AreKilled(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	var acknowledged sync.Map
	var begun, finished atomic.Int64
	var enough atomic.Bool
	for i := range 2 {
		workers.Go(func() {
			b := &balancer{team: m, next: i}
			for !enough.Load() {
				turn := int(begun.Add(1))
				done := b.work(ctx, turn)
				if earlier, ok := acknowledged.Load(turn / 2); ok {
					b.read(ctx, turn/2, earlier.(turnOfTeam))
				}
				if b.err != nil {
					t.Errorf("turn %d: %v", turn, b.err)
					cancel()
					return
				}
				acknowledged.Store(turn, done)
				finished.Add(1)
			}
		})
	}
	goOn := func() {
		for goal := finished.Load() + 3; finished.Load() < goal; time.Sleep(10 * time.Millisecond) {
			m.Must(ctx.Err())
		}
	}
	refuses := func(calls ...call) {
		for server := range m.servers {
			for _, c := range calls {
				if _, header := m.ask(server, 503, c); header.Get("Retry-After") == "" {
					t.Errorf("%s %s: no Retry-After", c.method, c.path)
				}
			}
		}
	}
	publish := post("/api/v1/reviews?room=refused", samplePatch)
	body, _ := m.ask(1, 201, post("/api/v1/reviews?room=cold", crashPatch(0)))
	cold := decode[model.Published](t, body).ID // server 0 has none of it in its cache once it has restarted

	goOn()
	m.kill(0)
	goOn()
	m.start(0)
	goOn()
	m.database.Kill()
	refuses(publish, get("/api/v1/reviews"), get("/"))
	m.database.Restart()
	goOn()
	m.bucket.Kill()
	refuses(publish)
	m.ask(0, 503, get(model.ReviewPath(cold)))
	m.ask(0, 503, get("/api/v1/reviews/"+cold+"/archive", "Range", "bytes=100-199"))
	m.bucket.Restart()
	goOn()
	enough.Store(true)
	workers.Wait()
	m.Must(ctx.Err())

	// A server that starts afresh has no cache, so it shows what is stored.
	m.kill(0)
	m.kill(1)
	m.start(1)
	m.ask(1, 200, post("/api/v1/collect", ""))
	whole, b := &crashingServer{shell: m.shell}, &balancer{team: m}
	var err error
	whole.client, err = client.New(m.servers[1].Origin, m.key, nil)
	m.Must(err)
	for turn, done := range acknowledged.Range {
		b.read(ctx, turn.(int), done.(turnOfTeam))
		m.Must(b.err)
		whole.checkWhole(done.(turnOfTeam).review, turn.(int))
	}
	listed := 0
	for cursor := new(""); cursor != nil; {
		body, _ := m.ask(1, 200, get("/api/v1/reviews?cursor="+*cursor))
		page := decode[model.Reviews](t, body)
		listed, cursor = listed+len(page.Reviews), page.NextCursor
	}
	equal(t, "reviews listed", fmt.Sprint(listed), fmt.Sprint(finished.Load()+1))
	t.Logf("%d turns were acknowledged", finished.Load())
	m.checkLogHasNoSecret()
}
