//go:build unix

package hub_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestCommandsGetFactsAsTextAndATimeLimit(t *testing.T) {
	s := servertest.Start(t, servertest.Options{})
	out := filepath.Join(t.TempDir(), "out")
	t.Setenv("OUT", out)
	t.Setenv("QUIRE_TOKEN", "secret")
	s.Publish(model.Publication{Room: "r", Summary: "before any commands"}, []byte(servertest.Patch))

	ctx, stop := context.WithCancel(t.Context())
	stopped := hub.Commands{Hub: s.Hub, Timeout: 2 * time.Second, List: []hub.Command{
		{Event: model.EventPublished, Line: "sleep 600"},
		{Event: model.EventDeleted, Line: `echo wrong event >> "$OUT"`},
		{
			Event: model.EventPublished,
			Line:  `printf '%s %s %s%s' "$QUIRE_ROOM" "$QUIRE_FILES" "$QUIRE_SUMMARY" "$QUIRE_TOKEN" >> "$OUT"`,
		},
	}}.Start(ctx)
	s.Publish(model.Publication{Room: "r", Summary: "$(echo ran); `echo ran`"}, []byte(servertest.Patch))

	var got []byte
	for deadline := time.Now().Add(time.Minute); len(got) == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		got, _ = os.ReadFile(out)
	}
	stop()
	<-stopped
	if want := "r 1 $(echo ran); `echo ran`"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
