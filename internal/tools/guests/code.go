package main

import (
	"encoding/binary"
	"log"
	"slices"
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
	opDrop         = 0x1a
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opI32Const     = 0x41
	opI32Eqz       = 0x45
	opI32Add       = 0x6a
	opI32And       = 0x71
	opPrefix       = 0xfc
)

// emptyType is that of a block without values.
const emptyType = 0x40

// An instruction is its opcode and its encoded immediates.
type instruction []byte

func withOperand(opcode byte, operand int) instruction {
	return binary.AppendUvarint(instruction{opcode}, uint64(operand))
}

func (i instruction) is(opcode byte) bool { return i[0] == opcode }

// operand returns the first immediate, which must not be negative.
func (i instruction) operand() int {
	n, _ := binary.Uvarint(i[1:])
	return int(n)
}

func (i instruction) opensBlock() bool { return i.is(opBlock) || i.is(opLoop) || i.is(opIf) }

// reader takes LEB128 numbers, bytes and instructions from the front of data. It panics on what Go's linker never
// writes.
type reader struct{ data []byte }

func (r *reader) take(n int) []byte {
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) number() int {
	value := 0
	for shift := 0; ; shift += 7 {
		b := r.take(1)[0]
		value |= int(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

func (r *reader) numbers(count int) (values []int) {
	for range count {
		values = append(values, r.number())
	}
	return values
}

// prefixedImmediates counts the numbers after the saturating conversions, memory.copy and memory.fill.
var prefixedImmediates = map[int]int{0: 0, 1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 7: 0, 10: 2, 11: 1}

func (r *reader) instruction() instruction {
	start := r.data
	switch op := r.take(1)[0]; {
	case op == opBrTable:
		r.numbers(r.number() + 1)
	case op == opCallIndirect, 0x28 <= op && op <= 0x3e: // loads and stores
		r.numbers(2)
	case opBlock <= op && op <= opIf, op == opBr, op == opBrIf, op == opCall,
		opLocalGet <= op && op <= 0x24, 0x3f <= op && op <= 0x42: // variables, the memory's size, integers
		r.number()
	case op == 0x43, op == 0x44: // f32.const and f64.const
		r.take(4 * int(op-0x42))
	case op == opPrefix:
		count, known := prefixedImmediates[r.number()]
		if !known {
			log.Panicf("unknown opcode %#x", start[:2])
		}
		r.numbers(count)
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == opDrop, op == 0x1b, 0x45 <= op && op <= 0xc4:
		// no immediates
	default:
		log.Panicf("unknown opcode %#x", op)
	}
	return start[:len(start)-len(r.data)]
}

func appendSized(dst, data []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(data)))
	return append(dst, data...)
}

// A pass rewrites the code of one function.
type pass func(code []instruction) []instruction

// The sections that the rewriting looks at.
const (
	importSection = 2
	globalSection = 6
	codeSection   = 10
	dataSection   = 11
)

// rewriteSection gives a section to rewrite, whose result takes its place.
func rewriteSection(module []byte, wanted byte, rewrite func(section reader) []byte) []byte {
	const headerSize = 8
	r := reader{module}
	out := slices.Clone(r.take(headerSize))
	for len(r.data) > 0 {
		id := r.take(1)[0]
		section := r.take(r.number())
		if id == wanted {
			section = rewrite(reader{section})
		}
		out = append(out, id)
		out = appendSized(out, section)
	}
	return out
}

func rewriteFunctions(module []byte, rewrite pass) []byte {
	return rewriteSection(module, codeSection, func(bodies reader) []byte {
		section := binary.AppendUvarint(nil, uint64(bodies.number()))
		for len(bodies.data) > 0 {
			section = appendSized(section, rewriteBody(bodies.take(bodies.number()), rewrite))
		}
		return section
	})
}

func rewriteBody(body []byte, rewrite pass) []byte {
	r := reader{body}
	r.numbers(2 * r.number()) // each group of locals is a count and a type
	locals := body[:len(body)-len(r.data)]
	var code []instruction
	for len(r.data) > 0 {
		code = append(code, r.instruction())
	}
	return slices.Concat(locals, slices.Concat(rewrite(code)...))
}
