package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"time"
)

const (
	startLimit = 3 * time.Minute
	stopLimit  = 5 * time.Second
)

// A viewServer is a running `quire view` or `quire serve`.
type viewServer struct {
	URL, Origin, Key, Review string

	ctx  context.Context
	pid  int
	stop func()
}

// view starts `quire view` and returns once it has printed its address.
func (b *bench) view(input string) (*viewServer, error) { return b.listen("view", input) }

// serveStored publishes a review, starts `quire serve` and waits for the analysis. URL opens that review.
func (b *bench) serveStored(review stored, flags ...string) (*viewServer, error) {
	out, err := b.output(b.quire, "push", review.archive, "--room", "bench", "--key", review.Name, "--json")
	var published struct{ ID string }
	if err := cmp.Or(err, json.Unmarshal(out, &published)); err != nil {
		return nil, err
	}
	server, err := b.listen(append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
	if err != nil {
		return nil, err
	}
	server.Review, server.URL = published.ID, server.Origin+"/reviews/"+published.ID+"?key="+server.Key
	if err := server.awaitAnalysis(); err != nil {
		server.stop()
		return nil, err
	}
	return server, nil
}

// listen starts a command that serves, and returns once it has printed its address.
func (b *bench) listen(args ...string) (*viewServer, error) {
	return b.start(b.quire, append(args, "--no-open", "--json")...)
}

// start runs any program that prints its address as JSON.
func (b *bench) start(program string, args ...string) (*viewServer, error) {
	ctx, cancel := context.WithCancel(b.ctx)
	command := exec.CommandContext(ctx, program, args...)
	// An interrupt lets quire remove its temporary archive.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = stopLimit
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	server := &viewServer{ctx: ctx, pid: command.Process.Pid, stop: func() {
		cancel()
		_ = command.Wait()
	}}
	defer time.AfterFunc(startLimit, cancel).Stop()
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	if err := json.Unmarshal(line, server); err != nil {
		server.stop()
		return nil, fmt.Errorf("%s %s printed %q instead of its address: %s", program, args[0], line, bytes.TrimSpace(stderr.Bytes()))
	}
	return server, nil
}

// get reads one of the review's API routes to its end.
func (s *viewServer) get(route string, query url.Values) ([]byte, error) {
	return s.do(http.MethodGet, fmt.Sprintf("/api/v1/reviews/%s/%s?%s", s.Review, route, query.Encode()), nil)
}

// keepAlive lets every concurrent reader keep its connection.
var keepAlive = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

func (s *viewServer) do(method, path string, content io.Reader) ([]byte, error) {
	address := s.Origin + path
	request, err := http.NewRequestWithContext(s.ctx, method, address, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := keepAlive.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s: %.200s", address, response.Status, body)
	}
	return body, err
}

type listedFile struct {
	Path                 string
	Additions, Deletions int
}

func (s *viewServer) files() (all []listedFile, err error) {
	query := url.Values{}
	for {
		body, err := s.get("files", query)
		if err != nil {
			return nil, err
		}
		var list struct {
			Files []listedFile
			Next  json.RawMessage `json:"next_cursor"`
		}
		if err := json.Unmarshal(body, &list); err != nil {
			return nil, fmt.Errorf("the file list: %w", err)
		}
		all = append(all, list.Files...)
		cursor := string(bytes.Trim(list.Next, `"`))
		if cursor == "" || cursor == "null" {
			return all, nil
		}
		query.Set("cursor", cursor)
	}
}
