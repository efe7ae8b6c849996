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

const (
	visitTimeout  = 3 * time.Second
	changeTimeout = 10 * time.Second
)

// door is one endpoint of another cluster, and what the member behind it has said.
type door struct {
	url    string
	conn   *grpc.ClientConn
	status *etcdserverpb.StatusResponse
	list   *etcdserverpb.MemberListResponse
	err    error
}

// Visit looks at the cluster behind an order's endpoints, and carries the order out there.
func (s Settings) Visit(ctx context.Context, order member.Order, self member.ID) (host member.Host) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()

	doors, err := s.knock(ctx, strings.Split(order.Endpoints, ","))
	if err != nil {
		return member.Host{Problem: err.Error()}
	}

	host = member.Host{
		ClusterID: member.ID(doors[0].list.GetHeader().GetClusterId()),
		Members:   sorted(peersOf(doors[0].list)),
		Version:   doors[0].status.GetVersion(),
	}

	for _, d := range doors {
		id := member.ID(d.list.GetHeader().GetClusterId())
		if id != cmp.Or(order.ClusterID, host.ClusterID) {
			return member.Host{Problem: fmt.Sprintf("%s belongs to cluster %s, not to %s", d.url, id, cmp.Or(order.ClusterID, host.ClusterID))}
		}

		if member.ParseVersion(d.status.GetVersion()).Compare(member.ParseVersion(host.Version)) < 0 {
			host.Version = d.status.GetVersion()
		}

		host.Size = max(host.Size, member.Rounded(d.status.GetDbSize()))
	}

	if order.ClusterID == 0 {
		return host
	}

	if err := s.changeHost(ctx, order, doors, host.Members, self); err != nil {
		host.Problem = cause(err)
	}

	return host
}

func (s Settings) changeHost(
	ctx context.Context, order member.Order, doors []*door, members []member.Peer, self member.ID,
) (err error) {
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()

	cluster := etcdserverpb.NewClusterClient(doors[0].conn)
	urls := s.Config.PeerURLs(s.Pod)
	own := slices.IndexFunc(members, func(p member.Peer) bool { return slices.Equal(p.PeerURLs, urls) })
	switch {
	case order.Verb == member.Enlist && own < 0:
		_, err = cluster.MemberAdd(ctx, &etcdserverpb.MemberAddRequest{PeerURLs: urls, IsLearner: true})
	case order.Verb == member.Enlist && members[own].Name != "":
		// That member ran on this volume, which is now empty.
		_, err = cluster.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(members[own].ID)})
	case order.Verb == member.Promote && own >= 0 && members[own].ID == self && members[own].Learner:
		_, err = cluster.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: uint64(self)})
	case order.Verb == member.TakeLead && slices.Contains(strings.Split(order.Hosts, ","), member.ID(doors[0].status.GetLeader()).String()):
		err = s.takeLead(ctx, doors, self)
	}

	return err
}

// takeLead has to ask the leader itself, which an endpoint such as a Service need not lead to.
func (s Settings) takeLead(ctx context.Context, doors []*door, self member.ID) error {
	leader := doors[0].status.GetLeader()
	isLeader := func(d *door) bool { return d.status.GetHeader().GetMemberId() == leader }
	for _, m := range doors[0].list.GetMembers() {
		if m.GetID() == leader && !slices.ContainsFunc(doors, isLeader) {
			doors, _ = s.knock(ctx, m.GetClientURLs())
		}
	}

	i := slices.IndexFunc(doors, isLeader)
	if i < 0 {
		return errors.New("neither the endpoints nor its own client URLs lead to the leader")
	}

	_, err := etcdserverpb.NewMaintenanceClient(doors[i].conn).MoveLeader(ctx, &etcdserverpb.MoveLeaderRequest{TargetID: uint64(self)})

	return err
}

// knock returns the endpoints that have a quorum, connected until ctx ends, and fails if there is none.
func (s Settings) knock(ctx context.Context, urls []string) ([]*door, error) {
	doors := make([]*door, len(urls))
	var group sync.WaitGroup
	for i, endpoint := range urls {
		doors[i] = &door{url: endpoint}
		group.Go(func() { doors[i].err = s.open(ctx, doors[i]) })
	}

	group.Wait()

	var failures []string
	for _, d := range doors {
		if d.err != nil {
			failures = append(failures, d.url+": "+cause(d.err))
		}
	}

	if len(failures) == len(doors) {
		return nil, errors.New(strings.Join(failures, "; "))
	}

	return slices.DeleteFunc(doors, func(d *door) bool { return d.err != nil }), nil
}

func (s Settings) open(ctx context.Context, d *door) error {
	endpoint, err := url.Parse(d.url)
	if err != nil {
		return err
	}

	security, err := tlsConfig(s.Config.Credentials)
	if err != nil {
		return err
	}

	if endpoint.Scheme != "https" {
		security = nil
	} else if security != nil {
		security.ServerName = endpoint.Hostname()
	}

	d.conn, err = dial(net.JoinHostPort(endpoint.Hostname(), cmp.Or(endpoint.Port(), "2379")), security)
	if err != nil {
		return err
	}

	context.AfterFunc(ctx, func() { _ = d.conn.Close() })
	ctx, cancel := context.WithTimeout(ctx, visitTimeout)
	defer cancel()

	d.status, err = etcdserverpb.NewMaintenanceClient(d.conn).Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return err
	}

	d.list, err = etcdserverpb.NewClusterClient(d.conn).MemberList(ctx, &etcdserverpb.MemberListRequest{Linearizable: true})

	return err
}
