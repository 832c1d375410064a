package worddiff

// Solid counts the bytes of text other than blanks, tabs and CRs.
func Solid(text []byte) (n int) {
	for _, b := range text {
		if !isBlank(b) {
			n++
		}
	}
	return n
}

// SameButForSpace reports whether two lines differ at most in blanks, tabs and CRs.
func SameButForSpace(a, b []byte) bool {
	i, j := 0, 0
	for {
		for i < len(a) && j < len(b) && a[i] == b[j] {
			i++
			j++
		}
		switch {
		case i < len(a) && isBlank(a[i]):
			i++
		case j < len(b) && isBlank(b[j]):
			j++
		default:
			return i == len(a) && j == len(b)
		}
	}
}
