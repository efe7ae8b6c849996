package localetcd

import (
	"cmp"
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Settings are everything about one member that does not depend on how it starts.
type Settings struct {
	Config  member.Config
	Shared  Shared
	Pod     string
	DataDir string
	// ListenAddress is an IP address, or empty for all.
	ListenAddress string
	// PlainPeer keeps the peer port without TLS. The member calls others with its certificate all the same.
	PlainPeer bool
}

// Shared is the part of etcd's configuration file that all members have in common.
type Shared struct {
	// keys stay undecoded, so that large numbers do not pass through floating point.
	keys map[string]json.RawMessage
	peer peerSecurity
}

type peerSecurity struct {
	Cert            string `json:"cert-file"`
	Key             string `json:"key-file"`
	CA              string `json:"trusted-ca-file"`
	SkipSANChecking bool   `json:"skip-client-san-verification"`
}

// ParseShared reads the content of member.EtcdConfigFile.
func ParseShared(text []byte) (Shared, error) {
	var shared Shared
	if err := yaml.Unmarshal(text, &shared.keys); err != nil {
		return Shared{}, err
	}

	if section, ok := shared.keys["peer-transport-security"]; ok {
		if err := json.Unmarshal(section, &shared.peer); err != nil {
			return Shared{}, err
		}
	}

	return shared, nil
}

// ConfigFile is etcd's whole configuration for one start. Unless the order is Found it says that
// the cluster exists, so that data which vanishes at the last moment cannot lead to a second one.
func (s Settings) ConfigFile(program Program, order member.Order) ([]byte, error) {
	file := map[string]any{}
	for key, value := range s.Shared.keys {
		file[key] = value
	}

	name := s.Config.Name(s.Pod)

	peerURLs := s.Config.PeerURLs(s.Pod)
	if s.PlainPeer {
		peerURLs = member.WithoutTLS(peerURLs)
	}

	// Go takes 0.0.0.0 to mean IPv6 as well.
	listen := cmp.Or(s.ListenAddress, "0.0.0.0")
	file["name"] = name
	file["data-dir"] = s.DataDir
	file["listen-client-urls"] = s.Config.Client.URL(listen)
	file["listen-peer-urls"] = s.peerListener().URL(listen)
	file["advertise-client-urls"] = strings.Join(s.Config.ClientURLs(s.Pod), ",")
	file["initial-advertise-peer-urls"] = strings.Join(peerURLs, ",")

	file["initial-cluster"] = cmp.Or(order.InitialCluster, name+"="+strings.Join(peerURLs, ","+name+"="))
	file["initial-cluster-state"] = "existing"
	if order.Verb == member.Found {
		file["initial-cluster-state"] = "new"
	}

	if order.ClusterToken != "" {
		file["initial-cluster-token"] = order.ClusterToken
	}

	if program.Minor == 5 && s.Shared.peer.SkipSANChecking {
		// 3.5 has only a flag for this, and ignores flags when given a file. It does decode the
		// file straight into embed.Config, whose untagged fields go by their Go names.
		file["PeerTLSInfo"] = map[string]bool{"SkipClientSANVerify": true}
	}

	// Without this check etcd never notices that one member's data has drifted from the others'.
	if program.Minor == 5 {
		file["experimental-compact-hash-check-enabled"] = true
	} else {
		file["feature-gates"] = "CompactHashCheck=true"
	}

	return json.MarshalIndent(file, "", "  ")
}

func (s Settings) peerListener() member.Listener {
	return member.Listener{Port: s.Config.Peer.Port, TLS: s.Config.Peer.TLS && !s.PlainPeer}
}

func (s Settings) localHost() string {
	if s.ListenAddress == "" || s.ListenAddress == "0.0.0.0" || s.ListenAddress == "::" {
		return "127.0.0.1"
	}

	return s.ListenAddress
}
