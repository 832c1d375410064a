package process

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"runtime"

	"github.com/cli/browser"
)

// The browser's messages stay out of our output.
func init() { browser.Stdout, browser.Stderr = nil, nil }

// OpenBrowser opens a link that was just printed, or says how to. It may block for as long as the browser runs.
// listening is nil if the server is another process.
func (e *Env) OpenBrowser(ctx context.Context, url string, listening net.Addr) {
	err := e.launchBrowser(url)
	if err == nil || ctx.Err() != nil {
		return
	}
	e.Say("No browser was opened (%v). Open the link above yourself.", err)
	if at, ok := listening.(*net.TCPAddr); ok && e.Getenv("SSH_CONNECTION") != "" {
		e.Say("From your own machine, first run: ssh -L %d:%s THIS_HOST", at.Port, at)
	}
}

func (e *Env) launchBrowser(url string) error {
	if program := e.Getenv("BROWSER"); program != "" {
		return exec.Command(program, url).Run()
	}
	// Without a display, the system's opener would start a text browser on our terminal.
	hasDesktop := runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	if !hasDesktop && e.Getenv("DISPLAY")+e.Getenv("WAYLAND_DISPLAY")+e.Getenv("WSL_DISTRO_NAME") == "" {
		return errors.New("there is no display")
	}
	return browser.OpenURL(url)
}
