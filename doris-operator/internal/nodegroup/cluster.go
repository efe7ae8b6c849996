// Package nodegroup is the one implementation of a group of Doris nodes that all three kinds share: what
// it is, in no kind's terms, and the objects that run it.
package nodegroup

import (
	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// OperatorName marks the children, their pods and their claims.
const OperatorName = "doris-operator"

// The marks by which the operator finds a resource's workload. All StatefulSets, pods and claims have them,
// and app.kubernetes.io/managed-by.
const (
	// ClusterLabel holds the resource's name, and KindLabel its short kind: dcr, ddc or ddm.
	ClusterLabel = "doris.quartet.dev/cluster"
	KindLabel    = "doris.quartet.dev/kind"
	// RoleLabel holds a doris.Role, and GroupLabel the StatefulSet's name.
	RoleLabel  = "doris.quartet.dev/role"
	GroupLabel = "doris.quartet.dev/group"
	// RevisionAnnotation, on a pod and its template, holds Group.Revision.
	RevisionAnnotation = "doris.quartet.dev/revision"
)

// MostPods bounds the pods of one resource, and with them the work of a pass.
const MostPods = 10_000

// Cluster is what a resource asks for, with all that it refers to resolved.
type Cluster struct {
	Namespace, Name string
	// Kind is the value of KindLabel.
	Kind   string
	Mode   doris.Mode
	Groups []Group

	// Account is for managing nodes, and nil if the resource names none.
	Account *doris.Account
	// RootPassword is nil unless the operator is to set it.
	RootPassword *string
	// TLS is nil unless the FEs' conf turns it on.
	TLS *doris.TLSFiles
	// External are the FEs' addresses, as host:port, if the resource runs none itself.
	External []string

	// NetworkPolicy is as the spec has it for the meta service. It is nil if there is to be none.
	NetworkPolicy *apicommon.NetworkPolicy
	// ClientNamespaces hold the clusters that may use a shared meta service. * stands for all.
	ClientNamespaces []string
}

// AuthSecret names the Secret that every pod mounts at /etc/basic_auth, with the keys username and password.
// It exists if HasLogin is true.
func (c Cluster) AuthSecret() string { return c.Name + "-" + c.Kind + "-auth" }

// HasLogin reports whether pods need more than root with no password.
func (c Cluster) HasLogin() bool { return c.Account != nil || c.RootPassword != nil }

// RootPasswordSecret names the Secret with root's generated password, under the key password.
func (c Cluster) RootPasswordSecret() string { return c.Name + "-" + c.Kind + "-root-password" }

// TokenSecret names the Secret with the meta service's generated token, under TokenKey.
func (c Cluster) TokenSecret() string { return c.Name + "-" + c.Kind + "-ms-token" }

// GuardConfigMap names the ConfigMap with guardcontract.DroppedFile. It exists if IsGuarded is true.
func (c Cluster) GuardConfigMap() string { return c.Name + "-" + c.Kind + "-guard" }

// IsGuarded reports whether the cluster has FEs that start through the guard.
func (c Cluster) IsGuarded() bool {
	return c.FE() != nil && (c.Mode == doris.Classic || c.Mode == doris.Cloud)
}

// FE is nil if the resource runs no FEs.
func (c Cluster) FE() *Group {
	for i := range c.Groups {
		if c.Groups[i].Role == doris.FE {
			return &c.Groups[i]
		}
	}

	return nil
}
