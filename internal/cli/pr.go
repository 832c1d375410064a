package cli

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/forge"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
)

// fetchedFolder, in the data folder, holds the repositories that code is fetched into. It may be deleted.
const fetchedFolder = "fetched"

type prCommand struct{ viewCommand }

func newPRCommand(env *process.Env) *cobra.Command {
	var c prCommand
	c.env = env
	cmd := &cobra.Command{
		Use:   "pr NUMBER|URL",
		Short: "Review a pull request on GitHub, Gitea or Forgejo",
		Long: `Opens a pull request with its threads and checks, and posts your review to it.
A NUMBER is looked up at the clone's remote upstream, or else origin.

Posting, and a private repository, need a token:
  GitHub             GH_TOKEN, GITHUB_TOKEN, or the login of gh
  GitHub Enterprise  GH_ENTERPRISE_TOKEN for the host GH_HOST, or the login of gh
  Gitea, Forgejo     GITEA_TOKEN for the server at GITEA_URL`,
		Example: `  quire pr 510
  quire pr https://github.com/OWNER/REPOSITORY/pull/510`,
		Args: atMost(1),
		RunE: withContext(c.run),
	}
	c.addServingFlags(cmd)
	c.addPathFlag(cmd)
	return cmd
}

func (c *prCommand) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usagef("%v", forge.ErrName)
	}
	listener, err := c.listen(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	engine, stopEngine := c.env.StartEngine(process.NativeAtFirst)
	defer stopEngine()
	client, pull, err := forge.Open(ctx, forge.Request{Name: args[0], Dir: c.env.Dir, Getenv: c.env.Getenv})
	if errors.Is(err, forge.ErrName) {
		return usagef("%v", err)
	}
	if err != nil {
		return err
	}
	local, err := installation.OpenOrTemporary(ctx, c.env, c.data, hub.Config{Driver: engine})
	if err != nil {
		return err
	}
	defer local.Close()
	kept, err := c.keepPull(ctx, local, client, pull)
	if err != nil {
		return err
	}
	listener = c.moveToUsualPort(ctx, listener, local.Key, kept.Series)

	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reading.Go(func() { c.readPull(ctx, local.Hub, kept) })
	return c.show(ctx, listener, local, kept)
}

// keepPull stores the change as the latest revision of the pull request's series.
func (c *prCommand) keepPull(
	ctx context.Context, local *installation.Installation, client *forge.Client, pull model.PullRequest,
) (kept model.StoredReview, err error) {
	announce := func() { c.env.Say("Fetching the code of %s.", pull.Name) }
	repository, err := client.Fetch(ctx, filepath.Join(string(local.Dir), fetchedFolder), pull, announce)
	if err != nil {
		return kept, err
	}
	in, err := input.Open(ctx, input.Request{Dir: repository, Name: pull.Base + "..." + pull.Head, Paths: c.paths})
	if err != nil {
		return kept, err
	}
	defer in.Close()
	// The title and description stay out of the archive, from which an agent could read them.
	in.SetTitle(pull.Name)
	series := model.Series{Key: model.Hash(pull.URL), Version: pull.Head}
	if kept, err = c.keep(ctx, local.Hub, in, series); err != nil {
		return kept, err
	}
	return kept, local.Hub.OpenPull(ctx, kept, pull, client)
}

func (c *prCommand) readPull(ctx context.Context, h *hub.Hub, kept model.StoredReview) {
	problems, err := h.ReadPull(ctx, kept)
	if ctx.Err() != nil {
		return
	}
	for _, problem := range problems {
		c.env.Warn("%s", problem)
	}
	if err != nil {
		c.env.Warn("could not keep the checks and threads: %v", err)
	}
}
