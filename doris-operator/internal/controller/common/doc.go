// Package common holds the observation, the steps and the conditions that the controllers of all three kinds share.
// It belongs to the operator.
//
// It is not a controller itself. Start with the registry.go of package doriscluster, which lists the steps in
// order. Then read State and Operator.Observe (observe.go), and Operator.CarryOut (carryout.go).
//
// The package reads and writes Kubernetes objects, and calls the FEs through a doris.Admin. It does not decide which
// node to remove or restart: package doris does. Package nodegroup renders the objects that run the nodes.
package common
