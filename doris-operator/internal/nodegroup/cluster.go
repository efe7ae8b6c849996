package nodegroup

import (
	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// MaxPods limits the pods of one resource, and with them the work of one pass.
const MaxPods = 10_000

// AllNamespaces stands for every namespace in Cluster.ClientNamespaces.
const AllNamespaces = "*"

// Cluster is what a resource asks for, with everything that it refers to already read.
type Cluster struct {
	Namespace string
	Name      string
	// Kind is KindDorisCluster, KindDisaggregated or KindMetaService.
	Kind   string
	Mode   doris.Mode
	Groups []Group

	// Account is the login for managing nodes. It is nil if the resource names none.
	Account *doris.Account
	// RootPassword is the password that the operator gives root. It is nil if the operator leaves root alone.
	RootPassword *string
	// TLS holds the files with which the operator calls the FEs. It is nil unless their conf turns TLS on.
	TLS *doris.TLSFiles
	// ExternalFEs are the FEs' addresses, as host:port, if the resource runs no FEs itself.
	ExternalFEs []string

	// NetworkPolicy holds the spec's settings for the meta service's NetworkPolicy. If it is nil, there is no policy.
	NetworkPolicy *apicommon.NetworkPolicy
	// ClientNamespaces are the namespaces whose clusters may use a shared meta service.
	ClientNamespaces []string
}

// ObjectName returns the name of an object that belongs to the whole cluster. The name includes the kind, because
// resources of different kinds may have the same name.
func (c Cluster) ObjectName(suffix string) string {
	return c.Name + "-" + c.Kind + "-" + suffix
}

// AuthSecret returns the name of the Secret with the pods' login, under the keys username and password. The Secret
// exists if HasLogin is true.
func (c Cluster) AuthSecret() string {
	return c.ObjectName("auth")
}

// RootPasswordSecret returns the name of the Secret with root's generated password, under the key password.
func (c Cluster) RootPasswordSecret() string {
	return c.ObjectName("root-password")
}

// TokenSecret returns the name of the Secret with the meta service's generated token, under TokenKey.
func (c Cluster) TokenSecret() string {
	return c.ObjectName("ms-token")
}

// GuardConfigMap returns the name of the ConfigMap with guardcontract.DroppedFile. The ConfigMap exists if
// IsGuarded is true.
func (c Cluster) GuardConfigMap() string {
	return c.ObjectName("guard")
}

// HasLogin reports whether the pods need a login other than root with no password.
func (c Cluster) HasLogin() bool {
	return c.Account != nil || c.RootPassword != nil
}

// IsGuarded reports whether the cluster has FEs that start through doris-guard.
func (c Cluster) IsGuarded() bool {
	joinsBySQL := c.Mode == doris.Classic || c.Mode == doris.Cloud

	return joinsBySQL && c.FE() != nil
}

// HasMetaService reports whether the resource itself runs a meta service.
func (c Cluster) HasMetaService() bool {
	for _, group := range c.Groups {
		if group.IsMetaService() {
			return true
		}
	}

	return false
}

// FE returns the group of FEs, or nil if the resource runs none.
func (c Cluster) FE() *Group {
	for i := range c.Groups {
		if c.Groups[i].Role == doris.FE {
			return &c.Groups[i]
		}
	}

	return nil
}

// Group returns the group with the given StatefulSet name, or nil if the spec has none.
func (c Cluster) Group(name string) *Group {
	for i := range c.Groups {
		if c.Groups[i].Name == name {
			return &c.Groups[i]
		}
	}

	return nil
}
