package etcd_test

import (
	"k8s.io/apimachinery/pkg/api/resource"

	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// These functions return changes to an Etcd's spec, which a spec passes when it creates or edits a cluster.

func withReplicas(n int32) func(*druid.EtcdSpec) {
	return func(spec *druid.EtcdSpec) { spec.Replicas = n }
}

func withQuota(size string) func(*druid.EtcdSpec) {
	return func(spec *druid.EtcdSpec) { spec.Etcd.Quota = new(resource.MustParse(size)) }
}

func withVersion(release string) func(*druid.EtcdSpec) {
	return func(spec *druid.EtcdSpec) { spec.Etcd.Image = new(etcdImage(release)) }
}

func etcdImage(release string) string { return "gcr.io/etcd-development/etcd:v" + release }
