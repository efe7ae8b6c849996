package quorum

import "slices"

// count returns how many of the items match.
func count[T any](items []T, matches func(T) bool) int {
	matching := 0

	for _, item := range items {
		if matches(item) {
			matching++
		}
	}

	return matching
}

// all reports whether every item matches. That is true if there are no items.
func all[T any](items []T, matches func(T) bool) bool {
	return count(items, matches) == len(items)
}

// find returns the first item that matches, and whether there is one.
func find[T any](items []T, matches func(T) bool) (T, bool) {
	for _, item := range items {
		if matches(item) {
			return item, true
		}
	}

	var none T

	return none, false
}

// filter returns the items that match, in a new slice.
func filter[T any](items []T, matches func(T) bool) []T {
	return without(items, func(item T) bool { return !matches(item) })
}

// without returns the items that do not match, in a new slice.
func without[T any](items []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), matches)
}
