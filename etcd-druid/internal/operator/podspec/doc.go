// Package podspec builds the parts of a pod that depend on its namespace: resources that fit a quota, pull secrets,
// annotations for a service mesh, the user ID and the scheduling constraints.
//
// It belongs to the etcd-druid program. The members' pods use the functions in pod.go and resources.go, and the
// agent's Jobs use Job. It does no I/O.
package podspec
