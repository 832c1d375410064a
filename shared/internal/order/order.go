// Package order sorts as package slices does, but through one copy of each algorithm. That package compiles a
// copy for each type of item, and each adds some KB to the engine's download.
package order

import "sort"

type sorter[T any] struct {
	items   []T
	compare func(a, b T) int
}

func (s *sorter[T]) Len() int           { return len(s.items) }
func (s *sorter[T]) Less(i, j int) bool { return s.compare(s.items[i], s.items[j]) < 0 }
func (s *sorter[T]) Swap(i, j int)      { s.items[i], s.items[j] = s.items[j], s.items[i] }

// Sort is slices.SortFunc.
func Sort[T any](items []T, compare func(a, b T) int) { sort.Sort(&sorter[T]{items, compare}) }

// Stable is slices.SortStableFunc.
func Stable[T any](items []T, compare func(a, b T) int) { sort.Stable(&sorter[T]{items, compare}) }
