package installation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server"
)

// spoolPatience is short, since a capture that cannot be sent now loses nothing by waiting in the spool.
const spoolPatience = 5 * time.Second

// Destination is the installation that a command calls. It opens no database and no connection until it is used.
type Destination struct {
	Env *process.Env
	// Folder is a data folder that is named on the command line, which goes before QUIRE_URL.
	Folder string
}

// remoteOrigin returns "" for a data folder.
func (d Destination) remoteOrigin() string {
	if d.Folder != "" {
		return ""
	}
	return d.Env.Getenv("QUIRE_URL")
}

// Connection is a client of the server in QUIRE_URL, or else of the data folder in this process.
type Connection struct {
	*client.Client
	Key    string
	Server datadir.Server
	// Served is false when links lead nowhere until a server starts.
	Served bool
	// Local is nil with QUIRE_URL.
	Local *Installation
}

// Connect reaches the destination. The caller closes the connection.
func (d Destination) Connect(ctx context.Context) (*Connection, error) {
	if origin := d.remoteOrigin(); origin != "" {
		return connectRemote(origin, strings.TrimSpace(d.Env.Getenv("QUIRE_TOKEN")))
	}
	local, err := openFolder(ctx, d.Env, d.Folder, hub.Config{Driver: driver.New(driver.Native())})
	if err != nil {
		return nil, err
	}
	at, running := local.Dir.Server()
	handler, err := local.Handler(server.Config{Origin: at.Origin, PublicURL: at.PublicURL, Stopping: ctx.Done()})
	if err != nil {
		local.Close()
		return nil, err
	}
	direct := client.InProcess(handler, at.Origin, local.Key)
	return &Connection{Client: direct, Key: local.Key, Server: at, Served: running, Local: local}, nil
}

func connectRemote(origin, token string) (*Connection, error) {
	if token == "" {
		return nil, errors.New("QUIRE_URL is set but QUIRE_TOKEN is not; " +
			"the server's owner makes one with quire token create")
	}
	remote, err := client.New(origin, token, nil)
	if err != nil {
		return nil, fmt.Errorf("check QUIRE_URL and QUIRE_TOKEN: %w", err)
	}
	return &Connection{Client: remote, Key: token, Server: datadir.Server{Origin: remote.Origin()}, Served: true}, nil
}

// Close closes a local installation.
func (c *Connection) Close() {
	if c.Local != nil {
		c.Local.Close()
	}
}

// CheckKey refuses to make a link that the running server would turn away.
func (c *Connection) CheckKey() error {
	if c.Served && c.Server.HasOtherKey(c.Key) {
		const advice = "set QUIRE_KEY to that, or restart it"
		return fmt.Errorf("the server at %s was started with another key; %s", c.Server.Origin, advice)
	}
	return nil
}

// Client is Connect for packages that know only the client.
func (d Destination) Client(ctx context.Context) (c *client.Client, release func(), err error) {
	connection, err := d.Connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	return connection.Client, connection.Close, nil
}

// OpenCommand returns the command that shows a review while no server runs, and otherwise "".
func (d Destination) OpenCommand(review string) string {
	if d.remoteOrigin() != "" {
		return ""
	}
	if dir, err := FindDir(d.Env, d.Folder); err == nil {
		if _, running := dir.Server(); running {
			return ""
		}
	}
	return "quire open " + review
}

// Recorder keeps captures in the data folder, and publishes them to the destination.
func (d Destination) Recorder() (*capture.Recorder, error) {
	dir, err := FindDir(d.Env, d.Folder)
	if err != nil {
		return nil, err
	}
	captures, err := dir.Folder("captures")
	return &capture.Recorder{Folder: captures, Publisher: d}, err
}

// Destination is the name under which captures wait in the spool.
func (d Destination) Destination() string {
	if origin := d.remoteOrigin(); origin != "" {
		return strings.TrimSuffix(origin, "/")
	}
	return "the local data folder"
}

// PublishFile publishes an archive from the spool.
func (d Destination) PublishFile(ctx context.Context, p model.Publication, path string) (model.Published, error) {
	file, err := os.Open(path)
	if err != nil {
		return model.Published{}, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return model.Published{}, err
	}
	archive, err := client.NewArchive(file, size)
	if err != nil {
		return model.Published{}, err
	}
	to, err := d.Connect(ctx)
	if err != nil {
		return model.Published{}, err
	}
	defer to.Close()
	return to.Publish(ctx, p, archive, client.PublishOptions{Patience: spoolPatience})
}

// Caller returns whom the destination takes this process for.
func (d Destination) Caller(ctx context.Context) (model.Caller, error) {
	to, err := d.Connect(ctx)
	if err != nil {
		return model.Caller{}, err
	}
	defer to.Close()
	return to.Me(ctx)
}
