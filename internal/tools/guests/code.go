package main

import (
	"bytes"
	"encoding/binary"
	"log"
	"slices"
)

// The opcodes that the rewriting looks at.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opFirstStore   = 0x36
	opLastStore    = 0x3e
	opI32Const     = 0x41
	opI64Const     = 0x42
	opI32Eqz       = 0x45
	opI32Equal     = 0x46
	opI32LessU     = 0x49
	opI64Eqz       = 0x50
	opI64Equal     = 0x51
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32And       = 0x71
	opI64Add       = 0x7c
	opI32Wrap      = 0xa7
	opI64ExtendU   = 0xad
	opPrefix       = 0xfc
)

// Go's stack pointer is a global, of which each function keeps a copy.
const stackPointerGlobal, stackPointerLocal = 0, 1

// targetLocal says where in a function to go on.
const targetLocal = 0

// emptyType is that of a block without values.
const emptyType = 0x40

// An instruction is its opcode and its encoded immediates.
type instruction []byte

func withOperand(opcode byte, operand int) instruction {
	return binary.AppendUvarint(instruction{opcode}, uint64(operand))
}

// constant returns the i32.const of a number that is not negative.
func constant(value int) instruction {
	encoded := withOperand(opI32Const, value)
	if encoded.isNegative() {
		encoded[len(encoded)-1] |= 0x80
		encoded = append(encoded, 0)
	}
	return encoded
}

func (i instruction) isNegative() bool { return i[len(i)-1]&0x40 != 0 }

func (i instruction) is(opcode byte) bool { return i[0] == opcode }

// operand returns the first immediate, which must not be negative.
func (i instruction) operand() int {
	n, _ := binary.Uvarint(i[1:])
	return int(n)
}

func (i instruction) opensBlock() bool { return i.is(opBlock) || i.is(opLoop) || i.is(opIf) }

func (i instruction) calls() bool { return i.is(opCall) || i.is(opCallIndirect) }

// accesses reports a load or a store.
func (i instruction) accesses() bool { return opFirstLoad <= i[0] && i[0] <= opLastStore }

// stackEffect returns how many values an instruction takes and gives. It knows the common ones that run straight on.
func (i instruction) stackEffect() (takes, gives int, known bool) {
	switch op := i[0]; {
	case op == opLocalGet, op == opGlobalGet, op == opI32Const, op == opI64Const:
		return 0, 1, true
	case op == opLocalSet, op == opGlobalSet, op == opDrop:
		return 1, 0, true
	case op == opLocalTee, opFirstLoad <= op && op < opFirstStore, op == opI32Eqz, op == opI64Eqz,
		0x79 <= op && op <= 0x7b, opI32Wrap <= op && op <= 0xc4: // counts of bits, and conversions
		return 1, 1, true
	case opFirstStore <= op && op <= opLastStore:
		return 2, 0, true
	case opI32Eqz < op && op <= 0x66, opI32Add <= op && op <= 0x8a: // comparisons, and arithmetic on integers
		return 2, 1, true
	case op == opSelect:
		return 3, 1, true
	}
	return 0, 0, false
}

func (i instruction) branches() bool { return i.is(opBr) || i.is(opBrIf) }

func (i instruction) neverRunsOn() bool { return i.is(opBr) || i.is(opReturn) || i.is(opUnreachable) }

// labels returns the depths of the blocks that an instruction may branch to.
func (i instruction) labels() []int {
	immediates := reader{i[1:]}
	if i.is(opBrTable) {
		return immediates.numbers(immediates.number() + 1)
	}
	if i.branches() {
		return immediates.numbers(1)
	}
	return nil
}

func startsWith(code, start []instruction) bool {
	equal := func(a, b instruction) bool { return bytes.Equal(a, b) }
	return len(code) >= len(start) && slices.EqualFunc(code[:len(start)], start, equal)
}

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
	case op == opCallIndirect, opFirstLoad <= op && op <= opLastStore:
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
	case op <= 0x01, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect, 0x45 <= op && op <= 0xc4:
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
