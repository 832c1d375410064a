package serving

import (
	"io"
	"log/slog"
	"regexp"
	"sync"
	"time"
)

const (
	// maxBacklog is the bytes of log that may wait for a slow reader.
	maxBacklog = 4 << 20
	// gatherTime lets a busy server write many lines at once.
	gatherTime = 5 * time.Millisecond
	flushTime  = time.Second
)

// NewLog returns a log that never holds up a request, and a function that writes out its last lines.
func NewLog(out io.Writer, json bool, level slog.Level) (log *slog.Logger, flush func()) {
	b := &backlog{out: out, more: make(chan struct{}, 1), closing: make(chan struct{}), closed: make(chan struct{})}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: hideSecrets}
	if json {
		log = slog.New(slog.NewJSONHandler(b, options))
	} else {
		log = slog.New(slog.NewTextHandler(b, options))
	}
	go b.drain(log)
	return log, b.close
}

// secrets are the places in which a driver's error or a command's output may quote one. The first group stays.
var secrets = []*regexp.Regexp{
	regexp.MustCompile(`(://)[^\s/]*:[^\s]*(@)`),
	regexp.MustCompile(`(://[^\s?"]*\?)[^\s"]+`),
	regexp.MustCompile(`(?i)((?:password|secret|token|key)=|bearer )(?:'[^']*'|[^\s"&]+)`),
}

// hideSecrets looks only at text that others wrote. Quire's own values hold no secret.
func hideSecrets(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key != "error" && attr.Key != "output" {
		return attr
	}
	text := attr.Value.String()
	for _, secret := range secrets {
		text = secret.ReplaceAllString(text, "${1}[hidden]${2}")
	}
	return slog.String(attr.Key, text)
}

// backlog takes whole lines, and drops those for which it has no room.
type backlog struct {
	out                   io.Writer
	more, closing, closed chan struct{}

	mu      sync.Mutex
	lines   []byte
	dropped int
}

func (b *backlog) Write(line []byte) (int, error) {
	b.mu.Lock()
	if len(b.lines) < maxBacklog {
		b.lines = append(b.lines, line...)
	} else {
		b.dropped++
	}
	b.mu.Unlock()
	select {
	case b.more <- struct{}{}:
	default:
	}
	return len(line), nil
}

// take swaps the waiting lines for an empty buffer.
func (b *backlog) take(spare []byte) (lines []byte, dropped int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	lines, dropped = b.lines, b.dropped
	b.lines, b.dropped = spare[:0], 0
	return lines, dropped
}

func (b *backlog) drain(log *slog.Logger) {
	defer close(b.closed)
	var lines []byte
	for closing := false; !closing || len(lines) > 0; {
		select {
		case <-b.more:
			time.Sleep(gatherTime)
		case <-b.closing:
			closing = true
		}
		var dropped int
		lines, dropped = b.take(lines)
		if dropped > 0 {
			log.Error("lines were dropped, because the log is read too slowly", "lines", dropped)
		}
		if len(lines) > 0 {
			_, _ = b.out.Write(lines) // there is nowhere else to report it
		}
	}
}

func (b *backlog) close() {
	close(b.closing)
	select {
	case <-b.closed:
	case <-time.After(flushTime):
	}
}
