package pack

import (
	"context"
	"errors"
	"io"
	"runtime"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// framesAhead bounds memory at about 20 MiB. It is enough to keep the compressors busy while the
	// engine loads.
	framesAhead = 128
	maxWorkers  = 8
)

// A frame is one piece of a stream, on its way through a compressor.
type frame struct {
	text, compressed []byte
	done             chan struct{}
}

func (f *frame) wait() []byte {
	<-f.done
	return f.compressed
}

// A frameStream cuts a stream into frames and compresses them on all cores, ahead of its reader.
type frameStream struct {
	ordered chan *frame
	free    chan *frame
	err     error           // set before ordered is closed
	ctx     context.Context // it lives as long as the stream
	stop    context.CancelFunc
}

// compress starts reading source. The caller must call stop.
func compress(ctx context.Context, source io.Reader) *frameStream {
	s := &frameStream{ordered: make(chan *frame, framesAhead), free: make(chan *frame, framesAhead+2)}
	s.ctx, s.stop = context.WithCancel(ctx)
	go func() {
		defer close(s.ordered)
		s.err = driver.Recovering(func() error { return s.read(source) })
	}()
	return s
}

func (s *frameStream) read(source io.Reader) error {
	work := make(chan *frame, framesAhead+2)
	defer close(work)
	for n := 0; ; n++ {
		f, err := s.fill(source)
		if err != nil && !errors.Is(err, errStreamEnd) {
			return err
		}
		if len(f.text) == 0 {
			return nil
		}
		if n < min(runtime.GOMAXPROCS(0), maxWorkers) {
			if err := startWorker(work); err != nil {
				return err
			}
		}
		work <- f
		select {
		case s.ordered <- f:
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
		if err != nil {
			return nil // the stream ended within this frame
		}
	}
}

var errStreamEnd = errors.New("end of the stream")

// fill reads one frame. It does not use io.ReadFull, which would make a source that reports being cut
// look like one that ended.
func (s *frameStream) fill(source io.Reader) (*frame, error) {
	var f *frame
	select {
	case f = <-s.free:
	default:
		f = &frame{text: make([]byte, diff.FrameSize)}
	}
	f.text = f.text[:0]
	f.done = make(chan struct{})
	for len(f.text) < diff.FrameSize {
		n, err := source.Read(f.text[len(f.text):diff.FrameSize])
		f.text = f.text[:len(f.text)+n]
		if err == io.EOF { // only a bare EOF is a clean end
			return f, errStreamEnd
		}
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

func startWorker(work <-chan *frame) error {
	compressor, err := archive.NewCompressor()
	if err != nil {
		return err
	}
	go func() {
		for f := range work {
			f.compressed = compressor.Frame(f.compressed[:0], f.text)
			close(f.done)
		}
	}()
	return nil
}

// each passes the frames to use in order. Unless it fails, use must wait for its frame.
func (s *frameStream) each(use func(*frame) error) error {
	for {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case f, open := <-s.ordered:
			if !open {
				return s.err
			}
			if err := use(f); err != nil {
				return err
			}
			s.free <- f
		}
	}
}
