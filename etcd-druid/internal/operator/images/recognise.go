package images

import (
	"regexp"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// lastCustomMinor is the last minor version of etcd for which Gardener built its custom image.
const lastCustomMinor = 4

// Some mirrors flatten a repository's path with hyphens or underscores, so those count as separators too.
var (
	wrapperRepository    = regexp.MustCompile(`(^|[-_/])etcd-wrapper$`)
	customEtcdRepository = regexp.MustCompile(`(^|[-_/])(etcd-custom-image|gardener[-_/]etcd)$`)
	sidecarRepository    = regexp.MustCompile(`(^|[-_/])(etcdbrctl|etcd-backup-restore)$`)

	customEtcdTag = regexp.MustCompile(`-bootstrap-\d+$`)
)

// IsGardenerEtcd reports whether an image is Gardener's etcd-wrapper, or the custom etcd image that came before it.
// Neither contains a stock etcd that the agent could run.
func IsGardenerEtcd(image string) bool {
	repository, tag := splitReference(image)
	if wrapperRepository.MatchString(repository) {
		return true
	}

	// A later version is stock etcd, whatever repository it is mirrored in.
	if Version(image).Minor > lastCustomMinor {
		return false
	}

	return customEtcdRepository.MatchString(repository) || customEtcdTag.MatchString(tag)
}

// IsGardenerSidecar reports whether an image is Gardener's etcd-backup-restore.
func IsGardenerSidecar(image string) bool {
	repository, _ := splitReference(image)

	return sidecarRepository.MatchString(repository)
}

// Minor returns the x of an image that is tagged as etcd 3.x, and whether it has such a tag.
func Minor(image string) (int, bool) {
	minor := Version(image).Minor

	return minor, minor != 0
}

// Version returns the version of etcd in an image's tag. It is zero if the tag is not a release of etcd.
func Version(image string) member.Version {
	_, tag := splitReference(image)

	return member.ParseVersion(tag)
}

// splitReference returns an image's repository and tag, without its digest.
func splitReference(image string) (repository, tag string) {
	name, _, _ := strings.Cut(image, "@")

	// A colon before the last slash belongs to the registry's port.
	colon := strings.LastIndex(name, ":")
	if colon <= strings.LastIndex(name, "/") {
		return name, ""
	}

	return name[:colon], name[colon+1:]
}
