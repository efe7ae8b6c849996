// Package kitmodel connects the model of etcd members (package membermodel) to the test kit. It is for tests only.
//
// The kit plays the kubelet, and hands [Model] the pods that the operator has rendered. Model starts a modelled member
// for each of them, and shows it the pod's annotations (model.go). It also checks the operator's safety rules after
// every write (check.go). [Normalize] makes the objects of two runs comparable.
//
// The package reads Kubernetes objects, and never writes one.
package kitmodel
