package main

// comparedMiB is about the most that a letagents archive can hold.
const comparedMiB = 112

func packRows(b *bench, t *table) error {
	review, err := b.storedReview(comparedMiB)
	if err != nil {
		return err
	}
	t.note("The patch has %d bytes in %d files.", review.Bytes, review.Files)
	peer, err := repeat(b.slowRuns(), b.letagentsEncode(review))
	if err != nil {
		return err
	}

	native, err := repeat(b.runs, b.pack(review))
	if err != nil {
		return err
	}
	t.add("`quire pack`", asTime, native.get(elapsed), peer.get(elapsed), faster(6))
	t.add("`quire pack`, peak RSS", asSize, native.get(peakRSS), peer.get(peakRSS), underMiB(128))
	t.add("Archive", asSize, native.get(archiveSize), peer.get(archiveSize), noLarger)
	t.add("Archive, with letagents' base64 undone", asSize, native.get(archiveSize), peer.get(archiveSize)*3/4, noTarget)

	throughWazero := b.pack(review, "--engine", "wasm")
	if _, err := throughWazero(); err != nil { // fills the compile cache
		return err
	}
	wazero, err := repeat(b.runs, throughWazero)
	if err != nil {
		return err
	}
	t.add("Index and pack through wazero", asTime, wazero.get(elapsed), peer.get(elapsed), faster(4))
	t.add("Index and pack through wazero, peak RSS", asSize, wazero.get(peakRSS), peer.get(peakRSS), noTarget)
	return nil
}
