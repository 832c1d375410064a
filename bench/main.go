// Bench measures a quire binary beside its peers and prints Markdown tables.
// docs/internals/benchmarks.md says what each clock covers.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A group measures some rows and adds them to its table.
type group struct {
	name, title string
	// against heads the column that Quire is compared with.
	against string
	run     func(*bench, *table)
}

var groups = []group{
	{"pack", "Packing 112 MiB", "letagents encode", packRows},
	{"page", "Reading a page of 112 MiB", "letagents open", pageRows},
	{"browser", "128 MiB in the browser", "Baseline", browserRows},
	{"everyday", "An everyday change", "Baseline", everydayRows},
	{"small", "1 MiB in the browser, from the raw patch", "Peer", smallRows},
	{"scroll", "Scrolling 128 MiB", "Baseline", scrollRows},
	{"offline", "Offline, from file://", "Baseline", offlineRows},
	{"search", "Searching 128 MiB", "`zstd -dc \\| grep -c`", searchRows},
	{"patterns", "Analysing 128 MiB", "Baseline", patternRows},
	{"real", "Real changes", "Baseline", realRows},
	{"pull", "A pull request", "Gitea's own page", pullRows},
	{"growth", "Growth with size", "Baseline", growthRows},
	{"extremes", "Extreme shapes", "Baseline", extremeRows},
	{"rooms", "Rooms", "Baseline", roomRows},
	{"load", "128 MiB at 64 connections", "Go file server", loadRows},
	{"comments", "Comments on 128 MiB", "Baseline", commentRows},
	{"capture", "Capturing a turn", "Baseline", captureRows},
	{"turns", "Small turns on a workspace of 128 MiB", "On a clean checkout", turnRows},
}

type options struct {
	quire string
	runs  int
	quick bool
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var opts options
	only := flag.String("only", strings.Join(groupNames(), ","), "the `groups` to run, separated by commas")
	flag.StringVar(&opts.quire, "quire", "bin/quire", "the `binary` to measure")
	flag.IntVar(&opts.runs, "runs", 5,
		"runs behind each median; slow cases take at most 3, brief ones 4 times as many")
	flag.BoolVar(&opts.quick, "quick", false,
		"shrink the inputs, to check that the rows work; the figures mean nothing")
	flag.Parse()

	chosen, err := choose(*only)
	if err == nil && (opts.runs < 1 || flag.NArg() > 0) {
		err = errors.New("-runs must be at least 1, and only flags are taken; see -help")
	}
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	if err := run(opts, chosen); err != nil {
		log.Fatal(err)
	}
}

func groupNames() (names []string) {
	for _, g := range groups {
		names = append(names, g.name)
	}
	return names
}

func choose(list string) (chosen []group, err error) {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(groupNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("no group %q; there are %s", name, strings.Join(groupNames(), ", "))
		}
		chosen = append(chosen, groups[i])
	}
	return chosen, nil
}

func run(opts options, chosen []group) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{options: opts, ctx: ctx}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if err := attempt(b.prepare); err != nil {
		return err
	}

	start := time.Now()
	b.printSetting()
	var failed []string
	var all table
	for _, g := range chosen {
		log.Printf("measuring %s", g.name)
		var t table
		err := attempt(func() { g.run(b, &t) })
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		fmt.Printf("\n### %s\n\n%s", g.title, t.markdown(g.against))
		if err != nil {
			fmt.Printf("\nFAILED, so rows are missing: %v\n", err)
			failed = append(failed, g.name)
		}
		all.rows = append(all.rows, t.rows...)
	}
	fmt.Printf("\nTargets: %d met, %d missed, %d not measured. The run took %s.\n",
		all.count(met), all.count(missed), all.count(unmeasured), time.Since(start).Round(time.Second))
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
}
