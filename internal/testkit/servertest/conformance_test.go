package servertest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// TestConformance runs the tests of the server and the hub again, with their data in PostgreSQL and S3.
func TestConformance(t *testing.T) {
	args, asked := os.LookupEnv("QUIRE_CONFORMANCE")
	if !asked {
		t.Skip("QUIRE_CONFORMANCE is not set; run .ci/conformance")
	}
	database, bucket := servicetest.StartPostgres(t), servicetest.StartS3(t)
	cmd := exec.CommandContext(
		t.Context(),
		"go",
		append([]string{"test", "-count=1", "../../../server", "../../hub"}, strings.Fields(args)...)...)
	cmd.Env = append(
		os.Environ(),
		servertest.DatabaseVariable+"="+database.URL,
		servertest.BlobsVariable+"="+bucket.URL(),
		"QUIRE_SKIP_BROWSER=1",
		"QUIRE_SLOW_TESTS=",
	)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
}
