package binary_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// crashingServer is a quire serve that is killed and started again on one data folder.
type crashingServer struct {
	shell
	viewer
	client *client.Client
}

// whileAlive dials only while the server lives, since its port is anyone's afterwards.
type whileAlive struct{ alive context.Context }

func (w whileAlive) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := w.alive.Err(); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c *crashingServer) start() (dying context.CancelFunc) {
	c.viewer = c.serve()
	alive, dying := context.WithCancel(c.t.Context())
	var err error
	c.client, err = client.New(c.Origin, c.Key, whileAlive{alive})
	c.Must(err)
	return dying
}

func crashPatch(turn int) string { return noisyPatch(uint64(turn), 4000) }

// prepare returns a publish that tries once. Odd turns go in parts.
func (c *crashingServer) prepare(turn int) func() (model.Published, error) {
	packed := patchtest.Pack(c.t, []byte(crashPatch(turn)))
	archive, err := client.NewArchive(bytes.NewReader(packed), int64(len(packed)))
	c.Must(err)
	options := client.PublishOptions{Patience: time.Nanosecond, PartBytes: int64(turn%2) * 20 << 10}
	p := model.Publication{Room: "r", Summary: fmt.Sprint(turn), IdempotencyKey: fmt.Sprint(turn)}
	return func() (model.Published, error) { return c.client.Publish(c.t.Context(), p, archive, options) }
}

func TestKilledServerLosesNoReviewAndShowsNoPartialOne(t *testing.T) {
	t.Parallel()
	const kills = 50
	c := &crashingServer{shell: newShell(t)}
	random := rand.New(rand.NewPCG(3, 50))
	acknowledged := map[string]int{} // the turn of each review
	dying := c.start()
	var took [2]time.Duration // by a whole publish, and by one in parts
	for turn := kills; turn < kills+4; turn++ {
		publish, began := c.prepare(turn), time.Now()
		published, err := publish()
		c.Must(err)
		acknowledged[published.ID], took[turn%2] = turn, time.Since(began)
	}
	interrupted := 0
	for turn := range kills {
		publish, killed := c.prepare(turn), make(chan struct{})
		time.AfterFunc(time.Duration(1.25*random.Float64()*float64(took[turn%2])), func() {
			defer close(killed)
			dying()
			c.kill()
		})
		first, err := publish()
		<-killed
		// The window follows the machine's load, so that kills go on falling on both sides of the acknowledgement.
		if _, unreachable := errors.AsType[*client.UnreachableError](err); unreachable {
			interrupted++
			took[turn%2] += took[turn%2] / 8
		} else {
			c.Must(err)
			took[turn%2] -= took[turn%2] / 4
			acknowledged[first.ID] = turn
		}
		dying = c.start()
		c.checkLatest(turn, first.ID)
		again, err := publish()
		c.Must(err)
		acknowledged[again.ID] = turn
	}
	t.Logf("%d of %d kills came before the acknowledgement", interrupted, kills)
	list, err := c.client.Reviews(t.Context(), client.Filter{Limit: 200})
	c.Must(err)
	if interrupted == 0 || len(list.Reviews) != kills+4 || len(acknowledged) != kills+4 {
		t.Fatalf(
			"%d reviews are listed and %d were acknowledged, want %d; %d were interrupted",
			len(list.Reviews),
			len(acknowledged),
			kills+4,
			interrupted,
		)
	}
	for _, review := range list.Reviews {
		c.checkWhole(review.ID, acknowledged[review.ID])
	}
}

// checkLatest looks before a retry can mend anything: the turn is whole, or else absent and unacknowledged.
func (c *crashingServer) checkLatest(turn int, acknowledged string) {
	list, err := c.client.Reviews(c.t.Context(), client.Filter{Limit: 1})
	c.Must(err)
	latest := list.Reviews[0]
	if acknowledged != "" && latest.ID != acknowledged {
		c.t.Fatalf("turn %d was acknowledged and is lost", turn)
	}
	if latest.Summary == fmt.Sprint(turn) {
		c.checkWhole(latest.ID, turn)
	}
}

func (c *crashingServer) checkWhole(id string, turn int) {
	body, err := c.client.Download(c.t.Context(), id)
	c.Must(err)
	defer body.Close()
	stored, err := io.ReadAll(body)
	c.Must(err)
	source := patchtest.Source(stored)
	c.Must(pack.Verify(c.t.Context(), driver.New(driver.Native()), source))
	var patch strings.Builder
	c.Must(pack.WritePatch(&patch, source, "contribution"))
	equal(c.t, fmt.Sprint("patch of turn ", turn), patch.String(), crashPatch(turn))
}
