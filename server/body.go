package server

import (
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/bytedance/sonic"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
)

// limitBody refuses a body of more than limit bytes with tooLarge: at once if it says its length, and
// otherwise when that much has been read.
func limitBody(c echo.Context, limit int64, tooLarge error) error {
	request := c.Request()
	if request.ContentLength > limit {
		return tooLarge
	}
	request.Body = limitedBody{http.MaxBytesReader(nil, request.Body, limit), tooLarge}
	return nil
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

func bodyTooLarge(what string, limit int64) error {
	return model.Errorf(model.CodeTooLarge, "the limit for %s is %s", what, pack.SizeText(limit))
}

func (s *server) limitSmallBody(next echo.HandlerFunc) echo.HandlerFunc {
	tooLarge := bodyTooLarge("a request's body", s.maxBody)
	return func(c echo.Context) error {
		if err := limitBody(c, s.maxBody, tooLarge); err != nil {
			return err
		}
		return next(c)
	}
}

// readJSON decodes the body whatever its Content-Type, since curl's default is that of a form.
func readJSON[T any](c echo.Context) (value T, err error) {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return value, err
	}
	return decodeJSON[T](body)
}

func decodeJSON[T any](body []byte) (value T, err error) {
	if sonic.ConfigStd.Unmarshal(body, &value) != nil {
		err = model.BadRequest("the body is not the JSON object that this route takes")
	}
	return value, err
}

// done answers 204 unless a step failed.
func done(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// reply answers with a value as JSON, unless the step that made it failed.
func reply(c echo.Context, status int, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(status, value)
}

func createdOrFound(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}
