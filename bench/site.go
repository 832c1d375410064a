package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/quire-review/quire/bench/inputs"
)

const peersDir = "bench/peers"

// silent drops the errors of requests that a closing tab abandons.
var silent = log.New(io.Discard, "", 0)

// A site is a loopback server that counts the bytes it sends, headers included, whoever asked for them.
type site struct {
	*httptest.Server
	sent atomic.Int64
}

func serveCounted(handler http.Handler) *site {
	s := &site{Server: httptest.NewUnstartedServer(handler)}
	s.Listener = countingListener{Listener: s.Listener, bytes: &s.sent}
	s.Start()
	return s
}

func (s *site) close() {
	s.CloseClientConnections()
	s.Close()
}

type countingListener struct {
	net.Listener
	bytes *atomic.Int64
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return countingConn{conn, l.bytes}, nil
}

type countingConn struct {
	net.Conn
	bytes *atomic.Int64
}

func (c countingConn) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.Conn.Write(p)
}

// servePeers serves the peers' pages, and the patch at /review.patch.
func (b *bench) servePeers(patch inputs.Patch) *site {
	folder := b.path("peers")
	if !exists(folder) {
		b.buildPeers(folder)
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(folder)))
	routes.HandleFunc("/review.patch", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, patch.File)
	})
	return serveCounted(routes)
}

// buildPeers installs the pinned peers and bundles a page for each.
func (b *bench) buildPeers(folder string) {
	if !peersInstalled() {
		log.Print("installing the peers with npm")
		b.output("npm", "ci", "--prefix", peersDir, "--ignore-scripts", "--no-audit", "--no-fund")
	}
	// Splitting lets @pierre/diffs load only the grammars and themes that it uses.
	b.output("go", "tool", "esbuild", "--bundle", "--minify", "--splitting", "--format=esm",
		"--log-level=error", "--loader:.html=copy", "--outdir="+folder, peersDir+"/*.js", peersDir+"/*.html",
		"pierre-worker="+peersDir+"/node_modules/@pierre/diffs/dist/worker/worker.js")
}

func peersInstalled() bool {
	lock, lockErr := os.Stat(filepath.Join(peersDir, "package-lock.json"))
	installed, err := os.Stat(filepath.Join(peersDir, "node_modules", ".package-lock.json"))
	return lockErr == nil && err == nil && installed.ModTime().After(lock.ModTime())
}
