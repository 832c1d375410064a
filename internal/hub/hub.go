// Package hub has every use case of Quire's. It joins the database, the blobs and the engine, and is the only caller
// of the store. A use case takes its caller, and has the model check what they may do; one that takes a review or an
// upload relies on the caller having got it from the hub. A publish is acknowledged only after its bytes, and then its
// row, are on disk.
package hub

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// Default limits.
const (
	DefaultMaxPatchBytes = pack.DefaultMaxBytes
	DefaultMaxIngests    = 4
)

// Config is what a hub needs. The zero of each limit means its default.
type Config struct {
	Blobs  blob.Store
	Driver *driver.Driver
	// Scratch is a folder for drafts of blobs.
	Scratch string
	Log     *slog.Logger
	// Now is the clock, if that is not the system's.
	Now func() time.Time

	// MaxPatchBytes limits the patches of one review, after decompression.
	MaxPatchBytes int64
	// MaxIngests bounds how many reviews are indexed at once.
	MaxIngests int
	// Retention is the age at which a turn's contents are purged; 0 keeps them for good.
	Retention time.Duration
}

// Hub is safe for concurrent use, also beside other processes on the same data.
type Hub struct {
	Config
	records
	store        *store.Store
	ingests      chan struct{}
	ingestsBegun atomic.Int64
	derivations  *semaphore.Weighted
	lastRead     atomic.Pointer[time.Time]
	lastEvent    lastEventCache
	awaited      atomic.Pointer[awaitedSend]
	pull         atomic.Pointer[openPull]
	// expectedCommits has the work of ExpectCommits, by review.
	expectedCommits sync.Map
	analyses        *analysisQueue
	// analysisRules has the number of the rules of each analysis that was read, by its blob, which never changes.
	analysisRules *lru.Cache[string, int64]
}

// New returns a hub, which takes over the database. It starts nothing; a server also runs Maintain and
// AnalysePublished.
func New(database *store.Store, config Config) *Hub {
	config.MaxPatchBytes = cmp.Or(config.MaxPatchBytes, DefaultMaxPatchBytes)
	config.MaxIngests = cmp.Or(config.MaxIngests, DefaultMaxIngests)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	if config.Now != nil {
		database.Now = config.Now
	}
	config.Blobs = database.WithGenerations(config.Blobs)
	h := &Hub{Config: config, records: database, store: database, analyses: newAnalysisQueue()}
	h.ingests = make(chan struct{}, config.MaxIngests)
	h.derivations = semaphore.NewWeighted(maxDerivations)
	h.analysisRules, _ = lru.New[string, int64](maxKnownRules) // it refuses only a size below 1
	return h
}

// Close abandons the analyses under way, each at its next step, and closes the database.
func (h *Hub) Close() error {
	h.analyses.close()
	return h.store.Close()
}

// MaxUploadBytes limits a review as it is sent. Beside its patches, an archive may hold contents and an index.
func (h *Hub) MaxUploadBytes() int64 { return h.MaxPatchBytes + h.MaxPatchBytes/4 + 4096 }

// TooLarge is the refusal of a review past the limit.
func (h *Hub) TooLarge() error {
	return model.Errorf(model.CodeTooLarge,
		"patch too large: the limit for one review is %s", pack.SizeText(h.MaxPatchBytes))
}

// IngestsBegun counts the reviews whose indexing has begun in this process.
func (h *Hub) IngestsBegun() int64 { return h.ingestsBegun.Load() }

// IngestsActive counts the reviews that are being indexed.
func (h *Hub) IngestsActive() int { return len(h.ingests) }

// startIngest takes one of the bounded slots, or refuses at once.
func (h *Hub) startIngest() (end func(), err error) {
	select {
	case h.ingests <- struct{}{}:
		h.ingestsBegun.Add(1)
		return func() { <-h.ingests }, nil
	default:
		return nil, model.Errorf(model.CodeTooManyIngests,
			"the server is at its limit of %d simultaneous ingests; try again shortly", h.MaxIngests)
	}
}

// sleep waits for a time, or returns the error of ctx if that ends first.
func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

// draftOf copies a stream into a draft. The caller discards it.
func (h *Hub) draftOf(content io.Reader) (*blob.Draft, error) {
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(draft, content); err != nil {
		draft.Discard()
		return nil, err
	}
	return draft, nil
}

// storeBlob makes a draft durable. The write that refers to the blob ends the lease, or else releaseAfter does.
func (h *Hub) storeBlob(ctx context.Context, draft *blob.Draft) (store.Lease, error) {
	lease, err := h.store.Lease(ctx, draft.Key())
	if err != nil {
		return "", err
	}
	return lease, h.releaseAfter(ctx, lease, h.Blobs.Put(ctx, draft))
}

// releaseAfter gives up a lease if the step that needed it has failed, and returns that failure.
func (h *Hub) releaseAfter(ctx context.Context, lease store.Lease, failure error) error {
	if failure != nil {
		h.report("release a blob", h.store.Release(context.WithoutCancel(ctx), lease))
	}
	return failure
}

// report logs the failure of a step that will be tried again or does not matter to the caller.
func (h *Hub) report(step string, err error) {
	if err != nil {
		h.Log.Warn(step, "error", err)
	}
}
