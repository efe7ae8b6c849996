// Package images knows which container images members run by default, and recognises the images that manifests
// for Gardener's etcd-druid name.
//
// It belongs to the etcd-druid program. The defaults are in images.yaml, and vector.go reads them. The package
// never contacts a registry: it judges an image by its name alone.
package images
