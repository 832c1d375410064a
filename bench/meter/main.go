// Meter runs a command, then adds a line to its output: milliseconds taken and peak resident bytes.
//
// A child's peak starts at that of the process that spawned it, so the benchmark, which is large,
// measures through this small program.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: meter COMMAND [ARGUMENT...]")
		os.Exit(2)
	}
	command := exec.Command(os.Args[1], os.Args[2:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Printf("\n%f %f", time.Since(start).Seconds()*1000, peakBytes(command.ProcessState))
}
