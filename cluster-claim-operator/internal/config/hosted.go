package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// KonnectivityVersion is the release of the server and the agent that the tests run.
const KonnectivityVersion = "v0.37.3"

const coreDNSVersion = "v1.12.1"

// Hosted holds the settings for all hosted control planes.
type Hosted struct {
	Registry    string             `json:"registry"`
	Images      Images             `json:"images"`
	ServiceType corev1.ServiceType `json:"serviceType"`
	// NodeAddress is where owners and workers reach a node port.
	NodeAddress string          `json:"nodeAddress"`
	Validity    metav1.Duration `json:"certificateValidity"`
	// Etcd is merged into each Etcd's spec. A store gets the cluster's own prefix, and a copy of its Secret.
	Etcd foreignkind.Fields `json:"etcd"`
	// AddOns are ConfigMaps and Secrets in the operator's namespace, whose manifests are applied to each cluster.
	AddOns []string `json:"addOns"`

	Pods Pods `json:"pods"`
	// Namespace holds labels and annotations for each control plane's namespace.
	Namespace Metadata `json:"namespace"`

	// PodNetwork and ServiceNetwork are for new clusters. Networks holds the same two, parsed.
	PodNetwork     string   `json:"podNetwork"`
	ServiceNetwork string   `json:"serviceNetwork"`
	Networks       Networks `json:"-"`
}

// Images are the images that are not released with Kubernetes. By default they are in Hosted.Registry.
type Images struct {
	CoreDNS            string `json:"coreDNS"`
	KonnectivityServer string `json:"konnectivityServer"`
	KonnectivityAgent  string `json:"konnectivityAgent"`
}

func defaultHosted() Hosted {
	return Hosted{
		Registry:    "registry.k8s.io",
		ServiceType: corev1.ServiceTypeClusterIP,
		Validity:    metav1.Duration{Duration: 365 * 24 * time.Hour},
		// These must not overlap the hosting cluster's networks, which a worker has to reach. They lie between
		// kubeadm's 10.96.0.0/12 and the ranges from 10.128.0.0 up, which OpenShift, kind and the clouds use.
		PodNetwork:     "10.120.0.0/16",
		ServiceNetwork: "10.121.0.0/16",
	}
}

// complete checks the settings, and fills in what follows from them.
func (h *Hosted) complete() error {
	if err := h.completeAddress(); err != nil {
		return err
	}

	if h.Validity.Duration < time.Second {
		return errors.New("hosted.certificateValidity: must be a time such as 8760h")
	}

	if err := checkAddOns("hosted", h.AddOns); err != nil {
		return err
	}

	if err := h.Pods.Check(); err != nil {
		return err
	}

	if err := h.Namespace.checkMetadata("hosted.namespace"); err != nil {
		return err
	}

	networks, err := ParseNetworks(h.PodNetwork, h.ServiceNetwork)
	if err != nil {
		return fmt.Errorf("hosted.%w", err)
	}

	h.Networks = networks
	h.defaultImages()

	return nil
}

func (h *Hosted) defaultImages() {
	konnectivity := h.Registry + "/kas-network-proxy/proxy-"
	h.Images.KonnectivityServer = cmp.Or(h.Images.KonnectivityServer, konnectivity+"server:"+KonnectivityVersion)
	h.Images.KonnectivityAgent = cmp.Or(h.Images.KonnectivityAgent, konnectivity+"agent:"+KonnectivityVersion)
	h.Images.CoreDNS = cmp.Or(h.Images.CoreDNS, h.Registry+"/coredns/coredns:"+coreDNSVersion)
}

func (h *Hosted) completeAddress() error {
	serviceTypes := []corev1.ServiceType{
		corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer,
	}
	if !slices.Contains(serviceTypes, h.ServiceType) {
		return errors.New("hosted.serviceType: must be ClusterIP, NodePort or LoadBalancer")
	}

	if h.ServiceType != corev1.ServiceTypeNodePort {
		return nil
	}

	if h.NodeAddress == "" {
		return errors.New("hosted.nodeAddress: is needed with the type NodePort")
	}

	// kubeadm accepts a host name only in lower case, and without a final dot.
	h.NodeAddress = strings.TrimSpace(h.NodeAddress)
	h.NodeAddress = strings.TrimSuffix(h.NodeAddress, ".")
	h.NodeAddress = strings.ToLower(h.NodeAddress)

	_, err := netip.ParseAddr(h.NodeAddress)
	isIP := err == nil
	isName := len(validation.IsDNS1123Subdomain(h.NodeAddress)) == 0

	if !isIP && !isName {
		return errors.New("hosted.nodeAddress: must be a host name or an IP address, with no scheme and no port")
	}

	return nil
}
