package localetcd

import (
	"cmp"
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// allAddresses is the address for listening on every interface. In Go it includes IPv6.
const allAddresses = "0.0.0.0"

// Settings describe one member: everything that does not depend on whether it founds, joins or restarts.
type Settings struct {
	Config  member.Config
	Shared  Shared
	Pod     string
	DataDir string
	// ListenAddress is the IP address that etcd listens on, or empty for all addresses.
	ListenAddress string
	// PlainPeer makes the peer port listen without TLS, although Config has it. The member still uses its
	// certificate to call other members.
	PlainPeer bool
}

// Shared is the part of etcd's configuration file that all members have in common.
type Shared struct {
	// values stay undecoded, so that large numbers do not lose precision as floating point.
	values map[string]json.RawMessage
	peer   peerSecurity
}

// peerSecurity is the section peer-transport-security of etcd's configuration file.
type peerSecurity struct {
	Cert            string `json:"cert-file"`
	Key             string `json:"key-file"`
	CA              string `json:"trusted-ca-file"`
	SkipSANChecking bool   `json:"skip-client-san-verification"`
}

// ParseShared parses the content of member.EtcdConfigFile.
func ParseShared(text []byte) (Shared, error) {
	var shared Shared
	if err := yaml.Unmarshal(text, &shared.values); err != nil {
		return Shared{}, err
	}

	if section, found := shared.values["peer-transport-security"]; found {
		if err := json.Unmarshal(section, &shared.peer); err != nil {
			return Shared{}, err
		}
	}

	return shared, nil
}

// quota returns etcd's quota in bytes, or zero if it is not set.
func (s Shared) quota() int64 {
	var quota int64
	if err := json.Unmarshal(s.values["quota-backend-bytes"], &quota); err != nil {
		return 0
	}

	return quota
}

// ConfigFile returns etcd's complete configuration file for one start.
func (s Settings) ConfigFile(program Program, order member.Order) ([]byte, error) {
	file := map[string]any{}
	for key, value := range s.Shared.values {
		file[key] = value
	}

	listenAddress := cmp.Or(s.ListenAddress, allAddresses)

	file["name"] = s.Config.Name(s.Pod)
	file["data-dir"] = s.DataDir
	file["listen-client-urls"] = s.Config.Client.URL(listenAddress)
	file["listen-peer-urls"] = s.peerListener().URL(listenAddress)
	file["advertise-client-urls"] = strings.Join(s.Config.ClientURLs(s.Pod), ",")
	file["initial-advertise-peer-urls"] = strings.Join(s.advertisedPeerURLs(), ",")

	s.addBootstrapSettings(file, order)
	s.addVersionSettings(file, program)

	return json.MarshalIndent(file, "", "  ")
}

func (s Settings) addBootstrapSettings(file map[string]any, order member.Order) {
	file["initial-cluster"] = order.InitialCluster
	if order.InitialCluster == "" {
		file["initial-cluster"] = s.initialClusterOfOne()
	}

	// Only the order Found may start a new cluster. Otherwise etcd would found a second one if its data vanished
	// just before it started.
	file["initial-cluster-state"] = "existing"
	if order.Verb == member.Found {
		file["initial-cluster-state"] = "new"
	}

	if order.ClusterToken != "" {
		file["initial-cluster-token"] = order.ClusterToken
	}
}

// addVersionSettings adds the settings whose form depends on etcd's version. One of them turns on the compaction
// hash check, without which etcd never notices that one member's data differs from the others'.
func (s Settings) addVersionSettings(file map[string]any, program Program) {
	if program.Minor != 5 {
		file["feature-gates"] = "CompactHashCheck=true"
		return
	}

	file["experimental-compact-hash-check-enabled"] = true

	if s.Shared.peer.SkipSANChecking {
		// etcd 3.5 has only a flag for this, and ignores flags when it is given a file. But it decodes the file
		// directly into embed.Config, so a field with no JSON tag can be set by its Go name.
		file["PeerTLSInfo"] = map[string]bool{"SkipClientSANVerify": true}
	}
}

// initialClusterOfOne returns an initial-cluster setting that lists only this member. A member that has data takes
// its peers from the data, but etcd still validates the setting.
func (s Settings) initialClusterOfOne() string {
	name := s.Config.Name(s.Pod)

	var entries []string
	for _, url := range s.advertisedPeerURLs() {
		entries = append(entries, name+"="+url)
	}

	return strings.Join(entries, ",")
}

func (s Settings) advertisedPeerURLs() []string {
	urls := s.Config.PeerURLs(s.Pod)
	if s.PlainPeer {
		return member.WithoutTLS(urls)
	}

	return urls
}

func (s Settings) peerListener() member.Listener {
	return member.Listener{Port: s.Config.Peer.Port, TLS: s.Config.Peer.TLS && !s.PlainPeer}
}

// localHost returns the IP address at which the agent reaches its own etcd.
func (s Settings) localHost() string {
	switch s.ListenAddress {
	case "", allAddresses, "::":
		return "127.0.0.1"
	default:
		return s.ListenAddress
	}
}

// localClientURL returns the URL at which the agent reaches its own etcd's client port.
func (s Settings) localClientURL() string {
	return s.Config.Client.URL(s.localHost())
}
