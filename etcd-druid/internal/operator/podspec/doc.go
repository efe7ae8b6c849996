// Package podspec builds the parts that the members' pods and the Jobs' pods have in common: resources that fit a
// quota, pull secrets, annotations for a service mesh, the security context and the scheduling constraints.
//
// It belongs to the etcd-druid program. The members' pods use the functions in pod.go and resources.go, and the
// agent's Jobs use Job. It does no I/O.
package podspec
