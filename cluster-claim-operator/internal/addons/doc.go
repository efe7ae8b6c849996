// Package addons maintains the objects that cluster-claim-operator keeps inside a claimed cluster.
//
// A hosted cluster gets all that a worker needs to join it and run pods: kubeadm's settings, kube-proxy, CoreDNS, the
// konnectivity agents, and the administrator's own manifests. A Cluster API cluster gets only the administrator's
// manifests that come from Secrets.
//
// A survey reads a cluster, and lists the objects that are missing or differ. A repair applies those objects.
//
// Start with Render in addons.go, which is pure, and then Keeper in keeper.go, which runs surveys and repairs. Only
// Client calls a claimed cluster, and it never deletes anything there.
package addons
