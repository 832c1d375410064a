package align

// Find returns where probe lies best among lines: the place with the most equal lines and, of those, the nearest to
// expected. That is expected itself unless a quarter of the probe is found.
func Find(probe, lines [][]byte, expected int) int {
	wanted := make([]uint64, len(probe))
	for i, text := range probe {
		wanted[i], _ = keyOf(text)
	}
	equal := make([]int, len(lines))
	for j, text := range lines {
		key, _ := keyOf(text)
		for i := range min(len(wanted), j+1) {
			if wanted[i] == key {
				equal[j-i]++
			}
		}
	}
	distance := func(place int) int { return max(place-expected, expected-place) }
	best, most := expected, (len(probe)-1)/4
	for place, count := range equal {
		if count > most || count == most && distance(place) < distance(best) {
			best, most = place, count
		}
	}
	return best
}
