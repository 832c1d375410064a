package servicetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// ErrNoGitea says that there is no program to run a forge with.
var ErrNoGitea = errors.New("no gitea on PATH or in $QUIRE_TOOLS/gitea/bin; run .ci/install")

// giteaConfig keeps it off the network, and makes it quick. It takes a port and a secret.
const giteaConfig = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]s
ROOT_URL = http://127.0.0.1:%[1]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = data/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
SECRET_KEY = %[2]s
PASSWORD_HASH_ALGO = pbkdf2$2$16
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// Gitea is a forge on loopback.
type Gitea struct {
	Service
	URL string
	// Admin is the name of a user who may do anything, and Password is theirs.
	Admin, Password string

	home string
	user *syscall.SysProcAttr
}

// StartGitea takes some seconds, so let tests share one. The caller closes it.
func StartGitea() (*Gitea, error) {
	program, err := findTool("gitea", "gitea")
	if err != nil {
		return nil, ErrNoGitea
	}
	g := &Gitea{Admin: "keeper", Password: rand.Text()}
	if g.home, err = os.MkdirTemp("", "gitea-"); err != nil {
		return nil, err
	}
	if err := g.start(program); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Close ends the server and removes its data.
func (g *Gitea) Close() {
	g.Kill()
	_ = os.RemoveAll(g.home)
}

func (g *Gitea) start(program string) (err error) {
	if g.user, err = unprivileged(g.home); err != nil {
		return err
	}
	// The program may lie in a folder that only root can enter.
	if err := copyProgram(program, filepath.Join(g.home, "gitea")); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	_ = listener.Close()
	g.URL = "http://127.0.0.1:" + port

	// It rewrites its settings, so it must own that file.
	write := exec.Command(
		"sh",
		"-c",
		`mkdir data && printf %s "$0" >app.ini`,
		fmt.Sprintf(giteaConfig, port, rand.Text()),
	)
	write.Dir, write.SysProcAttr = g.home, g.user
	if output, err := write.CombinedOutput(); err != nil {
		return fmt.Errorf("configure Gitea: %w\n%s", err, output)
	}
	g.Service = Service{
		command: func() *exec.Cmd { return g.gitea("web") },
		ready:   g.answers, crash: os.Kill, log: filepath.Join(g.home, "output"),
	}
	if err := g.restart(); err != nil {
		return err
	}
	output, err := g.gitea("admin", "user", "create", "--admin", "--username", g.Admin, "--password", g.Password,
		"--email", g.Admin+"@example.com", "--must-change-password=false").CombinedOutput()
	if err != nil {
		return fmt.Errorf("create Gitea's first user: %w\n%s", err, output)
	}
	return nil
}

func (g *Gitea) gitea(args ...string) *exec.Cmd {
	place := []string{"--work-path", g.home, "--config", filepath.Join(g.home, "app.ini")}
	cmd := exec.Command(filepath.Join(g.home, "gitea"), append(place, args...)...)
	cmd.Dir, cmd.SysProcAttr = g.home, g.user
	cmd.Env = []string{"HOME=" + g.home, "PATH=" + os.Getenv("PATH"), "USER=gitea"}
	return cmd
}

func (g *Gitea) answers(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.URL+"/api/v1/version", nil)
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

func copyProgram(from, to string) error {
	if resolved, err := filepath.EvalSymlinks(from); err == nil && os.Link(resolved, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
