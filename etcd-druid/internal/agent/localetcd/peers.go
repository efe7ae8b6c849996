package localetcd

import (
	"context"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// CallPeers says why a member cannot call those that have changed to TLS, or to another CA, before it. etcd gets
// by with connections in one direction, and would show that only once the last member had changed over.
func (s Settings) CallPeers(ctx context.Context, peers []member.Peer, self member.ID) (problem string) {
	if !s.PlainPeer && !s.Config.ProvePeers {
		return ""
	}

	security, err := tlsConfig(s.peerCredentials())
	if err != nil {
		return err.Error()
	}

	security.ServerName = ""
	for _, peer := range peers {
		if peer.ID == self || member.ArePlain(peer.PeerURLs) {
			continue
		}

		for _, url := range peer.PeerURLs {
			_, err = get(ctx, url+"/version", security)
			if err == nil {
				break
			}
		}

		if err != nil {
			return fmt.Sprintf("calling %s: %s", peer.Name, cause(err))
		}
	}

	return ""
}

func (s Settings) peerCredentials() *member.CredentialFiles {
	peer := s.Shared.peer
	return &member.CredentialFiles{CA: peer.CA, ServerCert: peer.Cert, Cert: peer.Cert, Key: peer.Key}
}
