package client

import (
	"context"
	"io"
	"net/http"
	"sync"
)

// handlerTransport runs a handler for each request. Bodies stream both ways.
type handlerTransport struct{ handler http.Handler }

func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	served := request.Clone(ctx)
	served.RequestURI = request.URL.RequestURI()
	if served.Body == nil {
		served.Body = http.NoBody
	}
	reader, writer := io.Pipe()
	body := &handlerBody{PipeReader: reader, cancel: cancel}
	w := &pipeResponse{Writer: writer, header: http.Header{}, started: make(chan struct{})}
	body.handling.Go(func() {
		t.handler.ServeHTTP(w, served)
		_ = served.Body.Close()
		w.WriteHeader(http.StatusOK)
		writer.CloseWithError(ctx.Err())
	})
	<-w.started
	if err := ctx.Err(); err != nil { // a handler that is cancelled writes nothing, which is no success
		_ = body.Close()
		return nil, err
	}
	return &http.Response{StatusCode: w.status, Status: http.StatusText(w.status), Header: w.sent, Body: body}, nil
}

type handlerBody struct {
	*io.PipeReader
	cancel   context.CancelFunc
	handling sync.WaitGroup
}

// Close waits for the handler, so that the process does not end before it has cleaned up.
func (b *handlerBody) Close() error {
	err := b.PipeReader.Close()
	b.cancel()
	b.handling.Wait()
	return err
}

type pipeResponse struct {
	io.Writer
	header, sent http.Header
	status       int
	started      chan struct{}
}

func (w *pipeResponse) Header() http.Header { return w.header }

func (w *pipeResponse) WriteHeader(status int) {
	if w.status == 0 {
		w.status, w.sent = status, w.header.Clone()
		close(w.started)
	}
}

func (w *pipeResponse) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.Writer.Write(data)
}

func (w *pipeResponse) Flush() { w.WriteHeader(http.StatusOK) }
