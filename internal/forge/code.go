package forge

import (
	"context"
	"encoding/base64"
	"path/filepath"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/model"
)

// Fetch returns a bare repository, somewhere in the folder cache, that has the commits of a pull request. If it has to
// fetch any, it calls announce first.
func (c *Client) Fetch(ctx context.Context, cache string, pull model.PullRequest, announce func()) (string, error) {
	source := git.Source{URL: c.site.JoinPath(c.owner, c.repository+".git").String(), Announce: announce}
	if c.token != "" {
		source.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+c.token))
	}
	folder := filepath.Join(cache, model.Hash(source.URL)[:16], c.repository+".git")
	err := git.Fetch(ctx, folder, source, pull.Base, pull.Head)
	if err != nil && ctx.Err() == nil {
		err = refused("cannot fetch the code of %s: %s", c.name(), c.quote(err.Error()))
	}
	return folder, err
}
