package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/server"
)

// connection is a client of the server in QUIRE_URL, or else of the data folder in this process.
type connection struct {
	*client.Client
	key string
	at  datadir.Server
	// served is false when links lead nowhere until a server starts.
	served bool
	local  *site // nil with QUIRE_URL
}

// connect prefers a data folder that is named on the command line to QUIRE_URL. The caller closes the connection.
func connect(ctx context.Context, folder string) (*connection, error) {
	if origin := os.Getenv("QUIRE_URL"); origin != "" && folder == "" {
		return connectTo(origin, strings.TrimSpace(os.Getenv("QUIRE_TOKEN")))
	}
	s, err := openSite(ctx, folder, hub.Config{Driver: driver.New(driver.Native())})
	if err != nil {
		return nil, err
	}
	at, running := s.dir.Server()
	handler, err := s.handler(server.Config{Origin: at.Origin, PublicURL: at.PublicURL, Stopping: ctx.Done()})
	if err != nil {
		s.close()
		return nil, err
	}
	return &connection{Client: client.InProcess(handler, at.Origin, s.key), key: s.key, at: at, served: running, local: s}, nil
}

// connector is connect for packages that know only the client.
func connector(folder string) func(context.Context) (*client.Client, func(), error) {
	return func(ctx context.Context) (*client.Client, func(), error) {
		c, err := connect(ctx, folder)
		if err != nil {
			return nil, nil, err
		}
		return c.Client, c.close, nil
	}
}

func connectTo(origin, token string) (*connection, error) {
	if token == "" {
		return nil, errors.New("QUIRE_URL is set but QUIRE_TOKEN is not; the server's owner makes one with quire token create")
	}
	remote, err := client.New(origin, token, nil)
	if err != nil {
		return nil, fmt.Errorf("check QUIRE_URL and QUIRE_TOKEN: %w", err)
	}
	return &connection{Client: remote, key: token, at: datadir.Server{Origin: remote.Origin()}, served: true}, nil
}

func (c *connection) close() {
	if c.local != nil {
		c.local.close()
	}
}

// checkKey refuses to make a link that the running server would turn away.
func (c *connection) checkKey() error {
	if c.served && c.at.HasOtherKey(c.key) {
		return fmt.Errorf("the server at %s was started with another key; set QUIRE_KEY to that, or restart it", c.at.Origin)
	}
	return nil
}

// needRoom refuses a missing room, unless a token may supply it.
func (c *connection) needRoom(room string) error {
	if room == "" && c.local != nil {
		return usagef("name the room with --room")
	}
	return nil
}

// explain says in the terms of the command line why a server does not know the caller.
func explain(err error) error {
	if client.StatusOf(err) == http.StatusUnauthorized {
		return errors.New("the server does not accept QUIRE_TOKEN: it is wrong, expired or revoked")
	}
	return err
}

// An action is the work of a command that calls the API.
type action func(ctx context.Context, c *connection, args []string) error

// connected makes a command run an action.
func connected(cmd *cobra.Command, act action) *cobra.Command {
	var folder string
	addDataFlag(cmd, &folder)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := connect(cmd.Context(), folder)
		if err != nil {
			return err
		}
		defer c.close()
		return explain(act(cmd.Context(), c, args))
	}
	return cmd
}
