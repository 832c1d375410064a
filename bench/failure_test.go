package main

import (
	"errors"
	"io"
	"testing"
)

func TestAFailureEndsItsStepsAndKeepsItsCause(t *testing.T) {
	var wentOn, cleanedUp bool
	var workers crew
	workers.start(func() {
		defer func() { cleanedUp = true }()
		labelled("Quire", func() { must(0, io.EOF) })
		wentOn = true
	})
	err := workers.Wait()
	if !errors.Is(err, io.EOF) || err.Error() != "Quire: EOF" || wentOn || !cleanedUp {
		t.Errorf("got %v; went on: %t, cleaned up: %t", err, wentOn, cleanedUp)
	}
}

func TestAnotherPanicIsNoFailure(t *testing.T) {
	defer func() {
		if got := recover(); got != "a bug" {
			t.Errorf("got %v, want the panic itself", got)
		}
	}()
	_ = attempt(func() { panic("a bug") })
}
