// Package common runs a nodegroup.Cluster for any of the three kinds: it observes the pods and Doris, and
// takes the steps that package doris decides on.
package common

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Kind is all that differs between the kinds. X is whatever else the kind's own steps and status need.
type Kind[R component.Resource, X any] struct {
	// Short is the value of nodegroup.KindLabel.
	Short string
	New   func() R
	// Describe resolves a resource. References are the kinds that it reads, beside Secrets and ConfigMaps.
	Describe   func(context.Context, *component.View, R) (Description[X], error)
	References []client.Object
	// Before are the kind's own steps, which come after StepCredentials. No pod is created until those in Needs are done.
	Before component.Registry[State[X]]
	Needs  []string
	// Pollers are those that the steps read.
	Pollers []component.Poller
	// Status fills in upstream's status fields, and returns any conditions of the kind's own.
	Status func(R, State[X], component.Report) []metav1.Condition
	// Nodes, if set, takes the steps that remove a node in place of SQL.
	Nodes func(State[X]) doris.NodeRegistry
}

// StepCredentials is done if the Description has no Obstacle, and the generated Secrets exist.
const StepCredentials = "credentials"

// Description is a resource, resolved.
type Description[X any] struct {
	// Cluster has at least its namespace, name and kind.
	Cluster nodegroup.Cluster
	Extra   X
	// HasData is true if the kind knows of data from before, beside any in claims.
	HasData bool
	// Obstacle is bad input, or a reference that cannot be read. Nothing is changed while there is one.
	Obstacle outcome.Outcome
	// Warnings are for render and plan. Unsupported are the sentences of the condition FieldsSupported.
	Warnings, Unsupported []string
}

// Summary is how one group is doing, for a kind's status.
type Summary struct {
	Exists bool
	// Running, Creating and Failed are the names of its pods. Running ones are ready.
	Running, Creating, Failed []string
	// Unscheduled is true while a pod has no node.
	Unscheduled bool
	// Size is how many pods the StatefulSet has, which during a scale-in is more than the spec asks for.
	Size int32
	// Outdated counts the pods that wait for a restart, and Upgrading says that one has another image.
	Outdated  int
	Upgrading bool
	// Decommissioning is true while nodes hand their tablets over, and ScaleInBlocked while that takes a person.
	Decommissioning, ScaleInBlocked bool
	// ComputeGroupID is Doris's, once it is known.
	ComputeGroupID string
}
