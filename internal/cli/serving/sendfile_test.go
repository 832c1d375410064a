package serving

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileArrivesWholeAfterThePauseOfAClient(t *testing.T) {
	content, path := make([]byte, 16<<20), filepath.Join(t.TempDir(), "blob")
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	const stall = 2 * time.Second
	// Only the first is a file to the kernel.
	for _, source := range []io.ReadSeeker{file, bytes.NewReader(content)} {
		go func() {
			if conn, err := (watchedListener{listener, stall}).Accept(); err == nil {
				_, _ = io.CopyN(conn, source, int64(len(content)-1))
				_ = conn.Close()
			}
		}()
		client, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(stall / 3)
		if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, content[:len(content)-1]) {
			t.Errorf("%T: got %d bytes and %v, want the first %d", source, len(got), err, len(content)-1)
		}
		_ = client.Close()
	}
}
