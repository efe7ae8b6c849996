package etcd

import (
	"net/netip"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
)

const onlyWithOneMember = "while the cluster has several members. " +
	"Revert it; or scale to 1, change it, and scale out again"

// checkPeerChange keeps members from losing each other. Their addresses are in etcd's member list, which takes a
// quorum to change, so no edit may take away an address that is known to work.
func checkPeerChange(state State, next desiredCluster) field.ErrorList {
	if state.Accepted == nil || state.Intent.Size <= 1 {
		return nil
	}

	running := state.acceptedCluster()

	return slices.Concat(
		checkPeerPortChange(running, next),
		checkPeerTLSChange(running, next),
		checkPeerURLChange(running, next, state.Intent.Size),
	)
}

func checkPeerPortChange(running, next desiredCluster) field.ErrorList {
	if *running.Spec.Etcd.ServerPort == *next.Spec.Etcd.ServerPort {
		return nil
	}

	return field.ErrorList{invalid.Field(etcdPath.Child("serverPort"), "cannot change %s", onlyWithOneMember)}
}

func checkPeerTLSChange(running, next desiredCluster) field.ErrorList {
	at := etcdPath.Child("peerUrlTls")
	if next.issues(peerCA) || running.issues(peerCA) {
		at = specPath.Child("certificates", "peer")
	}

	hadTLS := running.peerTLS() != nil
	hasTLS := next.peerTLS() != nil
	switchesToIssued := !running.presentsIssuedCertificate() && next.presentsIssuedCertificate()

	switch {
	case running.Defaults.PeerTLS && !hasTLS:
		return field.ErrorList{invalid.Field(at,
			"the members use TLS by default, which cannot be turned off while there are several. "+
				"Set this field to true, and give them peer URLs with https://")}
	case hadTLS && !hasTLS:
		return field.ErrorList{invalid.Field(at, "TLS between peers cannot be turned off %s", onlyWithOneMember)}
	case hadTLS && switchesToIssued:
		return field.ErrorList{invalid.Field(at,
			"members would not trust each other's CA, so the issuer cannot change %s", onlyWithOneMember)}
	default:
		return nil
	}
}

// checkPeerURLChange requires each member to keep either its address in the cluster's DNS, or all that it has now.
func checkPeerURLChange(running, next desiredCluster, members int) field.ErrorList {
	before := running.agentConfig()
	after := next.agentConfig()

	for ordinal := range members {
		pod := next.podName(ordinal)
		urls := after.PeerURLs(pod)

		hasDefaultURL := slices.Contains(urls, after.Peer.URL(pod+"."+after.Domain))

		// Turning TLS on changes the scheme, which is allowed.
		earlierURLs := member.WithoutTLS(before.PeerURLs(pod))
		keepsEarlierURLs := sets.New(member.WithoutTLS(urls)...).HasAll(earlierURLs...)

		if !hasDefaultURL && !keepsEarlierURLs {
			return field.ErrorList{invalid.Field(etcdPath.Child("additionalAdvertisedURLs", "peerURLs"),
				"with overrideDefaultURL, %s cannot lose a peer URL %s", after.Name(pod), onlyWithOneMember)}
		}
	}

	return nil
}

// checkClientsFrom finds what the API server would refuse in the NetworkPolicy. That would leave the ports open.
func checkClientsFrom(next desiredCluster) field.ErrorList {
	if next.Spec.NetworkPolicy == nil {
		return nil
	}

	var problems field.ErrorList

	for i, peer := range next.Spec.NetworkPolicy.ClientsFrom {
		at := specPath.Child("networkPolicy", "clientsFrom").Index(i)
		problems = append(problems, checkPolicyPeer(at, peer)...)
	}

	return problems
}

func checkPolicyPeer(at *field.Path, peer networkingv1.NetworkPolicyPeer) field.ErrorList {
	var problems field.ErrorList

	hasSelector := peer.PodSelector != nil || peer.NamespaceSelector != nil
	hasIPBlock := peer.IPBlock != nil

	if hasSelector == hasIPBlock {
		problems = append(problems, invalid.Field(at,
			"needs either an ipBlock, or a namespaceSelector and a podSelector or one of those"))
	}

	problems = append(problems, checkSelector(at.Child("podSelector"), peer.PodSelector)...)
	problems = append(problems, checkSelector(at.Child("namespaceSelector"), peer.NamespaceSelector)...)

	if hasIPBlock {
		problems = append(problems, checkIPBlock(at.Child("ipBlock"), *peer.IPBlock)...)
	}

	return problems
}

func checkSelector(at *field.Path, selector *metav1.LabelSelector) field.ErrorList {
	return metav1validation.ValidateLabelSelector(selector, metav1validation.LabelSelectorValidationOptions{}, at)
}

func checkIPBlock(at *field.Path, block networkingv1.IPBlock) field.ErrorList {
	whole, err := netip.ParsePrefix(block.CIDR)
	if err != nil {
		return field.ErrorList{invalid.Field(at.Child("cidr"),
			"%q is not a range of addresses; write one such as 10.0.0.0/16", block.CIDR)}
	}

	var problems field.ErrorList

	for i, except := range block.Except {
		if !isStrictlyWithin(except, whole) {
			problems = append(problems, invalid.Field(at.Child("except").Index(i),
				"%q must be a smaller range within %s", except, whole))
		}
	}

	return problems
}

func isStrictlyWithin(cidr string, whole netip.Prefix) bool {
	part, err := netip.ParsePrefix(cidr)
	if err != nil {
		return false
	}

	return whole.Contains(part.Addr()) && part.Bits() > whole.Bits()
}
