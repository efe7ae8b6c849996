package addons

import (
	"context"
	"net/netip"

	"github.com/quartet-operators/quartet/shared/pki"
)

// Clusters calls the API servers of claimed clusters. Client implements it, and tests use a simulator.
type Clusters interface {
	// Survey reads what a cluster holds, and writes nothing. It reports a failure in its result.
	Survey(ctx context.Context, target Target) Survey
	// Apply writes the objects that a survey has found outdated. One that fails does not stop the others.
	Apply(ctx context.Context, target Target, survey Survey) []Failure
}

// Target is one cluster, and what it should hold.
type Target struct {
	// Server is the URL at which the operator reaches it, and Login the operator's certificate.
	Server   string
	Login    pki.Pair
	Settings Settings
}

// Survey is what has been found in a cluster. Two surveys are equal unless the cluster has changed.
type Survey struct {
	// Problem is why the cluster could not be read. The other fields are then empty.
	Problem string
	// InvalidManifest is why the administrator's manifests were left out.
	InvalidManifest string

	// UID is that of the namespace kube-system. It changes if the cluster loses its data.
	UID string

	// Addresses are those of Settings.Host that a worker could call.
	Addresses []netip.Addr
	// Outdated are the objects that are missing or differ, except those that the owner has taken over.
	Outdated []ID
	// Down are the built-in workloads that have no ready pod.
	Down []ID

	Workers      int32
	ReadyWorkers int32
}

// Failure is an object that could not be applied.
type Failure struct {
	Object  ID
	Message string
	// Refused is true if the API server has rejected the object, so that trying again will not help.
	Refused bool
}
