package main

import (
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const randomPages = 1000

func pageRows(b *bench, t *table) {
	review := b.storedReview(comparedMiB)
	peer := repeat(b.slowRuns(), b.letagentsOpen(review))

	command := repeat(b.briefRuns(), b.firstPage(review))
	t.compare("`quire page`, whole process", elapsed, command, peer, faster(20))
	t.compare("`quire page`, peak RSS", peakRSS, command, peer, underMiB(64))

	times := b.timeRandomPages(review)
	t.add("Random page from a server, median", asTime, quantile(times, 0.5), peer.get(elapsed), noTarget)
	t.add("Random page from a server, 95th percentile", asTime, quantile(times, 0.95), peer.get(elapsed), faster(100))
}

func (b *bench) timeRandomPages(review stored) (times []float64) {
	server := b.serveStored(review)
	defer server.stop()
	files := server.files()
	if len(files) != review.Files {
		failf("the server lists %d files of %d", len(files), review.Files)
	}
	for _, query := range randomPlaces(files, b.scaled(randomPages)) {
		start := time.Now()
		body := server.get("page", query)
		times = append(times, millisecondsSince(start))
		checkPage(body, 0)
	}
	return times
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
