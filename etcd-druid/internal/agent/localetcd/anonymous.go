package localetcd

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Once a user enables etcd's authentication, its API may turn the agent away. The same facts are
// to be had from endpoints that need no login, so that the members stay ready.

func (s Settings) roleFromMetrics(ctx context.Context, security *tls.Config) (Health, error) {
	metrics, err := get(ctx, s.Config.Client.URL(s.localHost())+"/metrics", security)
	return Health{
		Leader:  bytes.Contains(metrics, []byte("\netcd_server_is_leader 1\n")),
		Learner: bytes.Contains(metrics, []byte("\netcd_server_is_learner 1\n")),
	}, err
}

func (s Settings) membersFromPeerPort(ctx context.Context) ([]member.Peer, error) {
	url := s.peerListener().URL(s.localHost())
	var files *member.CredentialFiles
	if s.peerListener().TLS {
		// etcd matches a peer's address against its certificate, which loopback would fail.
		url = s.Config.Peer.URL(s.Pod + "." + s.Config.Domain)
		files = s.peerCredentials()
	}

	security, err := tlsConfig(files)
	if err != nil {
		return nil, err
	}

	body, err := get(ctx, url+"/members", security)
	if err != nil {
		return nil, err
	}

	var members []struct {
		ID        uint64   `json:"id"`
		Name      string   `json:"name"`
		PeerURLs  []string `json:"peerURLs"`
		IsLearner bool     `json:"isLearner"`
	}
	if err := json.Unmarshal(body, &members); err != nil {
		return nil, err
	}

	var peers []member.Peer
	for _, m := range members {
		peers = append(peers, member.Peer{
			ID:       member.ID(m.ID),
			Name:     m.Name,
			PeerURLs: m.PeerURLs,
			Learner:  m.IsLearner,
		})
	}

	return peers, nil
}

func get(ctx context.Context, url string, security *tls.Config) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}

	response, err := (&http.Transport{TLSClientConfig: security, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}

	return io.ReadAll(response.Body)
}
