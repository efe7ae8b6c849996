package config

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// AWS is for all clusters there.
type AWS struct {
	// AddOns are ConfigMaps and Secrets in the operator's namespace, whose manifests are applied to each cluster.
	AddOns []string `json:"addOns"`
	// Identity is the identityRef of each AWSCluster.
	Identity foreignkind.Fields `json:"identity"`

	// Machine is merged into each machine's spec, and then MasterMachine or WorkerMachine.
	Machine       foreignkind.Fields `json:"machine"`
	MasterMachine foreignkind.Fields `json:"masterMachine"`
	WorkerMachine foreignkind.Fields `json:"workerMachine"`

	APIServer APIServer `json:"apiServer"`
	// Network is merged into each AWSCluster's spec.network.
	Network foreignkind.Fields `json:"network"`
}

// APIServer says who can call one.
type APIServer struct {
	// Public gives its load balancer an address on the internet.
	Public       bool     `json:"public,omitempty"`
	AllowedCIDRs []string `json:"allowedCIDRs,omitempty"`
}

// Placement is where on AWS a cluster was built, which cannot change. Every later release must read its JSON.
type Placement struct {
	APIServer APIServer          `json:"apiServer,omitzero"`
	Network   foreignkind.Fields `json:"network,omitempty"`
}

// IsReachable is false if the administrator has chosen neither a public address nor a VPC.
func (p Placement) IsReachable() bool {
	return p.APIServer.Public || p.Network["vpc"] != nil
}

// placementFields are those of an AWSCluster's network that name what exists. The others are firewall rules.
var placementFields = []string{"vpc", "subnets", "securityGroupOverrides"}

// Placement is that of a new cluster.
func (a AWS) Placement() *Placement {
	placement := &Placement{APIServer: a.APIServer, Network: foreignkind.Fields{}}
	for _, field := range placementFields {
		if value := a.Network[field]; value != nil {
			placement.Network[field] = value
		}
	}

	return placement
}

// FirewallRules is the part of Network that reaches running clusters too.
func (a AWS) FirewallRules() foreignkind.Fields {
	rules := Merge(a.Network)
	for _, field := range placementFields {
		delete(rules, field)
	}

	return rules
}

func (a *AWS) check() error {
	for i, text := range a.APIServer.AllowedCIDRs {
		network, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil || !network.Addr().Is4() || network != network.Masked() {
			return fmt.Errorf(
				"aws.apiServer.allowedCIDRs[%d]: must be an IPv4 network, such as 203.0.113.0/24, "+
					"or 203.0.113.7/32 for one address", i)
		}

		a.APIServer.AllowedCIDRs[i] = network.String()
	}

	if a.APIServer.Public && len(a.APIServer.AllowedCIDRs) == 0 {
		return errors.New(
			"aws.apiServer.allowedCIDRs: is needed with public. " +
				"List who may call, this cluster included; 0.0.0.0/0 is everybody")
	}

	return checkAddOns("aws", a.AddOns)
}
