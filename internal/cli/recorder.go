package cli

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
)

// spoolPatience is short, since a capture that cannot be sent now loses nothing by waiting in the spool.
const spoolPatience = 5 * time.Second

// newRecorder keeps captures in a data folder, or in the default one for "". It opens no database and no
// connection until it has something to send.
func newRecorder(folder string) (*capture.Recorder, error) {
	dir, err := datadir.Find(folder)
	if err != nil {
		return nil, err
	}
	captures, err := dir.Folder("captures")
	return &capture.Recorder{Folder: captures, Publisher: publisher{folder}}, err
}

// publisher sends to wherever connect leads.
type publisher struct{ folder string }

func (p publisher) Destination() string {
	if origin := os.Getenv("QUIRE_URL"); origin != "" && p.folder == "" {
		return strings.TrimSuffix(origin, "/")
	}
	return "the local data folder"
}

func (p publisher) PublishFile(ctx context.Context, publication model.Publication, path string) (model.Published, error) {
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
	to, err := connect(ctx, p.folder)
	if err != nil {
		return model.Published{}, err
	}
	defer to.close()
	return to.Publish(ctx, publication, archive, client.PublishOptions{Patience: spoolPatience})
}

func (p publisher) Caller(ctx context.Context) (model.Caller, error) {
	to, err := connect(ctx, p.folder)
	if err != nil {
		return model.Caller{}, err
	}
	defer to.close()
	return to.Me(ctx)
}

// openCommand returns the command that shows a review while no server runs, and otherwise "".
func openCommand(folder, review string) string {
	if os.Getenv("QUIRE_URL") != "" && folder == "" {
		return ""
	}
	if dir, err := datadir.Find(folder); err == nil {
		if _, running := dir.Server(); running {
			return ""
		}
	}
	return "quire open " + review
}
