package hub

import (
	"context"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/driver"
)

const (
	// readerQuiet spans the gaps between the requests of one visit, in which the browser works.
	readerQuiet = 400 * time.Millisecond
	// maxPause is the longest that background work stands back at a time.
	maxPause = 2 * time.Second
)

// NoteReader says that someone has asked for rows, so that background work leaves them the processor.
func (h *Hub) NoteReader() { h.lastRead.Store(new(time.Now())) }

// Background returns the driver for one piece of work that nobody watches.
func (h *Hub) Background() *driver.Driver {
	p := &pacer{lastRead: h.lastRead.Load, allowed: maxPause, resumed: time.Now()}
	return h.Driver.Pausing(p.pause)
}

// A pacer holds work back while people read. The work earns its pauses by running, so that it still gets half of the
// time on a server that is never quiet.
type pacer struct {
	lastRead func() *time.Time

	mu      sync.Mutex
	allowed time.Duration
	resumed time.Time
}

func (p *pacer) pause(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	deadline := time.Now().Add(min(p.allowed+time.Since(p.resumed), maxPause))
	for read := p.lastRead(); read != nil; read = p.lastRead() {
		wait := min(readerQuiet-time.Since(*read), time.Until(deadline))
		if wait <= 0 || sleep(ctx, wait) != nil {
			break
		}
	}
	p.allowed, p.resumed = time.Until(deadline), time.Now()
}
