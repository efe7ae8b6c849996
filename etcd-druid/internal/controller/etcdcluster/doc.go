// Package etcdcluster is the controller of the EtcdCluster kind, in the etcd-druid program.
//
// An EtcdCluster runs in one of two ways. Without spec.template it is managed: it gets an Etcd, and that kind's
// controller does the rest (etcd.go). With a template, it gets a Service and a StatefulSet of the user's own pods
// (service.go, statefulset.go). Start at registry.go. The controller talks only to the API server, never to etcd.
package etcdcluster
