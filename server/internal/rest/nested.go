package rest

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/server/internal/web"
)

// An outerReply answers a request that calls the API in this process. It holds the status back until the first
// bytes of the body, so that a failure until then can still be answered as one.
type outerReply struct {
	out     *echo.Response
	status  int
	failure atomic.Pointer[error]
}

func (r *outerReply) Header() http.Header    { return r.out.Header() }
func (r *outerReply) WriteHeader(status int) { r.status = status }

func (r *outerReply) Write(data []byte) (int, error) {
	if err := r.release(); err != nil {
		return 0, err
	}
	return r.out.Write(data)
}

// release sends the status, or returns the failure that takes its place.
func (r *outerReply) release() error {
	if failure := r.failure.Load(); failure != nil {
		return *failure
	}
	if !r.out.Committed {
		r.out.WriteHeader(cmp.Or(r.status, http.StatusOK))
	}
	return nil
}

type outerReplyKey struct{}

// serveNested runs a handler that calls the API in this process. An outage that such a call meets fails the request.
func serveNested(c *web.Context, handler http.Handler) error {
	held := &outerReply{out: c.Response()}
	handler.ServeHTTP(held, c.Request().WithContext(context.WithValue(c.Ctx, outerReplyKey{}, held)))
	return held.release()
}

func FailOuterReply(ctx context.Context, outage error) {
	if outer, ok := ctx.Value(outerReplyKey{}).(*outerReply); ok {
		outer.failure.Store(&outage)
	}
}
