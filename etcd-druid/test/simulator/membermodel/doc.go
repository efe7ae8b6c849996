// Package membermodel models etcd members and their agents in memory. It is for tests only, and touches neither the
// network nor the disk.
//
// A [Model] holds volumes, the pods that run on them, the clusters that those pods form, and backup stores. A test
// starts pods and gives them orders, as Kubernetes would. The operator's code reads reports with [Model.Report], and
// changes members with [Model.Change]. Time passes only in [Model.Tick]. Start reading at model.go.
//
// The model also notices what etcd would allow but no operator may do, such as founding a second cluster. Tests check
// that there is no such violation.
//
// The contract tests in this folder run the same scripts against the model, and against the real agent with real etcd.
// The other tests here run the operator's decisions against real agents.
package membermodel
