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

// ParseNetworks returns an error that begins with the name of the setting at fault.
func ParseNetworks(pods, services string) (Networks, error) {
	// The controller manager gives each worker a /24, out of at most 65,536.
	podNetwork, err := parseNetwork(pods, 8, 24)
	if err != nil {
		return Networks{}, fmt.Errorf("podNetwork: %w", err)
	}

	// The API server allocates at most 20 bits, and DNS takes the tenth address.
	serviceNetwork, err := parseNetwork(services, 12, 28)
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
	if err != nil || !network.Addr().Is4() || !network.Addr().IsGlobalUnicast() {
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

// APIAddress is that of the Service default/kubernetes.
func (n Networks) APIAddress() netip.Addr {
	return n.Services.Addr().Next()
}

// DNSAddress is the tenth Service address, where kubeadm's tools expect it.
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
