// Package hosted is the provider of cluster-claim-operator that runs a Kubernetes control plane as pods. Each control
// plane has a namespace of its own, and stores its data in an Etcd of etcd-druid. The owner's machines join it as
// workers.
//
// Start with Observe in observe.go, and then render.go. The package writes only in that namespace, and one copy of
// the keys in the operator's. What goes inside the hosted cluster is in package addons.
//
// A change to a rendered pod restarts every hosted control plane. The golden files of package clustermanager pin them.
package hosted
