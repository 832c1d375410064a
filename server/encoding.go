package server

import (
	"bytes"
	"fmt"

	"github.com/a-h/templ"
	"github.com/bytedance/sonic"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/views"
)

// sonicSerializer uses ConfigStd, because sonic's default lets invalid UTF-8 through.
type sonicSerializer struct{}

func (sonicSerializer) Serialize(c echo.Context, value any, indent string) error {
	encoder := sonic.ConfigStd.NewEncoder(c.Response())
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

func (sonicSerializer) Deserialize(c echo.Context, value any) error {
	return sonic.ConfigStd.NewDecoder(c.Request().Body).Decode(value)
}

func render(c echo.Context, status int, component templ.Component) error {
	var html bytes.Buffer
	if err := component.Render(views.WithSettings(c.Request().Context(), settingsOf(c)), &html); err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	return c.HTMLBlob(status, html.Bytes())
}
