package pages

import (
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/views"
)

func errorTitle(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "This page needs its link"
	case http.StatusNotFound:
		return "Nothing here"
	case http.StatusUnprocessableEntity:
		return "This review cannot be read"
	case http.StatusTooManyRequests:
		return "Too many requests"
	case http.StatusServiceUnavailable:
		return "Unavailable for the moment"
	}
	return http.StatusText(status)
}

func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}

// RenderError answers with the page of a refusal.
func RenderError(c echo.Context, status int, refusal *model.Error, assets views.Assets) error {
	return render(c, status, views.ErrorPage(errorTitle(status), sentence(refusal.Message), assets))
}
