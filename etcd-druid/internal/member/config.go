package member

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
)

// Where a member's pod mounts things.
const (
	// DataMount is the persistent volume. DataDir, below it, is etcd's data directory.
	DataMount = "/var/etcd/data"
	DataDir   = "new.etcd"
	// ConfigMount is the ConfigMap, which changes under a running pod.
	ConfigMount = "/var/etcd/config"
	// RunMount is scratch space that lasts as long as the pod. It holds the agent's program and the
	// pod's own copy of the configuration.
	RunMount = "/var/etcd/run"
	// OrderMount is the downward API volume, and OrderFile its view of OrderAnnotation.
	OrderMount = "/var/etcd/order"
	OrderFile  = "order.json"
)

// SetAsideDir, in DataMount, holds the data that a volume had before a recovery.
func SetAsideDir(recovery string) string { return DataDir + ".before-" + recovery }

// The keys of the ConfigMap.
const (
	// EtcdConfigFile holds the settings that all members share, in etcd's own format. The agent adds
	// the name, the data directory, the URLs and the initial-cluster settings.
	EtcdConfigFile = "etcd.conf.yaml"
	// AgentConfigFile holds a Config.
	AgentConfigFile = "agent.yaml"
)

// The environment that tells an agent which member it is.
const (
	PodNameEnv      = "POD_NAME"
	PodNamespaceEnv = "POD_NAMESPACE"
	PodUIDEnv       = "POD_UID"
)

// Checksum identifies one version of the two configuration files.
func Checksum(etcdConfig, agentConfig []byte) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d:%s%s", len(etcdConfig), etcdConfig, agentConfig))
	return hex.EncodeToString(sum[:])
}

// Config is what the agents of one cluster share. It does not depend on the number of members, so
// scaling restarts none.
type Config struct {
	// NamePrefix goes before the pod's name in the member's name.
	NamePrefix string `json:"namePrefix,omitempty"`
	// Domain follows the pod's name in the member's host name.
	Domain string   `json:"domain"`
	Client Listener `json:"client"`
	Peer   Listener `json:"peer"`
	// ReportPort serves the Report and the kubelet's probes.
	ReportPort int32 `json:"reportPort"`
	// Credentials let the agent call its own etcd. They are set if Client.TLS is.
	Credentials *CredentialFiles `json:"credentials,omitempty"`
	// KeepVersion forbids etcd to open the data of another minor version, which it would convert for good.
	KeepVersion bool `json:"keepVersion,omitempty"`
	// ProvePeers has the agent report whether it can call the other members, while their certificates change.
	ProvePeers bool `json:"provePeers,omitempty"`
	// Backup is nil if the pods have no backup container.
	Backup *BackupConfig `json:"backup,omitempty"`
}

// Listener is one of etcd's two ports.
type Listener struct {
	Port int32 `json:"port"`
	TLS  bool  `json:"tls,omitempty"`
	// ExtraURLs are advertised too, by member name. With OnlyExtra, a member that has any
	// advertises nothing else.
	ExtraURLs map[string][]string `json:"extraURLs,omitempty"`
	OnlyExtra bool                `json:"onlyExtra,omitempty"`
}

// CredentialFiles are the paths of the PEM files that make up Credentials.
type CredentialFiles struct {
	CA         string `json:"ca"`
	ServerCert string `json:"serverCert"`
	Cert       string `json:"cert"`
	Key        string `json:"key"`
}

// Name is the name that etcd knows the pod's member by.
func (c Config) Name(pod string) string {
	if c.NamePrefix == "" {
		return pod
	}

	return c.NamePrefix + "-" + pod
}

// PeerURLs are the addresses at which other members reach the pod's member, sorted.
func (c Config) PeerURLs(pod string) []string { return c.advertised(c.Peer, pod) }

// ClientURLs are the addresses that the pod's member gives to clients, sorted.
func (c Config) ClientURLs(pod string) []string { return c.advertised(c.Client, pod) }

func (c Config) advertised(listener Listener, pod string) []string {
	urls := slices.Clone(listener.ExtraURLs[c.Name(pod)])
	if len(urls) == 0 || !listener.OnlyExtra {
		urls = append(urls, listener.URL(pod+"."+c.Domain))
	}

	slices.Sort(urls)

	return slices.Compact(urls)
}

// URL is the listener's address on the given host.
func (l Listener) URL(host string) string {
	scheme := "http://"
	if l.TLS {
		scheme = "https://"
	}

	return scheme + net.JoinHostPort(host, strconv.Itoa(int(l.Port)))
}

// WithoutTLS returns peer URLs as they were before TLS was turned on.
func WithoutTLS(urls []string) (plain []string) {
	for _, url := range urls {
		plain = append(plain, strings.Replace(url, "https://", "http://", 1))
	}

	return plain
}

// ArePlain reports whether there are URLs, and none of them uses TLS.
func ArePlain(urls []string) bool {
	return len(urls) > 0 && !slices.ContainsFunc(urls, func(url string) bool { return strings.HasPrefix(url, "https://") })
}
