package syntax

import "bytes"

// lowerNumber writes a number in lower case.
func lowerNumber(w *writer, n *node) {
	w.token(nameEvent, n.start, w.lowered(n))
}

func (w *writer) lowered(n *node) []byte {
	w.scratch = w.scratch[:0]
	for _, b := range w.text(n) {
		if isLetter(b) {
			b |= 0x20
		}
		w.scratch = append(w.scratch, b)
	}
	return w.scratch
}

// shortNumber returns a writer of numbers in lower case, with one zero before a leading point and without needless
// zeros or signs. keepPoint is for a language in which 1.0 is not 1.
func shortNumber(keepPoint bool) func(*writer, *node) {
	return func(w *writer, n *node) {
		number := w.lowered(n)
		if bytes.ContainsAny(number, ".e") && !bytes.HasPrefix(number, []byte("0x")) {
			number = shortenDecimal(number, keepPoint)
		}
		w.token(nameEvent, n.start, number)
	}
}

func shortenDecimal(number []byte, keepPoint bool) []byte {
	number, imaginary := bytes.CutSuffix(number, []byte("j"))
	mantissa, exponent, hasExponent := bytes.Cut(number, []byte("e"))
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	fraction = bytes.TrimRight(fraction, "0")

	short := make([]byte, 0, len(number)+3)
	short = append(short, whole...)
	if len(whole) == 0 {
		short = append(short, '0')
	}
	if len(fraction) > 0 || keepPoint {
		short = append(short, '.')
		short = append(short, fraction...)
	}
	if digits := bytes.TrimLeft(exponent, "+-0"); hasExponent && len(digits) > 0 {
		short = append(short, 'e')
		if exponent[0] == '-' {
			short = append(short, '-')
		}
		short = append(short, digits...)
	}
	if imaginary {
		short = append(short, 'j')
	}
	return short
}
