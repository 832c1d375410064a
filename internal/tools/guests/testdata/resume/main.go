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

func main() {}
