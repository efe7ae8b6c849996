// Package webhook is the admission webhook that protects an Etcd's children from changes by anybody but the operator.
//
// It belongs to the etcd-druid program. decide.go has the rules, and handler.go connects them to the API server.
// The webhook only reads, and it admits whatever it cannot judge, so it never stands in the way of a repair.
package webhook
