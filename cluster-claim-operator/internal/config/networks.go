package config

import (
	"fmt"
	"net/netip"
	"strings"
)

// Networks are a hosted cluster's address ranges. They cannot change once it exists, and every later release
// must read their JSON.
type Networks struct {
	Pods     netip.Prefix `json:"pods"`
	Services netip.Prefix `json:"services"`
}

// The sizes that the networks may have, as lengths of their prefixes.
const (
	// The controller manager gives each worker a /24, out of at most 65,536.
	widestPodNetwork    = 8
	narrowestPodNetwork = 24

	// The API server allocates at most 20 bits, and DNS takes the tenth address.
	widestServiceNetwork    = 12
	narrowestServiceNetwork = 28
)

// ParseNetworks checks two networks in CIDR notation. An error begins with the name of the setting at fault.
func ParseNetworks(pods, services string) (Networks, error) {
	podNetwork, err := parseNetwork(pods, widestPodNetwork, narrowestPodNetwork)
	if err != nil {
		return Networks{}, fmt.Errorf("podNetwork: %w", err)
	}

	serviceNetwork, err := parseNetwork(services, widestServiceNetwork, narrowestServiceNetwork)
	if err != nil {
		return Networks{}, fmt.Errorf("serviceNetwork: %w", err)
	}

	if podNetwork.Overlaps(serviceNetwork) {
		return Networks{}, fmt.Errorf("serviceNetwork: %s overlaps the pod network %s. Choose two separate ranges",
			serviceNetwork, podNetwork)
	}

	return Networks{Pods: podNetwork, Services: serviceNetwork}, nil
}

func parseNetwork(text string, widest, narrowest int) (netip.Prefix, error) {
	network, err := netip.ParsePrefix(strings.TrimSpace(text))

	isRoutableIPv4 := network.Addr().Is4() && network.Addr().IsGlobalUnicast()
	if err != nil || !isRoutableIPv4 {
		return netip.Prefix{}, fmt.Errorf("%q must be an IPv4 network, such as 10.120.0.0/16", text)
	}

	if network.Bits() < widest || network.Bits() > narrowest {
		return netip.Prefix{}, fmt.Errorf("%s must have a prefix from /%d to /%d", network, widest, narrowest)
	}

	if network != network.Masked() {
		return netip.Prefix{}, fmt.Errorf("%s is an address within a network. Write %s", network, network.Masked())
	}

	return network, nil
}

// APIAddress returns the address of the Service default/kubernetes.
func (n Networks) APIAddress() netip.Addr {
	return n.Services.Addr().Next()
}

// DNSAddress returns the tenth Service address, where kubeadm's tools expect the cluster's DNS.
func (n Networks) DNSAddress() netip.Addr {
	address := n.Services.Addr()
	for range 10 {
		address = address.Next()
	}

	return address
}

// Contains reports whether a worker would route the address into the cluster.
func (n Networks) Contains(address netip.Addr) bool {
	return n.Pods.Contains(address) || n.Services.Contains(address)
}
