package main

import (
	"encoding/binary"
	"slices"
)

// dropBlocks removes branches to the very next instruction, and then the blocks that no branch leaves.
func dropBlocks(code []instruction) []instruction {
	code = dropNeedlessBranches(code)
	used := map[int]bool{}
	eachInBlocks(code, func(at int, open []int) {
		for _, depth := range code[at].labels() {
			used[open[len(open)-1-depth]] = true
		}
	})
	dropped := func(opener int) bool { return opener >= 0 && code[opener].is(opBlock) && !used[opener] }
	var out []instruction
	eachInBlocks(code, func(at int, open []int) {
		next := code[at]
		if dropped(at) || next.is(opEnd) && dropped(open[len(open)-1]) {
			return
		}
		if labels := next.labels(); labels != nil {
			next = instruction{next[0]}
			if next.is(opBrTable) {
				next = withOperand(opBrTable, len(labels)-1)
			}
			for _, depth := range labels {
				passed := slices.DeleteFunc(slices.Clone(open[len(open)-depth:]), dropped)
				next = binary.AppendUvarint(next, uint64(len(passed)))
			}
		}
		out = append(out, next)
	})
	return out
}

// dropNeedlessBranches also turns a branch over a branch into one.
func dropNeedlessBranches(code []instruction) (out []instruction) {
	eachInBlocks(code, func(at int, open []int) {
		next, innermost := code[at], open[len(open)-1]
		inBlock := innermost >= 0 && code[innermost].is(opBlock)
		if !inBlock || !next.is(opBr) || !code[at+1].is(opEnd) {
			out = append(out, next)
			return
		}
		last := len(out) - 1
		if next.operand() > 0 && out[last].is(opBrIf) && out[last].operand() == 0 {
			out = append(out[:last], instruction{opI32Eqz}, withOperand(opBrIf, next.operand()))
		} else if next.operand() > 0 {
			out = append(out, next)
		}
	})
	return out
}

// eachInBlocks visits each instruction with the positions of the blocks that are open before it. The function's is -1.
func eachInBlocks(code []instruction, visit func(at int, open []int)) {
	open := []int{-1}
	for at, next := range code {
		visit(at, open)
		if next.opensBlock() {
			open = append(open, at)
		} else if next.is(opEnd) {
			open = open[:len(open)-1]
		}
	}
}

// addElses gives an else to each if that lacks one. Without it, wazero forgets which bounds it has checked.
func addElses(code []instruction) (out []instruction) {
	hasElse := map[int]bool{}
	eachInBlocks(code, func(at int, open []int) {
		next, innermost := code[at], open[len(open)-1]
		if next.is(opElse) {
			hasElse[innermost] = true
		}
		if next.is(opEnd) && innermost >= 0 && code[innermost].is(opIf) && !hasElse[innermost] {
			out = append(out, instruction{opElse})
		}
		out = append(out, next)
	})
	return out
}
