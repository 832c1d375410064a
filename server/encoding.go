package server

import (
	"bytes"
	"fmt"
	"sync"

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

var pageBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func render(c echo.Context, status int, component templ.Component) error {
	html := pageBuffers.Get().(*bytes.Buffer)
	defer pageBuffers.Put(html)
	html.Reset()
	if err := component.Render(views.WithSettings(c.Request().Context(), settingsOf(c)), html); err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	return c.HTMLBlob(status, html.Bytes())
}
