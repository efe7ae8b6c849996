package images

import (
	"regexp"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Some mirrors flatten a repository's path with hyphens or underscores, so those separate too.
var (
	wrapperRepository    = regexp.MustCompile(`(^|[-_/])etcd-wrapper$`)
	customEtcdRepository = regexp.MustCompile(`(^|[-_/])(etcd-custom-image|gardener[-_/]etcd)$`)
	sidecarRepository    = regexp.MustCompile(`(^|[-_/])(etcdbrctl|etcd-backup-restore)$`)

	customEtcdTag = regexp.MustCompile(`-bootstrap-\d+$`)
)

// IsGardenerEtcd reports whether an image is etcd-wrapper or the custom etcd image before it.
// Neither holds a stock etcd that the agent could run.
func IsGardenerEtcd(image string) bool {
	repository, tag := split(image)
	if minor, ok := Minor(image); ok && minor > 4 {
		// The custom image ended with 3.4, so this is stock etcd, wherever it is mirrored.
		return wrapperRepository.MatchString(repository)
	}

	return wrapperRepository.MatchString(repository) || customEtcdRepository.MatchString(repository) || customEtcdTag.MatchString(tag)
}

// IsGardenerSidecar reports whether an image is etcd-backup-restore.
func IsGardenerSidecar(image string) bool {
	repository, _ := split(image)
	return sidecarRepository.MatchString(repository)
}

// Minor returns the x of an image that is tagged as etcd 3.x.
func Minor(image string) (minor int, ok bool) {
	minor = Version(image).Minor
	return minor, minor != 0
}

// Version is zero unless the image is tagged as a release of etcd.
func Version(image string) member.Version {
	_, tag := split(image)
	return member.ParseVersion(tag)
}

// split drops the digest. A colon before the last slash belongs to the registry's port.
func split(image string) (repository, tag string) {
	name, _, _ := strings.Cut(image, "@")
	if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
		return name[:colon], name[colon+1:]
	}

	return name, ""
}
