package servicetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	s3Bucket = "quire"
	s3Region = "us-east-1"
	s3Config = `{"identities": [
		{"name": "quire", "credentials": [{"accessKey": "quire", "secretKey": %q}], "actions": ["Admin"]}
	]}`
)

// ErrNoSeaweedFS says that there is no program to run an S3 server with.
var ErrNoSeaweedFS = errors.New("SeaweedFS is not installed: no weed on PATH or in $QUIRE_TOOLS/seaweedfs/bin")

// Seaweed is a SeaweedFS on loopback ports, with one bucket.
type Seaweed struct {
	Service
	// Address is the host and port of its S3 API.
	Address string

	program, folder, secret string
	portFlags               []string
	sockets                 []string
}

// S3 is a Seaweed that belongs to a test.
type S3 struct {
	*Seaweed
	t testing.TB
}

// StartS3 serves until the test ends. That takes some seconds, so let subtests share one, each under its own URL.
func StartS3(t testing.TB) *S3 {
	t.Helper()
	server, err := StartSeaweed(t.TempDir())
	if errors.Is(err, ErrNoSeaweedFS) && os.Getenv("QUIRE_REQUIRE_SERVICES") != "1" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return &S3{server, t}
}

// Restart kills the server if it runs, and starts it on the same ports and data.
func (s *S3) Restart() {
	s.t.Helper()
	s.Kill()
	must(s.t, s.restart())
}

// StartSeaweed starts a server that keeps its data in folder. The caller must kill it.
func StartSeaweed(folder string) (*Seaweed, error) {
	program, err := findTool("seaweedfs", "weed")
	if err != nil {
		return nil, ErrNoSeaweedFS
	}
	s := &Seaweed{program: program, folder: folder, secret: rand.Text()}
	if err := s.choosePorts(); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, "s3.json"), fmt.Appendf(nil, s3Config, s.secret), 0o600); err != nil {
		return nil, err
	}
	s.Service = Service{command: s.weed, ready: s.write, crash: os.Kill, log: filepath.Join(folder, "weed.log")}
	if err := s.restart(); err != nil {
		s.Kill()
		return nil, err
	}
	return s, nil
}

// URL returns the address of a new, empty prefix of the bucket, with credentials.
func (s *Seaweed) URL() string {
	return fmt.Sprintf("s3://quire:%s@%s/%s?endpoint=http://%s&region=%s",
		s.secret, s3Bucket, strings.ToLower(rand.Text()), s.Address, s3Region)
}

// Kill ends the server as a crash would.
func (s *Seaweed) Kill() {
	s.Service.Kill()
	for _, socket := range s.sockets {
		_ = os.Remove(socket)
	}
}

func (s *Seaweed) choosePorts() error {
	for _, part := range []string{"master", "volume", "filer", "s3"} {
		for _, protocol := range []string{"", "grpc"} {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			defer listener.Close() // only after the last, so that all differ
			port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
			s.portFlags = append(s.portFlags, "-"+strings.TrimSuffix(part+".port."+protocol, ".")+"="+port)
			if part == "s3" && protocol == "" {
				s.Address = listener.Addr().String()
			}
			// Beside each port it makes a Unix socket, which a kill leaves behind.
			s.sockets = append(s.sockets, "/tmp/seaweedfs-"+strings.TrimSuffix(part+"-"+protocol, "-")+"-"+port+".sock")
		}
	}
	return nil
}

func (s *Seaweed) weed() *exec.Cmd {
	cmd := exec.Command(s.program, append([]string{
		"-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.peers=none", "-master.volumeSizeLimitMB=1024", "-volume.max=32", "-volume.minFreeSpace=0",
		"-s3", "-s3.config=s3.json", "-s3.iam=false", "-s3.port.iceberg=0",
	}, s.portFlags...)...)
	// It would take settings and credentials from the user's environment and home folder.
	cmd.Dir, cmd.Env = s.folder, []string{"HOME=" + s.folder}
	return cmd
}

// write succeeds once all parts of the server have found each other.
func (s *Seaweed) write(ctx context.Context) error {
	keys := credentials.NewStaticV4("quire", s.secret, "")
	client, err := minio.New(s.Address, &minio.Options{Creds: keys, Region: s3Region, MaxRetries: 1})
	if err != nil {
		return err
	}
	if exists, _ := client.BucketExists(ctx, s3Bucket); !exists {
		if err := client.MakeBucket(ctx, s3Bucket, minio.MakeBucketOptions{}); err != nil {
			return err
		}
	}
	// Its first volume takes one write at once. The next can wait 15 seconds for more volumes, too long for a client.
	for range 2 {
		_, err := client.PutObject(ctx, s3Bucket, "ready", strings.NewReader("."), 1, minio.PutObjectOptions{})
		if err != nil {
			return err
		}
	}
	return nil
}
