// Command resume enters functions in every way that Go's runtime has, other than by a call.
package main

import "runtime"

//go:wasmexport deep
func deep(n int32) int32 { // outgrows its stack, and is collected on the way
	if n == 0 {
		runtime.GC()
		return 0
	}
	return deep(n-1) + n
}

//go:wasmexport handed
func handed(n int32) (sum int32) {
	numbers := make(chan int32)
	go func() {
		defer close(numbers)
		for i := range n {
			numbers <- i + 1
		}
	}()
	for i := range numbers {
		sum += i
	}
	return sum
}

//go:wasmexport recovered
func recovered(n int32) (sum int32) {
	for i := range n {
		sum += pastTheEnd(nil, i) + throughNil(nil, i)
	}
	return sum
}

func pastTheEnd(list []int32, i int32) (result int32) {
	defer func() { _, result = recover(), i }()
	return list[i]
}

func throughNil(p *int32, i int32) (result int32) {
	for range i%2 + 1 { // a defer in a loop is not inlined
		defer func() { _, result = recover(), 1 }()
	}
	return *p
}

//go:wasmexport nested
func nested(n int32) (sum int32) { // resumes within two loops
	for i := range n {
		for j := range i + 1 {
			if j == 70 && i%100 == 0 {
				runtime.GC()
			}
			sum += one(int(i) % 7)
		}
	}
	return sum
}

// one outgrows its stack now and then, with a variable whose address is taken.
//
//go:noinline
func one(depth int) int32 {
	var numbers [300]int32
	for i := range numbers[:depth+2] {
		numbers[i] = int32(i)
	}
	if depth > 0 {
		return one(depth-1) + numbers[depth] - int32(depth)
	}
	return numbers[1]
}

//go:wasmexport tangled
func tangled(n int32) (sum int32) { // has a loop with two entries, and takes both
	for i := range n {
		left := i + 1
		if i%2 == 0 {
			goto check
		}
	add:
		sum, left = sum+1, left-1
		if left == 3 {
			runtime.Gosched()
		}
	check:
		if left > 0 {
			goto add
		}
	}
	return sum
}

func main() {}
