package schemadiff

import (
	"iter"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func mapped[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, item := range list {
		results[i] = f(item)
	}
	return results
}

func every[T any](list []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !ok(item) })
}

// join returns a, then what b adds to it. It changes neither.
func join[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	joined := slices.Clip(a)
	for _, x := range b {
		if !slices.Contains(a, x) {
			joined = append(joined, x)
		}
	}
	return joined
}

// distinct returns the strings of some lists, each once, in order.
func distinct(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(s string) bool {
		again := seen[s]
		seen[s] = true
		return again
	})
}

// values is a lazy list: no example is built unless a proof is asked for.
type values = iter.Seq[*jsonv.Value]

func keep(all values, ok func(*jsonv.Value) bool) values {
	return func(yield func(*jsonv.Value) bool) {
		for v := range all {
			if ok(v) && !yield(v) {
				return
			}
		}
	}
}

// take yields the first n values, where n is at least 1.
func take(all values, n int) values {
	return func(yield func(*jsonv.Value) bool) {
		left := n
		for v := range all {
			if left--; !yield(v) || left == 0 {
				return
			}
		}
	}
}

// flatMap yields the values that each element of a list gives, in turn.
func flatMap[T any](list iter.Seq[T], each func(T) values) values {
	return func(yield func(*jsonv.Value) bool) {
		for element := range list {
			for v := range each(element) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

func chain(lists ...values) values {
	return flatMap(slices.Values(lists), func(list values) values { return list })
}

func only(list ...*jsonv.Value) values { return slices.Values(list) }
