package member_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Running pods write and read exactly these documents, whichever release of the operator they talk to.

func TestWireFormatOfAReport(t *testing.T) {
	g := NewWithT(t)

	const document = `{
		"podUID": "u",
		"volume": "Data",
		"token": "t",
		"problem": "p",
		"id": "ffffffffffffffff",
		"clusterID": "c",
		"peerURLs": ["http://a:1"],
		"running": true,
		"version": "3.6.0",
		"leader": true,
		"learner": true,
		"members": [{"id": "10", "name": "a", "peerURLs": ["http://a:1"], "learner": true}]
	}`

	var report member.Report

	g.Expect(json.Unmarshal([]byte(document), &report)).To(Succeed())
	g.Expect(report.Members[0].ID).To(Equal(member.ID(0x10)))
	g.Expect(report.Serving()).To(BeTrue())
	g.Expect(json.Marshal(report)).To(MatchJSON(document))
}

func TestWireFormatOfAnOrder(t *testing.T) {
	g := NewWithT(t)
	order := member.Order{Verb: member.Found, Token: "t", InitialCluster: "a=b", ClusterToken: "c"}

	const document = `{"verb": "Found", "token": "t", "initialCluster": "a=b", "clusterToken": "c"}`

	g.Expect(json.Marshal(order)).To(MatchJSON(document))
}

func TestAnIDMustBeHexadecimal(t *testing.T) {
	g := NewWithT(t)

	var report member.Report

	g.Expect(json.Unmarshal([]byte(`{"id": "xyz"}`), &report)).NotTo(Succeed())
}

func TestChecksumTellsTheFilesApart(t *testing.T) {
	g := NewWithT(t)

	sum := member.Checksum([]byte("ab"), []byte("c"))
	splitElsewhere := member.Checksum([]byte("a"), []byte("bc"))

	g.Expect(splitElsewhere).NotTo(Equal(sum))
	g.Expect(sum).To(Equal("744931702c0ccc8206b265f934aba523cea2d969112daa8f14bed36454c6b749"),
		"agents of any version must agree with the operator")
}

func TestAdvertisedURLs(t *testing.T) {
	g := NewWithT(t)

	config := member.Config{
		NamePrefix: "eu",
		Domain:     "main-peer.ns.svc",
		Client: member.Listener{
			Port:      2379,
			ExtraURLs: map[string][]string{"eu-main-0": {"http://z:1", "http://a:1", "http://z:1"}},
		},
		Peer: member.Listener{
			Port:      2380,
			TLS:       true,
			OnlyExtra: true,
			ExtraURLs: map[string][]string{"eu-main-0": {"https://lb:1"}},
		},
	}

	g.Expect(config.Name("main-0")).To(Equal("eu-main-0"))

	g.Expect(config.ClientURLs("main-0")).To(Equal([]string{
		"http://a:1",
		"http://main-0.main-peer.ns.svc:2379",
		"http://z:1",
	}))

	g.Expect(config.PeerURLs("main-0")).To(Equal([]string{"https://lb:1"}))
	g.Expect(config.PeerURLs("main-1")).To(Equal([]string{"https://main-1.main-peer.ns.svc:2380"}))

	g.Expect(config.Client.URL("fd00::1")).To(Equal("http://[fd00::1]:2379"))
}
