package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/quire-review/quire/internal/model"
)

const (
	// DefaultPartBytes is the size of a part, and of the largest archive that goes in one request.
	DefaultPartBytes = 4 << 20

	maxParts = 4096
	// maxQuerySummary keeps a request's URL within what proxies accept.
	maxQuerySummary = 1500
)

// Archive is the bytes of a review, which must not change while they are published.
type Archive struct {
	bytes  io.ReaderAt
	size   int64
	sha256 string
}

// NewArchive reads an archive once, to hash it.
func NewArchive(bytes io.ReaderAt, size int64) (Archive, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, io.NewSectionReader(bytes, 0, size))
	return Archive{bytes, size, hex.EncodeToString(hash.Sum(nil))}, err
}

// SHA256 returns the archive's hash in hex.
func (a Archive) SHA256() string { return a.sha256 }

// PublishOptions change how an archive is sent. The zero of each field means its default.
type PublishOptions struct {
	PartBytes int64
	// Patience is how long to go on trying a server that has stopped answering.
	Patience time.Duration
	// Progress receives each byte of the archive once, as it goes out or turns out to be stored.
	Progress io.Writer
}

// Publish sends an archive, and tries again after a dropped connection, a 429 or a 503. A later call with the same
// idempotency key and options resumes it. Without a key, one is made for this call alone.
func (c *Client) Publish(ctx context.Context, p model.Publication, archive Archive, options PublishOptions) (published model.Published, err error) {
	p.IdempotencyKey = cmp.Or(p.IdempotencyKey, rand.Text())
	if err := cmp.Or(model.CheckName("the idempotency key", p.IdempotencyKey), model.CheckText("the summary", p.Summary, model.MaxSummaryBytes)); err != nil {
		return published, err
	}
	if options.Progress != nil {
		archive.bytes = &watchedBytes{from: archive.bytes, progress: options.Progress}
	}
	paced := *c
	paced.sitsOutOutages = false
	u := upload{
		client: &paced, publication: p, archive: archive, retry: newRetry(options.Patience),
		partBytes: max(cmp.Or(options.PartBytes, DefaultPartBytes), archive.size/maxParts+1),
	}
	send := u.inParts
	if c.inProcess || archive.size <= u.partBytes && len(p.Summary) <= maxQuerySummary {
		send = u.whole
	}
	for {
		if published, err = send(ctx); err == nil {
			return published, nil
		}
		if err := u.retry.pause(ctx, err); err != nil {
			return published, err
		}
	}
}

type upload struct {
	client      *Client
	publication model.Publication
	archive     Archive
	partBytes   int64
	retry       *retry
}

func (u upload) whole(ctx context.Context) (model.Published, error) {
	p := u.publication
	return call[model.Published](ctx, u.client, request{
		method: http.MethodPost, path: "/reviews", key: p.IdempotencyKey, bytes: io.NewSectionReader(u.archive.bytes, 0, u.archive.size),
		query: query("room", p.Room, "agent", p.Agent, "repository", p.Repository, "summary", p.Summary),
	})
}

// inParts asks which parts the server has, and sends the others.
func (u upload) inParts(ctx context.Context) (model.Published, error) {
	parts := int((u.archive.size + u.partBytes - 1) / u.partBytes)
	state, err := call[model.Upload](ctx, u.client, request{
		method: http.MethodPost, path: "/uploads", json: model.UploadRequest{Publication: u.publication, SHA256: u.archive.sha256, Parts: parts},
	})
	if err != nil {
		return model.Published{}, err
	}
	if state.Review != nil {
		return *state.Review, nil
	}
	path := "/uploads/" + url.PathEscape(state.ID)
	u.retry.reach(len(state.Received))
	for number := range parts {
		start := int64(number) * u.partBytes
		part := io.NewSectionReader(u.archive.bytes, start, min(u.partBytes, u.archive.size-start))
		if slices.Contains(state.Received, number) {
			_, err = io.Copy(io.Discard, part) // moves the progress on
		} else {
			err = u.client.send(ctx, request{method: http.MethodPut, path: path + "/parts/" + strconv.Itoa(number), bytes: part})
		}
		if err != nil {
			return model.Published{}, err
		}
		u.retry.reach(number + 1)
	}
	return call[model.Published](ctx, u.client, request{method: http.MethodPost, path: path + "/complete"})
}

// watchedBytes reports the bytes that are read for the first time.
type watchedBytes struct {
	from     io.ReaderAt
	progress io.Writer
	reported atomic.Int64
}

func (w *watchedBytes) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := w.from.ReadAt(buffer, offset)
	if before, end := w.reported.Load(), offset+int64(n); end > before && w.reported.CompareAndSwap(before, end) {
		_, _ = w.progress.Write(buffer[max(before-offset, 0):n])
	}
	return n, err
}
