package rest

import (
	"bytes"
	"io"
	"net/http"

	"github.com/bytedance/sonic"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// readJSON decodes the body whatever its Content-Type, since curl's default is that of a form.
func readJSON[T any](c *web.Context) (value T, err error) {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return value, err
	}
	return decodeJSON[T](body)
}

// readOptionalJSON takes a request without a body as an empty object.
func readOptionalJSON[T any](c *web.Context) (value T, err error) {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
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
func done(c *web.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// reply answers with a value as JSON, unless the step that made it failed.
func reply(c *web.Context, status int, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(status, value)
}

func idempotencyKey(c *web.Context) string { return c.Request().Header.Get("Idempotency-Key") }

func createdOrFound(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}

// JSONSerializer uses ConfigStd, because sonic's default lets invalid UTF-8 through.
type JSONSerializer struct{}

func (JSONSerializer) Serialize(c echo.Context, value any, indent string) error {
	encoder := sonic.ConfigStd.NewEncoder(c.Response())
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

func (JSONSerializer) Deserialize(c echo.Context, value any) error {
	return sonic.ConfigStd.NewDecoder(c.Request().Body).Decode(value)
}
