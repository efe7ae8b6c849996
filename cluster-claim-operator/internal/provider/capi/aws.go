package capi

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// The schemes of a load balancer on AWS.
const (
	internalScheme = "internal"
	publicScheme   = "internet-facing"
)

// profileSuffix ends the names of the IAM instance profiles that the AWS provider's set-up creates.
const profileSuffix = ".cluster-api-provider-aws.sigs.k8s.io"

func (s State) awsClusterSpec() fields {
	spec := fields{
		"region":                   s.AWS.Region,
		"sshKeyName":               s.AWS.SSHKey,
		"controlPlaneLoadBalancer": s.loadBalancer(),
	}

	if identity := s.config.AWS.Identity; len(identity) > 0 {
		spec["identityRef"] = identity
	}

	if network := s.network(); len(network) > 0 {
		spec["network"] = network
	}

	return spec
}

// network gives a cluster that somebody else has built only the administrator's firewall rules.
func (s State) network() fields {
	firewallRules := s.config.AWS.FirewallRules()
	if s.Stages.Placement == nil {
		return firewallRules
	}

	defaults := fields{"cni": fields{"cniIngressRules": cniRules()}}

	return config.Merge(defaults, s.Stages.Placement.Network, firewallRules)
}

// cniRules let the usual CNIs through, between the cluster's own machines. The provider's default is only for Calico.
func cniRules() []fields {
	// The protocol number of IP in IP, which has no ports.
	const ipInIP = "4"

	rule := func(description, protocol string, fromPort, toPort int) fields {
		return fields{"description": description, "protocol": protocol, "fromPort": fromPort, "toPort": toPort}
	}

	return []fields{
		rule("BGP", "tcp", 179, 179),
		rule("IP in IP", ipInIP, -1, 65535),
		rule("VXLAN", "udp", 4789, 4789),
		rule("VXLAN on the port of Linux", "udp", 8472, 8472),
		rule("Geneve", "udp", 6081, 6081),
		rule("Calico Typha", "tcp", 5473, 5473),
		rule("Cilium health checks", "tcp", 4240, 4240),
	}
}

// loadBalancer keeps the type and the scheme of one that was found, since the cluster's address depends on them.
func (s State) loadBalancer() fields {
	balancer := fields{"loadBalancerType": "nlb"}

	if s.Stages.Placement != nil {
		balancer["scheme"] = s.loadBalancerScheme()
	} else if foundType := s.foundLoadBalancerField("loadBalancerType"); foundType != "" {
		balancer["loadBalancerType"] = foundType
	}

	if rules := s.ingressRules(); len(rules) > 0 {
		balancer["ingressRules"] = rules
	}

	return balancer
}

func (s State) foundLoadBalancerField(name string) string {
	return foreignkind.Text(s.found.infrastructure, "spec", "controlPlaneLoadBalancer", name)
}

func (s State) loadBalancerScheme() string {
	placement := s.Stages.Placement

	switch {
	case placement == nil:
		// A public address is the provider's default.
		return cmp.Or(s.foundLoadBalancerField("scheme"), publicScheme)
	case placement.APIServer.Public:
		return publicScheme
	}

	return internalScheme
}

// ingressRules returns who may call the API server. If the administrator's list is empty, the rules that the cluster
// has stay, because the provider lets everybody in when there are none.
func (s State) ingressRules() []any {
	if allowed := s.config.AWS.APIServer.AllowedCIDRs; len(allowed) > 0 {
		return ingressRulesFor(allowed)
	}

	found, _, _ := unstructured.NestedSlice(s.found.infrastructure.Object,
		"spec", "controlPlaneLoadBalancer", "ingressRules")
	if len(found) > 0 || s.Stages.Placement == nil {
		return found
	}

	return ingressRulesFor(s.Stages.Placement.APIServer.AllowedCIDRs)
}

// ingressRulesFor gives each network its own rule. The provider adds such a rule for the cluster's own nodes, and
// drops a duplicate only if the whole rule is equal.
func ingressRulesFor(networks []string) []any {
	var rules []any

	for _, network := range networks {
		rules = append(rules, fields{
			"description": "Kubernetes API",
			"protocol":    "tcp",
			"fromPort":    apiServerPort,
			"toPort":      apiServerPort,
			"cidrBlocks":  []string{network},
		})
	}

	return rules
}

func (s State) apiServerRestrictedCondition() metav1.Condition {
	const conditionType = clusterv1.ConditionAPIServerRestricted

	infrastructure := s.found.infrastructure
	securityGroup := foreignkind.Text(infrastructure, "spec", "network", "securityGroupOverrides", "apiserver-lb")
	gateways, _, _ := unstructured.NestedSlice(infrastructure.Object, "status", "networkStatus", "natGatewaysIPs")

	rules := s.ingressRules()
	allowsEverybody := len(rules) == 0 || strings.Contains(asjson.Text(rules), `"0.0.0.0/0"`)

	switch {
	case s.loadBalancerScheme() == internalScheme:
		return component.Condition(conditionType, true, "PrivateAddress",
			"the API server has no address on the internet")
	case securityGroup != "":
		return component.Condition(conditionType, false, "OwnSecurityGroup",
			"the administrator's security group decides who can call the API server, "+
				"and aws.apiServer.allowedCIDRs has no effect")
	case allowsEverybody:
		return component.Condition(conditionType, false, "OpenToInternet",
			"anybody on the internet can call the API server. "+
				"An administrator can narrow that with aws.apiServer.allowedCIDRs")
	case len(gateways) == 0:
		return component.Condition(conditionType, false, "NoNATGateway",
			"the allowed networks take effect once the provider knows the addresses of the cluster's NAT gateways")
	}

	return component.Condition(conditionType, true, "AllowedCIDRs", "only the allowed networks can call the API server")
}

// awsMasterSpec lets the claim decide what it has fields for, and the administrator all the rest.
func (s State) awsMasterSpec() fields {
	defaults := fields{"iamInstanceProfile": "control-plane" + profileSuffix}
	fromAdministrator := s.settingsOf(s.Stages.ControlPlane).MasterMachine
	fromClaim := s.claimedMachineFields(s.AWS.MasterType, s.AWS.MasterDiskSize)

	return config.Merge(defaults, fromAdministrator, fromClaim)
}

func (s State) awsWorkerSpec() fields {
	defaults := fields{"iamInstanceProfile": "nodes" + profileSuffix}
	fromAdministrator := s.settingsOf(s.Stages.Rest).WorkerMachine
	fromClaim := s.claimedMachineFields(s.AWS.WorkerType, s.AWS.WorkerDiskSize)

	return config.Merge(defaults, fromAdministrator, fromClaim)
}

func (s State) claimedMachineFields(instanceType string, diskSize int32) fields {
	return fields{
		"instanceType": instanceType,
		"sshKeyName":   s.AWS.SSHKey,
		"rootVolume":   fields{"size": diskSize},
	}
}
