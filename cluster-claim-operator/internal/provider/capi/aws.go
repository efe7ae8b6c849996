package capi

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

const (
	internalScheme = "internal"
	publicScheme   = "internet-facing"
)

func (s State) awsCluster() fields {
	cluster := fields{"region": s.AWS.Region, "sshKeyName": s.AWS.SSHKey, "controlPlaneLoadBalancer": s.loadBalancer()}

	if identity := s.settings.AWS.Identity; len(identity) > 0 {
		cluster["identityRef"] = identity
	}

	network := s.settings.AWS.FirewallRules()
	if placement := s.Stages.Placement; placement != nil {
		network = config.Merge(fields{"cni": fields{"cniIngressRules": cniRules()}}, placement.Network, network)
	}

	if len(network) > 0 {
		cluster["network"] = network
	}

	return cluster
}

// loadBalancer keeps the type and the scheme of one that was found, since the cluster's address depends on them.
func (s State) loadBalancer() fields {
	balancer := fields{"loadBalancerType": "nlb"}

	found := foreignkind.Text(s.infrastructure, "spec", "controlPlaneLoadBalancer", "loadBalancerType")
	if s.Stages.Placement != nil {
		balancer["scheme"] = s.scheme()
	} else if found != "" {
		balancer["loadBalancerType"] = found
	}

	if rules := s.ingressRules(); len(rules) > 0 {
		balancer["ingressRules"] = rules
	}

	return balancer
}

func (s State) scheme() string {
	placement := s.Stages.Placement
	switch {
	case placement == nil:
		return cmp.Or(foreignkind.Text(s.infrastructure, "spec", "controlPlaneLoadBalancer", "scheme"), publicScheme)
	case placement.APIServer.Public:
		return publicScheme
	}

	return internalScheme
}

// ingressRules are never taken away, since the provider takes none for everybody.
func (s State) ingressRules() []any {
	allowed := s.settings.AWS.APIServer.AllowedCIDRs

	if len(allowed) == 0 {
		found, _, _ := unstructured.NestedSlice(s.infrastructure.Object, "spec", "controlPlaneLoadBalancer", "ingressRules")
		if len(found) > 0 || s.Stages.Placement == nil {
			return found
		}

		allowed = s.Stages.Placement.APIServer.AllowedCIDRs
	}

	// The provider adds a rule like these for the cluster's own nodes, and drops only a duplicate that is equal as a whole.
	var rules []any
	for _, network := range allowed {
		rules = append(rules, fields{
			"description": "Kubernetes API",
			"protocol":    "tcp",
			"fromPort":    apiPort,
			"toPort":      apiPort,
			"cidrBlocks":  []string{network},
		})
	}

	return rules
}

func (s State) apiServerRestricted() metav1.Condition {
	condition := func(restricted bool, reason, message string) metav1.Condition {
		return component.Condition(clusterv1.ConditionAPIServerRestricted, restricted, reason, message)
	}

	rules := s.ingressRules()
	gateways, _, _ := unstructured.NestedSlice(s.infrastructure.Object, "status", "networkStatus", "natGatewaysIPs")

	switch {
	case s.scheme() == internalScheme:
		return condition(true, "PrivateAddress", "the API server has no address on the internet")
	case foreignkind.Text(s.infrastructure, "spec", "network", "securityGroupOverrides", "apiserver-lb") != "":
		return condition(false, "OwnSecurityGroup",
			"the administrator's security group decides who can call the API server, "+
				"and aws.apiServer.allowedCIDRs has no effect")
	case len(rules) == 0 || strings.Contains(seal.Text(rules), `"0.0.0.0/0"`):
		return condition(false, "OpenToInternet",
			"anybody on the internet can call the API server. "+
				"An administrator can narrow that with aws.apiServer.allowedCIDRs")
	case len(gateways) == 0:
		return condition(false, "NoNATGateway",
			"the allowed networks take effect once the provider knows the addresses of the cluster's NAT gateways")
	}

	return condition(true, "AllowedCIDRs", "only the allowed networks can call the API server")
}

// cniRules let the usual CNIs through, between the cluster's own machines. The provider's default is only for Calico.
func cniRules() []fields {
	rule := func(description, protocol string, from, to int) fields {
		return fields{"description": description, "protocol": protocol, "fromPort": from, "toPort": to}
	}

	return []fields{
		rule("BGP", "tcp", 179, 179),
		rule("IP in IP", "4", -1, 65535),
		rule("VXLAN", "udp", 4789, 4789),
		rule("VXLAN on the port of Linux", "udp", 8472, 8472),
		rule("Geneve", "udp", 6081, 6081),
		rule("Calico Typha", "tcp", 5473, 5473),
		rule("Cilium health checks", "tcp", 4240, 4240),
	}
}

// awsMachine lets the claim decide what it has fields for, and the administrator all the rest.
func (s State) awsMachine(master bool, settings config.Settings) fields {
	const profileSuffix = ".cluster-api-provider-aws.sigs.k8s.io"

	if master {
		defaults := fields{"iamInstanceProfile": "control-plane" + profileSuffix}

		return config.Merge(defaults, settings.MasterMachine, s.claimedMachine(s.AWS.MasterType, s.AWS.MasterDiskSize))
	}

	defaults := fields{"iamInstanceProfile": "nodes" + profileSuffix}

	return config.Merge(defaults, settings.WorkerMachine, s.claimedMachine(s.AWS.WorkerType, s.AWS.WorkerDiskSize))
}

func (s State) claimedMachine(instanceType string, diskSize int32) fields {
	return fields{"instanceType": instanceType, "sshKeyName": s.AWS.SSHKey, "rootVolume": fields{"size": diskSize}}
}
