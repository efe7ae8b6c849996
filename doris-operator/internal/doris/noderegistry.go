package doris

import "context"

// NodeRegistry removes the nodes of a cluster in mode Registered. The FEs of such a cluster refuse to do that.
type NodeRegistry interface {
	// DropNode removes the node at a host, and succeeds if the node is gone afterwards. group is the name of the
	// node's StatefulSet. If the error is a Refusal, it is shown to the user.
	DropNode(ctx context.Context, role Role, group, host string) error
}
