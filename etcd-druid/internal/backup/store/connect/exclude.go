package connect

import "strings"

// excludeTag is the tag that a user sets to true to leave an object out of restores.
const excludeTag = "x-etcd-snapshot-exclude"

// isExcludeTag reports whether a tag with this name and value leaves its object out of restores.
func isExcludeTag(name, value string) bool {
	isTrue := strings.EqualFold(strings.TrimSpace(value), "true")

	return strings.EqualFold(name, excludeTag) && isTrue
}
