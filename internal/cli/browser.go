package cli

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"runtime"

	"github.com/cli/browser"
)

// openBrowser opens url, or says how to. It may block for as long as the browser runs.
func openBrowser(ctx context.Context, url string, listening net.Addr) {
	err := launchBrowser(url)
	if err == nil || ctx.Err() != nil {
		return
	}
	say("No browser was opened (%v). Open the link above yourself.", err)
	if _, port, err := net.SplitHostPort(listening.String()); err == nil && os.Getenv("SSH_CONNECTION") != "" {
		say("From your own machine, first run: ssh -L %s:%s THIS_HOST", port, listening)
	}
}

func launchBrowser(url string) error {
	if program := os.Getenv("BROWSER"); program != "" {
		return exec.Command(program, url).Run()
	}
	// Without a display, the system's opener would start a text browser on our terminal.
	hasDesktop := runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	if !hasDesktop && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("WSL_DISTRO_NAME") == "" {
		return errors.New("there is no display")
	}
	browser.Stdout, browser.Stderr = nil, nil // keeps the browser's messages out of our output
	return browser.OpenURL(url)
}
