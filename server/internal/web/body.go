package web

import (
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
)

// LimitBody refuses a body of more than limit bytes with tooLarge: at once if it says its length, and
// otherwise when that much has been read.
func LimitBody(c echo.Context, limit int64, tooLarge error) error {
	request := c.Request()
	if request.ContentLength > limit {
		return tooLarge
	}
	request.Body = LimitReader(request.Body, limit, tooLarge)
	return nil
}

// LimitReader fails with tooLarge past limit bytes, and with a refusal if the bytes stop coming.
func LimitReader(body io.ReadCloser, limit int64, tooLarge error) io.ReadCloser {
	return limitedBody{ReadCloser: http.MaxBytesReader(nil, body, limit), tooLarge: tooLarge}
}

type limitedBody struct {
	io.ReadCloser
	tooLarge error
}

func (b limitedBody) Read(data []byte) (int, error) {
	n, err := b.ReadCloser.Read(data)
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return n, b.tooLarge
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, model.Errorf(model.CodeStalled, "the request's body stopped coming, and nothing was stored")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, model.Errorf(model.CodeIncompleteBody, "the request's body ended early, and nothing was stored")
	}
	return n, err
}

func BodyTooLarge(what string, limit int64) error {
	return model.Errorf(model.CodeTooLarge, "the limit for %s is %s", what, pack.SizeText(limit))
}

func LimitSmallBody(limit int64) echo.MiddlewareFunc {
	tooLarge := BodyTooLarge("a request's body", limit)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if err := LimitBody(c, limit, tooLarge); err != nil {
				return err
			}
			return next(c)
		}
	}
}
