package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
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
	return Archive{bytes: bytes, size: size, sha256: hex.EncodeToString(hash.Sum(nil))}, err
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
func (c *Client) Publish(
	ctx context.Context, p model.Publication, a Archive, o PublishOptions,
) (model.Published, error) {
	p.IdempotencyKey = cmp.Or(p.IdempotencyKey, rand.Text())
	if err := model.CheckName("the idempotency key", p.IdempotencyKey); err != nil {
		return model.Published{}, err
	}
	if err := model.CheckText("the summary", p.Summary, model.MaxSummaryBytes); err != nil {
		return model.Published{}, err
	}
	if o.Progress != nil {
		a.bytes = &watchedBytes{from: a.bytes, progress: o.Progress}
	}
	u := &upload{
		client: *c, publication: p, archive: a, patience: cmp.Or(o.Patience, defaultPatience),
		partBytes: max(cmp.Or(o.PartBytes, DefaultPartBytes), a.size/maxParts+1),
	}
	u.client.sitsOutOutages = false
	u.pace.patience = u.patienceWith
	send := u.inParts
	if c.inProcess || a.size <= u.partBytes && len(p.Summary) <= maxQuerySummary {
		send = u.whole
	}
	return retry(ctx, &u.pace, func() (model.Published, error) { return send(ctx) })
}

type upload struct {
	client      Client
	publication model.Publication
	archive     Archive
	partBytes   int64
	patience    time.Duration

	pace      pace
	connected bool
	furthest  int
}

func (u *upload) patienceWith(failure error) time.Duration {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](failure)
	_, notTLS := errors.AsType[tls.RecordHeaderError](failure)
	if !IsUnreachable(failure) || untrusted || notTLS { // waiting does not mend these
		return 0
	}
	if network, ok := errors.AsType[*net.OpError](failure); ok && network.Op == "dial" && !u.connected {
		return min(u.patience, absentPatience)
	}
	u.connected = true
	return u.patience
}

// reach notes that the server holds this many parts. Patience starts anew whenever the upload gets further.
func (u *upload) reach(parts int) {
	u.connected = true
	if parts > u.furthest {
		u.furthest = parts
		u.pace.Reset()
	}
}

func (u *upload) whole(ctx context.Context) (model.Published, error) {
	p, whole := u.publication, io.NewSectionReader(u.archive.bytes, 0, u.archive.size)
	r := request{method: http.MethodPost, path: "/reviews", key: p.IdempotencyKey, bytes: whole}
	r = r.with("room", p.Room).with("agent", p.Agent).with("repository", p.Repository).with("summary", p.Summary)
	return call[model.Published](ctx, &u.client, r)
}

// inParts asks which parts the server has, and sends the others.
func (u *upload) inParts(ctx context.Context) (model.Published, error) {
	parts := int((u.archive.size + u.partBytes - 1) / u.partBytes)
	plan := model.UploadRequest{Publication: u.publication, SHA256: u.archive.sha256, Parts: parts}
	state, err := call[model.Upload](ctx, &u.client, post("/uploads", plan))
	if err != nil {
		return model.Published{}, err
	}
	if state.Review != nil {
		return *state.Review, nil
	}
	path := "/uploads/" + url.PathEscape(state.ID)
	u.reach(len(state.Received))
	for n := range parts {
		start := int64(n) * u.partBytes
		part := io.NewSectionReader(u.archive.bytes, start, min(u.partBytes, u.archive.size-start))
		if slices.Contains(state.Received, n) {
			_, err = io.Copy(io.Discard, part) // moves the progress on
		} else {
			err = u.client.send(ctx, request{method: http.MethodPut, path: fmt.Sprint(path, "/parts/", n), bytes: part})
		}
		if err != nil {
			return model.Published{}, err
		}
		u.reach(n + 1)
	}
	return call[model.Published](ctx, &u.client, post(path+"/complete", nil))
}

// watchedBytes reports the bytes that are read for the first time.
type watchedBytes struct {
	from     io.ReaderAt
	progress io.Writer
	reported atomic.Int64
}

func (w *watchedBytes) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := w.from.ReadAt(buffer, offset)
	before, end := w.reported.Load(), offset+int64(n)
	if end > before && w.reported.CompareAndSwap(before, end) {
		_, _ = w.progress.Write(buffer[max(before-offset, 0):n])
	}
	return n, err
}
