package config

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// AWS holds the settings for all clusters on AWS.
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

// APIServer says who can call a cluster's API server.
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

// IsReachable returns false if the administrator has chosen neither a public address nor a VPC.
func (p Placement) IsReachable() bool {
	return p.APIServer.Public || p.Network["vpc"] != nil
}

// placementFields are the fields of an AWSCluster's network that name existing resources. All others are firewall rules.
var placementFields = []string{"vpc", "subnets", "securityGroupOverrides"}

// Placement returns the placement that a new cluster would get.
func (a AWS) Placement() *Placement {
	placement := &Placement{APIServer: a.APIServer, Network: foreignkind.Fields{}}
	for _, field := range placementFields {
		if value := a.Network[field]; value != nil {
			placement.Network[field] = value
		}
	}

	return placement
}

// FirewallRules returns the part of Network whose edits also reach existing clusters.
func (a AWS) FirewallRules() foreignkind.Fields {
	// Merging a single layer makes a deep copy.
	rules := Merge(a.Network)
	for _, field := range placementFields {
		delete(rules, field)
	}

	return rules
}

func isIPv4Network(network netip.Prefix) bool {
	return network.Addr().Is4() && network == network.Masked()
}

// complete checks the settings, and normalizes their spelling.
func (a *AWS) complete() error {
	for i, text := range a.APIServer.AllowedCIDRs {
		network, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil || !isIPv4Network(network) {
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
