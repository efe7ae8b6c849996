package localetcd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// An external cluster is one that runs outside the operator's control, and that this member joins in order to take
// it over. Its own members are called hosts.

const (
	// endpointTimeout bounds reading the status and the member list of one endpoint.
	endpointTimeout = 3 * time.Second
	// changeTimeout bounds one change to the external cluster.
	changeTimeout = 10 * time.Second

	defaultClientPort = "2379"
)

// endpoint is a connection to one client URL of the external cluster, with the answers of the member behind it.
type endpoint struct {
	url        string
	connection *grpc.ClientConn
	status     *etcdserverpb.StatusResponse
	memberList *etcdserverpb.MemberListResponse
}

func (e *endpoint) clusterID() member.ID {
	return member.ID(e.memberList.GetHeader().GetClusterId())
}

// Visit describes the external cluster at the order's endpoints, and carries out the order there. It is safe to
// repeat: it makes a change only if the member list still calls for it.
func (s Settings) Visit(ctx context.Context, order member.Order, self member.ID) member.Host {
	// Ending this context closes the connections.
	ctx, closeConnections := context.WithCancel(ctx)
	defer closeConnections()

	endpoints, err := s.connectAll(ctx, strings.Split(order.Endpoints, ","))
	if err != nil {
		return member.Host{Problem: err.Error()}
	}

	if err := checkSameCluster(endpoints, order.ClusterID); err != nil {
		return member.Host{Problem: err.Error()}
	}

	host := describeCluster(endpoints)

	// Only an order that names the cluster's ID may change the cluster.
	if order.ClusterID == 0 {
		return host
	}

	if err := s.changeCluster(ctx, order, endpoints, host.Members, self); err != nil {
		host.Problem = describeCallError(err)
	}

	return host
}

// checkSameCluster fails unless all endpoints belong to the expected cluster or, if that is zero, to the same one.
func checkSameCluster(endpoints []*endpoint, expected member.ID) error {
	if expected == 0 {
		expected = endpoints[0].clusterID()
	}

	for _, endpoint := range endpoints {
		if endpoint.clusterID() != expected {
			return fmt.Errorf("%s belongs to cluster %s, not to %s", endpoint.url, endpoint.clusterID(), expected)
		}
	}

	return nil
}

// describeCluster takes the members from the first endpoint, and the oldest version and largest database from all.
func describeCluster(endpoints []*endpoint) member.Host {
	first := endpoints[0]
	host := member.Host{
		ClusterID: first.clusterID(),
		Members:   sortedPeers(first.memberList),
		Version:   first.status.GetVersion(),
	}

	for _, endpoint := range endpoints {
		version := endpoint.status.GetVersion()
		if member.ParseVersion(version).Compare(member.ParseVersion(host.Version)) < 0 {
			host.Version = version
		}

		host.Size = max(host.Size, member.RoundDatabaseSize(endpoint.status.GetDbSize()))
	}

	return host
}

// changeCluster makes at most one change to the external cluster.
func (s Settings) changeCluster(
	ctx context.Context, order member.Order, endpoints []*endpoint, members []member.Peer, self member.ID,
) error {
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()

	cluster := etcdserverpb.NewClusterClient(endpoints[0].connection)

	switch order.Verb {
	case member.Enlist:
		return s.addAsLearner(ctx, cluster, members)
	case member.Promote:
		return s.promote(ctx, cluster, members, self)
	case member.TakeLead:
		return s.takeLeadership(ctx, endpoints, strings.Split(order.Hosts, ","), self)
	default:
		return nil
	}
}

// findOwnEntry returns the member that is listed with this pod's peer URLs.
func (s Settings) findOwnEntry(members []member.Peer) (member.Peer, bool) {
	ownURLs := s.Config.PeerURLs(s.Pod)
	for _, peer := range members {
		if slices.Equal(peer.PeerURLs, ownURLs) {
			return peer, true
		}
	}

	return member.Peer{}, false
}

// addAsLearner takes one step towards having this pod listed as a learner that has never started.
func (s Settings) addAsLearner(ctx context.Context, cluster etcdserverpb.ClusterClient, members []member.Peer) error {
	own, listed := s.findOwnEntry(members)
	if !listed {
		request := &etcdserverpb.MemberAddRequest{PeerURLs: s.Config.PeerURLs(s.Pod), IsLearner: true}
		_, err := cluster.MemberAdd(ctx, request)

		return err
	}

	// A member gets its name when it first starts.
	if own.Name == "" {
		return nil
	}

	// The listed member ran on this volume, which is now empty, so it can never start again. The next call adds a
	// new one.
	_, err := cluster.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(own.ID)})

	return err
}

// promote makes this member a voter, if it is listed as a learner.
func (s Settings) promote(
	ctx context.Context, cluster etcdserverpb.ClusterClient, members []member.Peer, self member.ID,
) error {
	own, listed := s.findOwnEntry(members)
	if !listed || own.ID != self {
		return nil
	}

	if !own.Learner {
		return nil
	}

	_, err := cluster.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: uint64(self)})

	return err
}

// takeLeadership makes this member the leader, if the present leader is one of the hosts.
func (s Settings) takeLeadership(ctx context.Context, endpoints []*endpoint, hostIDs []string, self member.ID) error {
	leaderID := endpoints[0].status.GetLeader()
	if !slices.Contains(hostIDs, member.ID(leaderID).String()) {
		return nil
	}

	// Only the leader accepts MoveLeader.
	leader := s.connectToMember(ctx, endpoints, leaderID)
	if leader == nil {
		return errors.New("neither the endpoints nor its own client URLs lead to the leader")
	}

	request := &etcdserverpb.MoveLeaderRequest{TargetID: uint64(self)}
	_, err := etcdserverpb.NewMaintenanceClient(leader.connection).MoveLeader(ctx, request)

	return err
}

// connectToMember returns an endpoint that reaches the member with this ID, or nil. The given endpoints may all
// reach other members, as a Service can. It then tries the client URLs that the member advertises.
func (s Settings) connectToMember(ctx context.Context, endpoints []*endpoint, id uint64) *endpoint {
	if found := findEndpoint(endpoints, id); found != nil {
		return found
	}

	for _, listed := range endpoints[0].memberList.GetMembers() {
		if listed.GetID() != id {
			continue
		}

		advertised, err := s.connectAll(ctx, listed.GetClientURLs())
		if err != nil {
			return nil
		}

		return findEndpoint(advertised, id)
	}

	return nil
}

func findEndpoint(endpoints []*endpoint, id uint64) *endpoint {
	for _, endpoint := range endpoints {
		if endpoint.status.GetHeader().GetMemberId() == id {
			return endpoint
		}
	}

	return nil
}

// connectAll returns the endpoints that have a quorum, in the order of urls, and fails if there is none. They stay
// connected until ctx ends.
func (s Settings) connectAll(ctx context.Context, urls []string) ([]*endpoint, error) {
	// The calls run in parallel, so that endpoints which are down cost one timeout together. Each goroutine writes
	// only its own element.
	endpoints := make([]*endpoint, len(urls))
	errs := make([]error, len(urls))

	var group sync.WaitGroup
	for i, clientURL := range urls {
		group.Go(func() {
			endpoints[i], errs[i] = s.connect(ctx, clientURL)
		})
	}

	group.Wait()

	var connected []*endpoint
	var failures []string
	for i, clientURL := range urls {
		if errs[i] != nil {
			failures = append(failures, clientURL+": "+describeCallError(errs[i]))
			continue
		}

		connected = append(connected, endpoints[i])
	}

	if len(connected) == 0 {
		return nil, errors.New(strings.Join(failures, "; "))
	}

	return connected, nil
}

func (s Settings) connect(ctx context.Context, clientURL string) (*endpoint, error) {
	connection, err := s.dialExternal(clientURL)
	if err != nil {
		return nil, err
	}

	// This is registered on the caller's context, so the connection outlives the timeout below.
	context.AfterFunc(ctx, func() { _ = connection.Close() })

	ctx, cancel := context.WithTimeout(ctx, endpointTimeout)
	defer cancel()

	status, err := etcdserverpb.NewMaintenanceClient(connection).Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return nil, err
	}

	// A linearizable read fails on a member that has no quorum, whose list may be out of date.
	request := &etcdserverpb.MemberListRequest{Linearizable: true}
	memberList, err := etcdserverpb.NewClusterClient(connection).MemberList(ctx, request)
	if err != nil {
		return nil, err
	}

	return &endpoint{url: clientURL, connection: connection, status: status, memberList: memberList}, nil
}

func (s Settings) dialExternal(clientURL string) (*grpc.ClientConn, error) {
	parsed, err := url.Parse(clientURL)
	if err != nil {
		return nil, err
	}

	tlsConfig, err := loadTLSConfig(s.Config.Credentials)
	if err != nil {
		return nil, err
	}

	if parsed.Scheme != "https" {
		tlsConfig = nil
	}

	if tlsConfig != nil {
		tlsConfig.ServerName = parsed.Hostname()
	}

	port := cmp.Or(parsed.Port(), defaultClientPort)

	return dial(net.JoinHostPort(parsed.Hostname(), port), tlsConfig)
}
