package cli

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
)

const adviseTunnel = "to look from another machine, forward the port with ssh -L"

// address is the line that --json prints once a server listens.
type address struct {
	URL       string `json:"url"`
	Origin    string `json:"origin"`
	Key       string `json:"key"`
	Review    string `json:"review,omitempty"`
	PublicURL string `json:"public_url,omitempty"`
}

// addressOf returns how to reach a review, or the inbox, from this machine.
func addressOf(at datadir.Server, key, review string) address {
	link := keyed(at.Origin+pathOf(review), key)
	return address{URL: link, Origin: at.Origin, Key: key, Review: review, PublicURL: at.PublicURL}
}

func pathOf(review string) string {
	if review == "" {
		return "/"
	}
	return model.ReviewPath(review)
}

// keyed returns a link that signs its holder in.
func keyed(link, key string) string { return link + "?key=" + key }

// parseAddress accepts HOST:PORT, :PORT and PORT. The last two mean loopback.
func parseAddress(text string) (addr string, loopback bool, err error) {
	if !strings.Contains(text, ":") {
		text = ":" + text
	}
	host, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", false, usagef("--addr must look like %s", datadir.DefaultAddress)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), net.ParseIP(host).IsLoopback(), nil
}

// listen refuses an address beyond loopback with the advice given, and accepts it if there is none.
func listen(ctx context.Context, text, advice string) (net.Listener, error) {
	addr, loopback, err := parseAddress(text)
	if err != nil {
		return nil, err
	}
	if !loopback && advice != "" {
		return nil, usagef("--addr %s is not a loopback address; %s", addr, advice)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = fmt.Errorf("cannot listen on %s: %w; choose another address with --addr", addr, failure.Err)
	}
	return listener, err
}

// usualAddress is where quire view serves a review whenever it can, since a browser keeps unsaved text by address. It
// goes by the name, which outlasts edits to the change, and by the key, which sets one person's ports apart.
func usualAddress(host, key, name string) string {
	const firstPort, ports = 20000, 12000 // below those that systems hand out
	sum := sha256.Sum256([]byte(key + "\n" + name))
	port := firstPort + int(binary.BigEndian.Uint16(sum[:]))%ports
	return net.JoinHostPort(host, strconv.Itoa(port))
}

// originOf returns where a listener is reached from this machine.
func originOf(listener net.Listener) string {
	if at, ok := listener.Addr().(*net.TCPAddr); ok && at.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(at.Port)
	}
	return "http://" + listener.Addr().String()
}
