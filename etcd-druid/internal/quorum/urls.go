package quorum

import (
	"slices"
	"strings"
)

// sameURLs reports whether two lists have the same URLs, in any order.
func sameURLs(a, b []string) bool {
	sortedA := slices.Sorted(slices.Values(a))
	sortedB := slices.Sorted(slices.Values(b))

	return slices.Equal(sortedA, sortedB)
}

// shareAddress reports whether two lists of URLs have an address in common. It ignores the scheme, which changes when
// TLS is turned on.
func shareAddress(a, b []string) bool {
	for _, urlA := range a {
		for _, urlB := range b {
			if withoutScheme(urlA) == withoutScheme(urlB) {
				return true
			}
		}
	}

	return false
}

func withoutScheme(url string) string {
	_, rest, hasScheme := strings.Cut(url, ":")
	if !hasScheme {
		return url
	}

	return rest
}

// joinURLs lists URLs for a message.
func joinURLs(urls []string) string {
	return strings.Join(urls, ", ")
}
