package syntax

import "slices"

// A Fingerprint tells how two symbols differ. Formatting and comments do not change it, and neither does a new name for
// the symbol or its parent.
type Fingerprint struct {
	// Signature covers the head, and Code all but the symbol's members.
	Signature, Code uint64
	// Sketch and Tokens cover its members too.
	Sketch Sketch
	Tokens int
}

// A Sketch sorts the pairs of neighbouring tokens into buckets by their hash, and keeps the least hash in each.
type Sketch [32]uint16

// Likeness estimates the share of pairs of tokens that two sketches have in common, from 0 to 1.
func (s *Sketch) Likeness(other *Sketch) float64 {
	same, filled := 0, 0
	for i, least := range s {
		if least == 0 && other[i] == 0 {
			continue
		}
		filled++
		if least == other[i] {
			same++
		}
	}
	return float64(same) / float64(max(filled, 1))
}

func (s *Sketch) add(pair uint64) {
	bucket, value := &s[pair>>59], uint16(pair>>32)|1
	if *bucket == 0 || value < *bucket {
		*bucket = value
	}
}

// mix is a step of FNV-1a.
func mix(hash, value uint64) uint64 { return (hash ^ value) * 1099511628211 }

func (s *Symbol) hashOf(token []byte) uint64 {
	switch {
	case string(token) == s.Name:
		return 1
	case string(token) == s.Parent:
		return 2
	}
	hash := uint64(14695981039346656037)
	for _, b := range token {
		hash = mix(hash, uint64(b))
	}
	return hash
}

// notInSignature are tokens that a caller does not depend on, so that a function may become an arrow function.
var notInSignature = []string{"(", ")", ";", ":", "=", "=>", "function", "var", "let"}

func fingerprintOf(stream []byte, s *Symbol, whole span, members []span, head []*node) (f Fingerprint) {
	const spread = 0x9e3779b97f4a7c15
	previous := uint64(0)
	for rest := stream[whole.start:whole.end]; len(rest) > 0; {
		offset := whole.end - uint32(len(rest))
		for len(members) > 0 && members[0].end <= offset {
			members = members[1:]
		}
		inMember := len(members) > 0 && members[0].start <= offset
		var e event
		if e, rest = nextEvent(rest); e.isComment() || e.letter == statementEvent {
			continue
		}
		hash := uint64(e.letter)
		if e.text != nil {
			hash = s.hashOf(e.text)
			f.Sketch.add((previous*31 + hash) * spread)
			f.Tokens++
			previous = hash
		}
		if !inMember {
			f.Code = mix(f.Code, hash)
		}
	}
	for _, n := range head {
		isReceiver := n.is("parameter_list") && n.prev.isToken("func")
		isBinding := n.isToken("const") && n.parent.is("lexical_declaration")
		for rest := stream[n.written.start:n.written.end]; len(rest) > 0 && !isReceiver && !isBinding; {
			var e event
			e, rest = nextEvent(rest)
			isKeyword := n.is("method_parameters") && string(e.text) == ":" // Ruby's "a: 1" is not "a = 1"
			if e.text != nil && !e.isComment() && (isKeyword || !slices.Contains(notInSignature, string(e.text))) {
				f.Signature = mix(f.Signature, s.hashOf(e.text))
			}
		}
	}
	return f
}
