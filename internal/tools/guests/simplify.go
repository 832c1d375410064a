package main

import "slices"

// simplify shortens what Go writes for a condition. wazero makes one machine instruction of a comparison and its branch
// only if nothing stands between the two.
func simplify(code []instruction) (out []instruction) {
	for _, next := range code {
		out = append(out, next)
		for shorter := shortenEnd(out); shorter != nil; shorter = shortenEnd(out) {
			out = shorter
		}
	}
	return out
}

// opposites has the opposite of each comparison of integers, by its distance from that for equality.
var opposites = [...]byte{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}

// shortenEnd rewrites the last instructions, or returns nil.
func shortenEnd(code []instruction) []instruction {
	n := len(code)
	endsWith := func(opcodes ...byte) bool {
		return n >= len(opcodes) && slices.EqualFunc(code[n-len(opcodes):], opcodes, instruction.is)
	}
	switch {
	case endsWith(opI64ExtendU, opI32Wrap):
		return code[:n-2]
	case endsWith(opI64ExtendU, opI64Eqz):
		return append(code[:n-2], instruction{opI32Eqz})
	case endsWith(opI64Eqz, opI32Eqz):
		return append(code[:n-2], instruction{opI64Const, 0}, instruction{opI64Equal + 1})
	case endsWith(opI32Eqz, opI32Eqz, opBrIf), endsWith(opI32Eqz, opI32Eqz, opIf):
		return append(code[:n-3], code[n-1])
	case endsWith(opIf, opBr, opEnd) && code[n-2].operand() > 0:
		return append(code[:n-3], withOperand(opBrIf, code[n-2].operand()-1))
	case endsWith(opI32Eqz) && n > 1:
		for _, equal := range []byte{opI32Equal, opI64Equal} {
			if distance := code[n-2][0] - equal; int(distance) < len(opposites) {
				return append(code[:n-2], instruction{equal + opposites[distance]})
			}
		}
	}
	return nil
}
