package main

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The opcodes that the rewriting looks at.
const (
	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opI32Const     = 0x41
	opPrefix       = 0xfc
)

// emptyType is that of a block without values.
const emptyType = 0x40

// An instruction is its opcode and its encoded immediates.
type instruction []byte

func (i instruction) is(opcode byte) bool { return i[0] == opcode }

// operand returns the first immediate, which must not be negative.
func (i instruction) operand() int {
	n, _ := binary.Uvarint(i[1:])
	return int(n)
}

// reader takes LEB128 numbers and bytes from the front of data. It panics past the end, which the Go
// linker's output never reaches.
type reader struct{ data []byte }

func (r *reader) take(n int) (taken []byte) {
	taken, r.data = r.data[:n], r.data[n:]
	return taken
}

func (r *reader) number() int {
	value := 0
	for shift := 0; ; shift += 7 {
		b := r.take(1)[0]
		if value |= int(b&0x7f) << shift; b < 0x80 {
			return value
		}
	}
}

func (r *reader) skipNumbers(count int) {
	for range count {
		r.number()
	}
}

func (r *reader) instruction() (instruction, error) {
	start := r.data
	switch opcode := r.take(1)[0]; {
	case opcode == opBrTable:
		r.skipNumbers(r.number() + 1)
	case opcode == opCallIndirect, 0x28 <= opcode && opcode <= 0x3e: // loads and stores
		r.skipNumbers(2)
	case opBlock <= opcode && opcode <= opIf, opcode == opBr, opcode == opBrIf, opcode == opCall,
		opLocalGet <= opcode && opcode <= 0x24, 0x3f <= opcode && opcode <= 0x42:
		r.skipNumbers(1)
	case opcode == 0x43 || opcode == 0x44: // f32.const and f64.const
		r.take(4 * int(opcode-0x42))
	case opcode == opPrefix:
		count, known := map[int]int{0: 0, 1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 7: 0, 10: 2, 11: 1}[r.number()]
		if !known {
			return nil, errors.New("unknown prefixed opcode")
		}
		r.skipNumbers(count)
	case opcode <= 0x01, opcode == 0x05, opcode == opEnd, opcode == 0x0f, opcode == 0x1a, opcode == 0x1b, 0x45 <= opcode && opcode <= 0xc4:
	default:
		return nil, fmt.Errorf("unknown opcode %#x", opcode)
	}
	return start[:len(start)-len(r.data)], nil
}

func appendSized(dst, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

// rewriteFunctions returns a module with the code of each function passed through rewrite.
func rewriteFunctions(module []byte, rewrite func([]instruction) []instruction) ([]byte, error) {
	const headerSize, codeSection = 8, 10
	r := reader{module}
	out := append([]byte(nil), r.take(headerSize)...)
	for len(r.data) > 0 {
		id := r.take(1)[0]
		section := r.take(r.number())
		if id == codeSection {
			bodies := reader{section}
			section = binary.AppendUvarint(nil, uint64(bodies.number()))
			for len(bodies.data) > 0 {
				body, err := rewriteBody(bodies.take(bodies.number()), rewrite)
				if err != nil {
					return nil, err
				}
				section = appendSized(section, body)
			}
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func rewriteBody(body []byte, rewrite func([]instruction) []instruction) ([]byte, error) {
	r := reader{body}
	r.skipNumbers(2 * r.number()) // each group of locals is a count and a type
	out := append([]byte(nil), body[:len(body)-len(r.data)]...)
	var code []instruction
	for len(r.data) > 0 {
		next, err := r.instruction()
		if err != nil {
			return nil, err
		}
		code = append(code, next)
	}
	for _, next := range rewrite(code) {
		out = append(out, next...)
	}
	return out, nil
}
