package mcpserver

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

func TestAdvise(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		err  error
		want string
	}{
		{errors.New("plain"), "plain"},
		{model.BadRequest("no"), "bad_request: no"},
		{model.Errorf(model.CodeUnauthorized, "no"), "unauthorized: no; ask the user for a valid token (QUIRE_TOKEN)"},
		{model.Errorf(model.CodeForbidden, "no"), "forbidden: no; ask the user for a token that allows it"},
		{model.Errorf(model.CodePurged, "no"), "purged: no; pick another from list_reviews"},
		{&client.UnreachableError{Cause: io.EOF}, "; tell the user, and try again once the server runs"},
	} {
		if got := advise(test.err); !strings.HasSuffix(got.Error(), test.want) || !errors.Is(got, test.err) {
			t.Errorf("got %q, want it to wrap its cause and end in %q", got, test.want)
		}
	}
}

func TestAnOptionalArgumentHasOneType(t *testing.T) {
	t.Parallel()
	arguments := schemaOf[pageInput]().Properties
	for name, want := range map[string]string{"file": "integer", "path": "string", "review_id": "string"} {
		if got := arguments[name]; got.Type != want || got.Types != nil {
			t.Errorf("%s: got %q and %q, want only %q", name, got.Type, got.Types, want)
		}
	}
}
