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

// LongestRising keeps as many items as it can whose keys do not fall.
func LongestRising[T any](items []T, key func(T) int) []T {
	var ends []int // for each length, the item that ends such a chain lowest
	previous := make([]int, len(items))
	for i, item := range items {
		length := sort.Search(len(ends), func(n int) bool { return key(items[ends[n]]) > key(item) })
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
		if length > 0 {
			previous[i] = ends[length-1]
		}
	}
	chain := make([]T, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		chain[n] = items[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return chain
}
