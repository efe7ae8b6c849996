package localetcd

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// When a user enables etcd's authentication, the gRPC API may refuse the agent. The functions in this file read the
// same facts from HTTP endpoints that need no login, so that the members stay ready.

func (s Settings) roleFromMetrics(ctx context.Context, tlsConfig *tls.Config) (Health, error) {
	metrics, err := httpGet(ctx, s.localClientURL()+"/metrics", tlsConfig)

	// A response that was cut short may still hold the two metrics.
	health := Health{
		Leader:  bytes.Contains(metrics, []byte("\netcd_server_is_leader 1\n")),
		Learner: bytes.Contains(metrics, []byte("\netcd_server_is_learner 1\n")),
	}

	return health, err
}

func (s Settings) membersFromPeerPort(ctx context.Context) ([]member.Peer, error) {
	body, err := s.getFromPeerPort(ctx, "/members")
	if err != nil {
		return nil, err
	}

	var list []struct {
		ID        uint64   `json:"id"`
		Name      string   `json:"name"`
		PeerURLs  []string `json:"peerURLs"`
		IsLearner bool     `json:"isLearner"`
	}
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, err
	}

	var peers []member.Peer
	for _, listed := range list {
		peers = append(peers, member.Peer{
			ID:       member.ID(listed.ID),
			Name:     listed.Name,
			PeerURLs: listed.PeerURLs,
			Learner:  listed.IsLearner,
		})
	}

	sortPeers(peers)

	return peers, nil
}

// getFromPeerPort returns the body at a path of the local etcd's peer port.
func (s Settings) getFromPeerPort(ctx context.Context, path string) ([]byte, error) {
	listener := s.peerListener()
	if !listener.TLS {
		return httpGet(ctx, listener.URL(s.localHost())+path, nil)
	}

	tlsConfig, err := loadTLSConfig(s.peerCredentials())
	if err != nil {
		return nil, err
	}

	// etcd compares a caller's address with the caller's certificate. The loopback address would fail that check, so
	// the agent calls the pod's own host name.
	hostName := s.Pod + "." + s.Config.Domain

	return httpGet(ctx, listener.URL(hostName)+path, tlsConfig)
}
