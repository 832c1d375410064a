package main

import (
	"bytes"
	"slices"
)

// Go compiles a function to a loop around a br_table on local 0, so that a goroutine can resume anywhere in it:
//
//	block            ;; left with 1 to unwind the goroutine
//	  loop
//	    block … block; local.get 0; br_table; end
//	    STRETCH; end; STRETCH; end; … STRETCH
//
// Every jump takes that way too, as "i32.const TARGET; local.set 0; br LOOP". A compiler must then take any stretch to
// follow any other, and keeps no value in a register.

// A function is the code that Go has written for one, cut into stretches.
type function struct {
	stretches []*stretch
	// targets has the stretch for each value of local 0.
	targets []*stretch
	// start runs first.
	start []instruction
}

// A stretch is code that is entered only at its top.
type stretch struct {
	position int
	// The values of local 0 from target to lastTarget lead here.
	target, lastTarget int
	steps              []step
	// dispatched says that a br_table leads here.
	dispatched bool
}

// A step is an instruction. If that is a branch, it may lead to a stretch, or unwind.
type step struct {
	instruction
	to      *stretch
	unwinds bool
}

var (
	getTarget = withOperand(opLocalGet, targetLocal)
	setTarget = withOperand(opLocalSet, targetLocal)
)

// parseFunction returns nil for a function without that br_table, or with none of Go's frames.
func parseFunction(code []instruction) *function {
	at := slices.IndexFunc(code, func(i instruction) bool { return i.is(opBrTable) })
	if at < 0 || !startsWith(code, readPointer) || !bytes.Equal(code[at-1], getTarget) {
		return nil
	}
	openers := code[len(readPointer) : at-1]
	if slices.ContainsFunc(openers, func(i instruction) bool { return !i.opensBlock() }) {
		return nil
	}
	f := &function{start: readPointer}
	for value, label := range code[at].labels() {
		if label == len(f.stretches) {
			f.stretches = append(f.stretches, &stretch{position: label, target: value})
		}
		f.stretches[label].lastTarget = value
		f.targets = append(f.targets, f.stretches[label])
	}
	rest := code[at+2:]
	for i, s := range f.stretches {
		rest = f.readStretch(s, rest, openers[:len(openers)-i-1])
	}
	f.markResumed()
	return f
}

// readStretch takes the code up to the end of the innermost of the open blocks, and returns what follows that.
func (f *function) readStretch(s *stretch, code, open []instruction) (rest []instruction) {
	depth := 0
	for ; depth > 0 || !code[0].is(opEnd); code = code[1:] {
		next := step{instruction: code[0]}
		switch {
		case next.is(opNop):
			continue
		case next.opensBlock():
			depth++
		case next.is(opEnd):
			depth--
		case next.branches() && next.operand() >= depth:
			next.unwinds = !open[len(open)-1-(next.operand()-depth)].is(opLoop)
			if !next.unwinds {
				setting := len(s.steps) - 2
				next.to, s.steps = f.targets[s.steps[setting].operand()], s.steps[:setting]
			}
		}
		s.steps = append(s.steps, next)
	}
	s.finish(f.stretches[s.position+1:])
	return code[1:]
}

// finish ends a stretch with a jump where it would run on, so that it can stand anywhere.
func (s *stretch) finish(later []*stretch) {
	if n := len(s.steps); n > 0 && s.steps[n-1].neverRunsOn() {
		return
	}
	if len(later) == 0 {
		s.steps = append(s.steps, step{instruction: instruction{opUnreachable}})
		return
	}
	s.steps = append(s.steps, step{instruction: instruction{opBr}, to: later[0]})
}

// markResumed follows Go's runtime. A goroutine starts at the top and resumes after a call. After a recovered panic it
// goes to the call of deferreturn, which has no arguments and a stretch of its own.
func (f *function) markResumed() {
	const bareCallSteps = 14
	f.stretches[0].dispatched = true
	for i, s := range f.stretches[:len(f.stretches)-1] {
		if n := len(s.steps); n < 2 || !s.steps[n-2].unwinds {
			continue
		}
		s.dispatched = s.dispatched || len(s.steps) == bareCallSteps
		after := f.stretches[i+1]
		after.dispatched = !after.steps[0].is(opUnreachable) // which follows a call that panics
	}
}

// successors returns the stretches that one jumps to.
func (s *stretch) successors() (all []*stretch) {
	for _, next := range s.steps {
		if next.to != nil {
			all = append(all, next.to)
		}
	}
	return all
}

// reachable returns the stretches that can run.
func (f *function) reachable() []*stretch {
	reached := map[*stretch]bool{}
	waiting := slices.DeleteFunc(slices.Clone(f.stretches), func(s *stretch) bool { return !s.dispatched })
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if s := waiting[0]; !reached[s] {
			reached[s] = true
			waiting = append(waiting, s.successors()...)
		}
	}
	return slices.DeleteFunc(slices.Clone(f.stretches), func(s *stretch) bool { return !reached[s] })
}
