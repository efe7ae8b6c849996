package member

import (
	"net"
	"slices"
	"strconv"
	"strings"
)

const (
	plainScheme = "http://"
	tlsScheme   = "https://"
)

// Config is the configuration that all agents of one cluster share. It does not depend on the number of members, so
// scaling restarts no pod.
type Config struct {
	// NamePrefix goes before the pod's name in the member's name.
	NamePrefix string `json:"namePrefix,omitempty"`
	// Domain follows the pod's name in the member's host name.
	Domain string   `json:"domain"`
	Client Listener `json:"client"`
	Peer   Listener `json:"peer"`
	// ReportPort is the port on which the agent serves the Report and the kubelet's probes.
	ReportPort int32 `json:"reportPort"`
	// Credentials let the agent call its own etcd. They are set if Client.TLS is.
	Credentials *CredentialFiles `json:"credentials,omitempty"`
	// KeepVersion keeps etcd from opening the data of another minor version, which it would convert permanently.
	KeepVersion bool `json:"keepVersion,omitempty"`
	// ProvePeers has the agent report whether it can call the other members. It is set while their certificates change.
	ProvePeers bool `json:"provePeers,omitempty"`
	// Backup is nil if the pods have no backup container.
	Backup *BackupConfig `json:"backup,omitempty"`
}

// Listener describes etcd's client port or its peer port.
type Listener struct {
	Port int32 `json:"port"`
	TLS  bool  `json:"tls,omitempty"`
	// ExtraURLs are further URLs that the members advertise, by member name.
	ExtraURLs map[string][]string `json:"extraURLs,omitempty"`
	// OnlyExtra has a member with ExtraURLs advertise only those.
	OnlyExtra bool `json:"onlyExtra,omitempty"`
}

// CredentialFiles are the paths of the PEM files that make up Credentials.
type CredentialFiles struct {
	CA         string `json:"ca"`
	ServerCert string `json:"serverCert"`
	Cert       string `json:"cert"`
	Key        string `json:"key"`
}

// Name returns the name of the pod's member in etcd.
func (c Config) Name(pod string) string {
	if c.NamePrefix == "" {
		return pod
	}

	return c.NamePrefix + "-" + pod
}

// PeerURLs returns the URLs at which other members reach the pod's member, sorted.
func (c Config) PeerURLs(pod string) []string {
	return c.advertisedURLs(c.Peer, pod)
}

// ClientURLs returns the URLs that the pod's member advertises to clients, sorted.
func (c Config) ClientURLs(pod string) []string {
	return c.advertisedURLs(c.Client, pod)
}

func (c Config) advertisedURLs(listener Listener, pod string) []string {
	urls := slices.Clone(listener.ExtraURLs[c.Name(pod)])

	if len(urls) == 0 || !listener.OnlyExtra {
		podURL := listener.URL(pod + "." + c.Domain)
		urls = append(urls, podURL)
	}

	slices.Sort(urls)

	return slices.Compact(urls)
}

// URL returns the listener's URL on the given host.
func (l Listener) URL(host string) string {
	address := net.JoinHostPort(host, strconv.Itoa(int(l.Port)))
	if l.TLS {
		return tlsScheme + address
	}

	return plainScheme + address
}

// WithoutTLS returns the URLs with http in place of https.
func WithoutTLS(urls []string) []string {
	var plain []string
	for _, url := range urls {
		plain = append(plain, strings.Replace(url, tlsScheme, plainScheme, 1))
	}

	return plain
}

// ArePlain reports whether there is at least one URL, and none of the URLs uses TLS.
func ArePlain(urls []string) bool {
	for _, url := range urls {
		if strings.HasPrefix(url, tlsScheme) {
			return false
		}
	}

	return len(urls) > 0
}
