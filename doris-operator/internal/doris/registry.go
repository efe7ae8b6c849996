package doris

import (
	"context"
	"strings"
)

// NodeRegistry removes the nodes of a cluster in mode Registered, whose FEs refuse to.
type NodeRegistry interface {
	// DropNode succeeds if the node is gone afterwards. group is the StatefulSet's name. A Refusal is shown
	// to the user.
	DropNode(ctx context.Context, role Role, group, host string) error
}

// Refusal is Doris's own word that it will not do something.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// IsTemporary is true of what a meta service says of an FE that is under five minutes old, and of a node that it
// has dropped while the FEs still list it.
func (r Refusal) IsTemporary() bool {
	return strings.Contains(string(r), "not in safe time") || strings.Contains(string(r), "can not find to drop node")
}
