package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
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

// view starts `quire view` on a data folder that has not seen the input, and returns once it has printed its address.
func (b *bench) view(input string) *viewServer {
	return b.start(b.quire, "view", input, "--data", b.emptyFolder(), "--no-open", "--json")
}

// serve does the same for `quire serve`.
func (b *bench) serve(flags ...string) *viewServer {
	return b.start(b.quire, append([]string{"serve", "--addr", "127.0.0.1:0", "--no-open", "--json"}, flags...)...)
}

// serveStored publishes a review, starts `quire serve` and waits for the analysis. URL opens that review.
func (b *bench) serveStored(review stored, flags ...string) *viewServer {
	pushed := b.output(b.quire, "push", review.archive, "--room", "bench", "--key", review.Name, "--json")
	id := parseJSON[struct{ ID string }](pushed).ID
	server := b.serve(flags...)
	server.Review = id
	server.URL = server.address(id)
	if err := attempt(server.awaitAnalysis); err != nil {
		server.stop()
		check(err)
	}
	return server
}

// start runs any program that prints its address as JSON.
func (b *bench) start(program string, args ...string) *viewServer {
	return b.startIn("", nil, program, args...)
}

// startIn is start in a folder, and with more variables.
func (b *bench) startIn(dir string, variables []string, program string, args ...string) *viewServer {
	ctx, cancel := context.WithCancel(b.ctx)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = dir, append(os.Environ(), variables...)
	// An interrupt lets quire remove its temporary archive.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = stopLimit
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout := must(command.StdoutPipe())
	check(command.Start())
	server := &viewServer{ctx: ctx, pid: command.Process.Pid, stop: func() {
		cancel()
		_ = command.Wait()
	}}
	defer time.AfterFunc(startLimit, cancel).Stop()
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	if err := json.Unmarshal(line, server); err != nil {
		server.stop()
		failf("%s %s printed %q instead of its address: %s", program, args[0], line, bytes.TrimSpace(stderr.Bytes()))
	}
	return server
}

// usage has the server's peak memory so far, or nothing where there is no /proc.
func (s *viewServer) usage() figures {
	var kib float64
	if _, err := fmt.Sscan(procField(fmt.Sprint(s.pid, "/status"), "VmHWM"), &kib); err != nil {
		return nil
	}
	return figures{peakRSS: kib * 1024}
}

// processorTime is the milliseconds that the server has used so far, or NaN where there is no /proc.
func (s *viewServer) processorTime() float64 {
	const userField, systemField, msPerTick = 11, 12, 10 // counted from after the program's name
	status, err := os.ReadFile(fmt.Sprint("/proc/", s.pid, "/stat"))
	if err != nil {
		return math.NaN()
	}
	fields := strings.Fields(string(status[bytes.LastIndexByte(status, ')')+1:]))
	return float64(msPerTick * (must(strconv.Atoi(fields[userField])) + must(strconv.Atoi(fields[systemField]))))
}

// address opens a review in a browser.
func (s *viewServer) address(id string) string {
	return s.Origin + model.ReviewPath(id) + "?key=" + s.Key
}

// route returns the path of one of the review's API routes.
func (s *viewServer) route(name string) string { return "/api/v1/reviews/" + s.Review + "/" + name }

// get reads a route to its end.
func (s *viewServer) get(route string, query url.Values) []byte {
	return s.do(http.MethodGet, s.route(route)+"?"+query.Encode(), nil)
}

// keepAlive lets every concurrent reader keep its connection.
var keepAlive = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

func (s *viewServer) do(method, path string, content io.Reader) []byte {
	request := must(http.NewRequestWithContext(s.ctx, method, s.Origin+path, content))
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := keepAlive.Do(request)
	check(err)
	defer response.Body.Close()
	body := must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusMultipleChoices {
		failf("%s: %s: %.200s", request.URL, response.Status, body)
	}
	return body
}

func inRoom(name string) url.Values { return url.Values{"room": {name}} }

func (s *viewServer) publish(query url.Values, patch io.Reader) (id string) {
	return parseJSON[struct{ ID string }](s.do(http.MethodPost, "/api/v1/reviews?"+query.Encode(), patch)).ID
}

func (s *viewServer) publishFile(query url.Values, path string) (id string) {
	file := must(os.Open(path))
	defer file.Close()
	return s.publish(query, file)
}

// awaitAnalysis returns once the review is analysed, so that no background work skews what is measured next.
func (s *viewServer) awaitAnalysis() {
	for {
		err := attempt(func() { s.get("patterns", url.Values{"limit": {"1"}}) })
		if err == nil || !strings.Contains(err.Error(), `"analysing"`) {
			check(err)
			return
		}
	}
}

type listedFile struct {
	Path                 string
	Additions, Deletions int
}

func (s *viewServer) files() (all []listedFile) {
	query := url.Values{}
	for {
		list := parseJSON[struct {
			Files []listedFile
			Next  json.RawMessage `json:"next_cursor"`
		}](s.get("files", query))
		all = append(all, list.Files...)
		cursor := string(bytes.Trim(list.Next, `"`))
		if cursor == "" || cursor == "null" {
			return all
		}
		query.Set("cursor", cursor)
	}
}
