package main

func packRows(b *bench, t *table) {
	review := b.storedReview(comparedMiB)
	t.note("The patch has %d bytes in %d files.", review.Bytes, review.Files)
	peer := repeat(b.slowRuns(), b.letagentsEncode(review))

	native := repeat(b.runs, b.pack(review))
	t.compare("`quire pack`", elapsed, native, peer, faster(6))
	t.compare("`quire pack`, peak RSS", peakRSS, native, peer, underMiB(128))
	t.compare("Archive", archiveSize, native, peer, noLarger)
	decoded := figures{archiveSize: peer.get(archiveSize) * 3 / 4}
	t.compare("Archive, with letagents' base64 undone", archiveSize, native, decoded, noTarget)

	wazero := afterWarming(b.runs, b.pack(review, "--engine", "wasm"))[0]
	t.compare("Index and pack through wazero", elapsed, wazero, peer, faster(4))
	t.compare("Index and pack through wazero, peak RSS", peakRSS, wazero, peer, noTarget)
}
