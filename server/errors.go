package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/views"
)

// failure is an error that is safe to show to the client.
type failure struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (f *failure) Error() string { return f.Message }

func badRequest(format string, args ...any) error {
	return &failure{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...)}
}

func (s *server) handleError(err error, c echo.Context) {
	if errors.Is(err, context.Canceled) || c.Response().Committed {
		return
	}
	f := s.explain(err)
	if strings.HasPrefix(c.Request().URL.Path, "/api/") {
		err = c.JSON(f.status, map[string]*failure{"error": f})
	} else {
		err = render(c, f.status, views.ErrorPage(errorTitle(f.status), sentence(f.Message), s.assets))
	}
	if err != nil {
		s.log.Debug("send an error reply", "error", err)
	}
}

// explain picks what the client learns of err. The text of an unexpected error goes only to the log.
func (s *server) explain(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	if errors.Is(err, ErrNoReview) {
		return &failure{http.StatusNotFound, "not_found", ErrNoReview.Error()}
	}
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return &failure{engineStatus(e.Code), e.Code, e.Message}
	}
	if e, ok := errors.AsType[*echo.HTTPError](err); ok {
		text := strings.ToLower(http.StatusText(e.Code))
		return &failure{e.Code, strings.ReplaceAll(text, " ", "_"), "this server has no route for that method and address"}
	}
	s.log.Error("request failed", "error", err)
	return &failure{http.StatusInternalServerError, "internal", "the server failed; its log has the cause"}
}

func engineStatus(code string) int {
	switch code {
	case "bad_request":
		return http.StatusBadRequest
	case "not_found":
		return http.StatusNotFound
	}
	return http.StatusUnprocessableEntity
}

func describePanic(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}

func errorTitle(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "This review needs its link"
	case http.StatusNotFound:
		return "Nothing here"
	case http.StatusUnprocessableEntity:
		return "This review cannot be read"
	}
	return http.StatusText(status)
}

func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}
