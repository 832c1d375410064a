package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const randomPages = 1000

func pageRows(b *bench, t *table) error {
	review, err := b.storedReview(comparedMiB)
	if err != nil {
		return err
	}
	peer, err := repeat(b.slowRuns(), b.letagentsOpen(review))
	if err != nil {
		return err
	}

	command, err := repeat(b.briefRuns(), b.firstPage(review))
	if err != nil {
		return err
	}
	t.add("`quire page`, whole process", asTime, command.get(elapsed), peer.get(elapsed), faster(20))
	t.add("`quire page`, peak RSS", asSize, command.get(peakRSS), peer.get(peakRSS), underMiB(64))

	times, err := b.timeRandomPages(review)
	if err != nil {
		return err
	}
	t.add("Random page from a server, median", asTime, quantile(times, 0.5), peer.get(elapsed), noTarget)
	t.add("Random page from a server, 95th percentile", asTime, quantile(times, 0.95), peer.get(elapsed), faster(100))
	return nil
}

func (b *bench) timeRandomPages(review stored) (times []float64, err error) {
	server, err := b.serveStored(review)
	if err != nil {
		return nil, err
	}
	defer server.stop()
	files, err := server.files()
	if err != nil {
		return nil, err
	}
	if len(files) != review.Files {
		return nil, fmt.Errorf("the server lists %d files of %d", len(files), review.Files)
	}
	for _, query := range randomPlaces(files, b.scaled(randomPages)) {
		start := time.Now()
		body, err := server.get("page", query)
		times = append(times, millisecondsSince(start))
		if err != nil {
			return nil, err
		}
		if err := checkPage(body, 0); err != nil {
			return nil, err
		}
	}
	return times, nil
}

// randomPlaces weighs files by their changed lines: picking files evenly would favour short pages.
func randomPlaces(files []listedFile, count int) (queries []url.Values) {
	var ends []int
	total := 0
	for _, file := range files {
		total += file.Additions + file.Deletions
		ends = append(ends, total)
	}
	random := rand.New(rand.NewPCG(4, 4))
	for range count {
		i, _ := slices.BinarySearch(ends, 1+random.IntN(total))
		offset := random.IntN(files[i].Additions + files[i].Deletions)
		queries = append(queries, url.Values{"path": {files[i].Path}, "offset": {strconv.Itoa(offset)}})
	}
	return queries
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }
