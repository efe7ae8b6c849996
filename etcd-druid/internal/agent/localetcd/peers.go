package localetcd

import (
	"context"
	"crypto/tls"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// CallPeers checks that this member can call the peers that use TLS, while the cluster changes to TLS or to another
// CA. It returns the first problem, or "" if there is none or no such change is under way.
//
// etcd keeps working if connections succeed in only one direction. Without this check, a bad certificate would show
// only after the last member had changed.
func (s Settings) CallPeers(ctx context.Context, peers []member.Peer, self member.ID) string {
	if !s.PlainPeer && !s.Config.ProvePeers {
		return ""
	}

	tlsConfig, err := loadTLSConfig(s.peerCredentials())
	if err != nil {
		return err.Error()
	}

	// Each peer is verified against the host in its own URL, as etcd would do.
	tlsConfig.ServerName = ""

	for _, peer := range peers {
		if peer.ID == self || member.ArePlain(peer.PeerURLs) {
			continue
		}

		if err := callPeer(ctx, peer, tlsConfig); err != nil {
			return fmt.Sprintf("calling %s: %s", peer.Name, describeCallError(err))
		}
	}

	return ""
}

// callPeer succeeds if any of the peer's URLs answers. Otherwise it returns the last error.
func callPeer(ctx context.Context, peer member.Peer, tlsConfig *tls.Config) error {
	var lastErr error
	for _, url := range peer.PeerURLs {
		_, lastErr = httpGet(ctx, url+"/version", tlsConfig)
		if lastErr == nil {
			return nil
		}
	}

	return lastErr
}
