package cli

import (
	"context"
	"log/slog"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/server"
)

// site is an open data folder. The caller closes it.
type site struct {
	dir       datadir.Dir
	key       string
	keyFile   string // "" unless the key is from a file that lasts, outside the folder
	hub       *hub.Hub
	temporary bool
}

func addDataFlag(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "data", "", "the data `folder`, instead of QUIRE_DATA or the system's place for it")
}

func openSite(ctx context.Context, folder string, config hub.Config) (*site, error) {
	return storage{folder: folder}.withEnvironment().withServersKey().open(ctx, config)
}

func (place storage) open(ctx context.Context, config hub.Config) (s *site, err error) {
	s = &site{keyFile: place.lastingKeyFile()}
	if s.dir, err = datadir.Find(place.folder); err != nil {
		return nil, err
	}
	if err := s.dir.CheckWritable(); err != nil {
		return nil, err
	}
	if err := place.check(s.dir); err != nil {
		return nil, err
	}
	if s.key, err = place.ownerKey(s.dir); err != nil {
		return nil, err
	}
	if config.Log == nil {
		config.Log = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	}
	if s.hub, err = s.dir.OpenHubOn(ctx, place.Stores, config); err != nil {
		return nil, err
	}
	if place.serving {
		if err := s.dir.RecordStores(place.Stores); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

// openSiteOrTemporary falls back on a folder that lasts until close.
func openSiteOrTemporary(ctx context.Context, folder string, config hub.Config) (*site, error) {
	s, err := openSite(ctx, folder, config)
	if err == nil || ctx.Err() != nil {
		return s, err
	}
	warn("this review is not kept, because the data folder cannot be used: " + err.Error())
	if folder, err = os.MkdirTemp("", "quire-data-*"); err != nil {
		return nil, err
	}
	if s, err = (storage{folder: folder}).open(ctx, config); err != nil {
		_ = os.RemoveAll(folder)
		return nil, err
	}
	s.temporary = true
	return s, nil
}

func (s *site) handler(config server.Config) (http.Handler, error) {
	config.Hub, config.Key = s.hub, s.key
	return server.New(config)
}

func (s *site) close() {
	_ = s.hub.Close() // all that was acknowledged is durable already
	if s.temporary {
		_ = os.RemoveAll(string(s.dir))
	}
}
