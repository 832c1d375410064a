package main

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Go keeps a function's variables in linear memory, at offsets from a stack pointer that it moves for each call and
// reads back after it. wazero checks the bounds of every access, unless it has checked a higher offset from the very
// same value. So this pass gives a function one base that never changes, and puts the offsets into the accesses.
//
// The base is where the function stores the return address of a call, just below its frame. It holds because Go moves a
// stack only while its goroutine is unwound, and a function that resumes starts at its top again.

const (
	returnAddressBytes = 8
	// maxFrameBytes keeps the base of a frame that has no room yet within the memory.
	maxFrameBytes = 64 << 10
)

var (
	getPointer = withOperand(opLocalGet, stackPointerLocal)
	// readPointer starts a function and follows each call.
	readPointer = []instruction{{opGlobalGet, stackPointerGlobal}, {opLocalSet, stackPointerLocal}}
	// writePointer ends a move of the stack pointer, which starts with getPointer, a constant and its operator.
	writePointer = []instruction{{opLocalTee, stackPointerLocal}, {opGlobalSet, stackPointerGlobal}}
)

const moveLength = 5 // in instructions

// fixFrameBase rewrites a function whose frame has a size.
func (f *function) fixFrameBase(size int) {
	base := frame{pointer: returnAddressBytes + size}
	for _, s := range f.stretches {
		s.steps = base.rewrite(s.steps)
	}
	// A function that resumes has its frame already, and one that starts has not.
	distance := []instruction{constant(returnAddressBytes + size)}
	if size > 0 {
		starts := []instruction{getTarget, constant(f.stretches[0].lastTarget + 1), {opI32LessU}}
		distance = slices.Concat(
			distance,
			[]instruction{constant(returnAddressBytes)},
			starts,
			[]instruction{{opSelect}},
		)
	}
	f.start = slices.Concat(readPointer[:1], distance, []instruction{{opI32Sub}}, readPointer[1:])
}

// frameSize returns how far a function lowers the stack pointer for itself, if it is as Go's compiler writes it.
func frameSize(code []instruction) (size int, ok bool) {
	if !startsWith(code, readPointer) {
		return 0, false
	}
	var lowered []int
	for i := len(readPointer); i < len(code); i++ {
		if by, moves := pointerMove(code[i:]); moves {
			if by < 0 {
				lowered = append(lowered, -by)
			}
			i += moveLength - 1
		} else if code[i].calls() && startsWith(code[i+1:], readPointer) {
			if popsReturnAddress(code[i:]) {
				lowered = lowered[:len(lowered)-1]
			}
			i += len(readPointer)
		} else if touchesPointer(code[i]) {
			return 0, false
		}
	}
	if len(lowered) == 1 {
		return lowered[0], lowered[0] <= maxFrameBytes
	}
	return 0, len(lowered) == 0
}

func touchesPointer(i instruction) bool {
	equals := func(other instruction) bool { return bytes.Equal(i, other) }
	return slices.ContainsFunc(readPointer, equals) || slices.ContainsFunc(writePointer, equals)
}

// pointerMove returns what the code at its start adds to the stack pointer.
func pointerMove(code []instruction) (by int, ok bool) {
	if len(code) < moveLength || !bytes.Equal(code[0], getPointer) || !code[1].is(opI32Const) ||
		!startsWith(code[3:], writePointer) {
		return 0, false
	}
	if code[2].is(opI32Sub) {
		return -code[1].operand(), true
	}
	return code[1].operand(), code[2].is(opI32Add)
}

// popsReturnAddress tells the call of a Go function, whose result says whether to unwind, from a jump or a helper's.
func popsReturnAddress(call []instruction) bool {
	next := call[1+len(readPointer)]
	return next.is(opBrIf) || next.is(opIf) && call[2+len(readPointer)].is(opUnreachable)
}

// A frame follows the stack pointer through the stretches of a function.
type frame struct {
	code []instruction
	out  []step
	// pointer is how far the stack pointer lies above the base.
	pointer int
}

func (f *frame) rewrite(steps []step) []step {
	f.code, f.out = nil, nil
	for _, next := range steps {
		f.code = append(f.code, next.instruction)
	}
	for len(f.code) > 0 {
		next, length := steps[len(steps)-len(f.code)], 1
		next.instruction = f.code[0] // an access may have a new offset
		if by, moves := pointerMove(f.code); moves {
			f.pointer += by
			f.addAddress(f.pointer)
			f.add(writePointer[1])
			length = moveLength
		} else if bytes.Equal(next.instruction, getPointer) {
			length = f.rewriteAddress()
		} else {
			f.out = append(f.out, next)
		}
		if next.calls() {
			length += len(readPointer)
			if popsReturnAddress(f.code) {
				f.pointer += returnAddressBytes
			}
		} else if next.is(opReturn) {
			f.pointer = returnAddressBytes // the code after it is reached by a jump
		}
		f.code = f.code[length:]
	}
	return f.out
}

func (f *frame) add(code ...instruction) {
	for _, next := range code {
		f.out = append(f.out, step{instruction: next})
	}
}

// rewriteAddress takes an address in the frame, and returns how many instructions made it. If a load or a store uses
// the address, the offset moves there.
func (f *frame) rewriteAddress() (length int) {
	offset, length := f.pointer, 1
	if c := f.code; len(c) > 4 && c[1].is(opI64ExtendU) && c[2].is(opI64Const) && !c[2].isNegative() &&
		c[3].is(opI64Add) && c[4].is(opI32Wrap) {
		offset, length = offset+c[2].operand(), 5
	}
	rest := f.code[length:]
	at, found := accessOf(rest)
	if !found {
		f.addAddress(offset)
		return length
	}
	immediates := reader{rest[at][1:]}
	alignment := immediates.number()
	offset += immediates.number()
	rest[at] = binary.AppendUvarint(withOperand(rest[at][0], alignment), uint64(offset))
	f.add(getPointer)
	return length
}

func (f *frame) addAddress(offset int) {
	f.add(getPointer)
	if offset != 0 {
		f.add(constant(offset), instruction{opI32Add})
	}
}

// accessOf finds the load or store whose address is the value that lies on the stack before the code.
func accessOf(code []instruction) (at int, found bool) {
	above := 0
	for at, next := range code {
		takes, gives, known := next.stackEffect()
		if !known {
			break
		}
		if takes > above {
			return at, next.accesses() && takes == above+1
		}
		above += gives - takes
	}
	return 0, false
}
