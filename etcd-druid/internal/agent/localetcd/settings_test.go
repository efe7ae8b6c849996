package localetcd

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestConfigFileOfARestart(t *testing.T) {
	g := NewWithT(t)

	// The file has a byte order mark, Windows line ends, and a setting that the agent must override.
	shared, err := ParseShared([]byte("\ufeffquota-backend-bytes: 8589934592\r\ninitial-cluster-state: new\r\n"))
	g.Expect(err).NotTo(HaveOccurred())

	settings := Settings{
		Shared:  shared,
		Pod:     "main-0",
		DataDir: "/data",
		Config: member.Config{
			Domain: "main-peer.ns.svc",
			Client: member.Listener{Port: 2379, TLS: true},
			Peer:   member.Listener{Port: 2380, ExtraURLs: map[string][]string{"main-0": {"http://lb:1"}}},
		},
	}

	file, err := settings.ConfigFile(Program{Minor: 6}, member.Order{})

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(file).To(ContainSubstring("8589934592"), "a large number must not become floating point")
	g.Expect(file).To(MatchJSON(`{
		"name": "main-0",
		"data-dir": "/data",
		"feature-gates": "CompactHashCheck=true",
		"quota-backend-bytes": 8589934592,
		"listen-client-urls": "https://0.0.0.0:2379",
		"listen-peer-urls": "http://0.0.0.0:2380",
		"advertise-client-urls": "https://main-0.main-peer.ns.svc:2379",
		"initial-advertise-peer-urls": "http://lb:1,http://main-0.main-peer.ns.svc:2380",
		"initial-cluster": "main-0=http://lb:1,main-0=http://main-0.main-peer.ns.svc:2380",
		"initial-cluster-state": "existing"
	}`))
}

func TestNoVersionIsSkipped(t *testing.T) {
	g := NewWithT(t)
	program := Program{Version: "3.7.4", Minor: 7}

	for _, version := range []string{"", "3.0.0", "3.6.0", "3.7.0"} {
		g.Expect(program.CanOpen(version)).To(Succeed(), version)
	}

	g.Expect(program.CanOpen("3.5.0")).To(MatchError(ContainSubstring("etcd 3.6 first")))
}
