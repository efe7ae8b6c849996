package localetcd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Health is what the local etcd said about itself.
type Health struct {
	Leader  bool
	Learner bool
	// Members is set only after a linearizable read, which proves that the member is part of a quorum.
	Members []member.Peer
	// Database and Revision are not set if etcd's authentication refuses the agent.
	Database *member.Database
	Revision int64
}

// Probe checks the local etcd, which must be the member with this ID. With an error, it still returns what it had
// learned before the error.
//
// Each probe opens its own connection. So it does not retry, reach another member, wait for a reconnection delay or
// use an old certificate.
func (s Settings) Probe(ctx context.Context, id member.ID) (Health, error) {
	tlsConfig, err := loadTLSConfig(s.Config.Credentials)
	if err != nil {
		return Health{}, fmt.Errorf("%w: %w", ErrCredentials, err)
	}

	connection, err := dial(s.localClientAddress(), tlsConfig)
	if err != nil {
		return Health{}, err
	}
	defer connection.Close()

	health, err := s.readStatus(ctx, connection, id)
	if NeedsLogin(err) {
		health, err = s.roleFromMetrics(ctx, tlsConfig)
	}

	if err != nil {
		return health, err
	}

	// A learner serves no linearizable reads.
	if health.Learner {
		return health, nil
	}

	health.Members, err = s.listMembers(ctx, connection)

	return health, err
}

// readStatus returns all of Health except Members.
func (s Settings) readStatus(ctx context.Context, connection *grpc.ClientConn, id member.ID) (Health, error) {
	status, err := etcdserverpb.NewMaintenanceClient(connection).Status(ctx, &etcdserverpb.StatusRequest{})
	if NeedsLogin(err) {
		return Health{}, err
	}

	if err != nil {
		return Health{}, markCertificateError(err)
	}

	if member.ID(status.GetHeader().GetMemberId()) != id {
		return Health{}, errors.New("the client port is served by another member")
	}

	return Health{
		Leader:   member.ID(status.GetLeader()) == id,
		Learner:  status.GetIsLearner(),
		Database: s.describeDatabase(ctx, connection, status),
		Revision: status.GetHeader().GetRevision(),
	}, nil
}

func (s Settings) describeDatabase(
	ctx context.Context, connection *grpc.ClientConn, status *etcdserverpb.StatusResponse,
) *member.Database {
	database := &member.Database{
		Size:  member.RoundDatabaseSize(status.GetDbSize()),
		InUse: member.RoundDatabaseSize(status.GetDbSizeInUse()),
		Quota: s.Shared.quota(),
		// The alarms come from the status, because a request for the list of alarms writes to the Raft log.
		Alarms: ParseAlarms(status.GetErrors()),
	}

	revision := status.GetHeader().GetRevision()
	if revision > 1 && database.Raised(member.NoSpace) {
		// If the previous revision can still be read, a compaction would free some space.
		database.Revision = revision
		database.History = canReadRevision(ctx, connection, revision-1)
	}

	return database
}

func canReadRevision(ctx context.Context, connection *grpc.ClientConn, revision int64) bool {
	request := &etcdserverpb.RangeRequest{Key: []byte{0}, Revision: revision, Serializable: true}
	_, err := etcdserverpb.NewKVClient(connection).Range(ctx, request)

	return err == nil
}

// alarmText matches an alarm in etcd's status. Its groups are the member's ID, which may be missing, and the kind.
var alarmText = regexp.MustCompile(`(?:memberID:\s*(\d+)\s+)?alarm:\s*(NOSPACE|CORRUPT)`)

// ParseAlarms returns the alarms among the errors of etcd's status, sorted by kind and then by member.
func ParseAlarms(statusErrors []string) []member.Alarm {
	var alarms []member.Alarm
	for _, text := range statusErrors {
		match := alarmText.FindStringSubmatch(text)
		if match == nil {
			continue
		}

		// A missing ID gives zero, which means that etcd does not know which member is at fault.
		id, _ := strconv.ParseUint(match[1], 10, 64)
		alarms = append(alarms, member.Alarm{Kind: member.AlarmKind(match[2]), Member: member.ID(id)})
	}

	slices.SortFunc(alarms, func(a, b member.Alarm) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Member, b.Member))
	})

	return alarms
}

// listMembers reads the member list with a linearizable read.
func (s Settings) listMembers(ctx context.Context, connection *grpc.ClientConn) ([]member.Peer, error) {
	request := &etcdserverpb.MemberListRequest{Linearizable: true}
	list, err := etcdserverpb.NewClusterClient(connection).MemberList(ctx, request)
	if NeedsLogin(err) {
		// etcd checks the caller's login only after it has caught up with a quorum. So this refusal proves a quorum
		// as well as an answer would.
		return s.membersFromPeerPort(ctx)
	}

	if err != nil {
		return nil, err
	}

	return sortedPeers(list), nil
}

// sortedPeers converts etcd's member list.
func sortedPeers(list *etcdserverpb.MemberListResponse) []member.Peer {
	var peers []member.Peer
	for _, listed := range list.GetMembers() {
		peers = append(peers, member.Peer{
			ID:       member.ID(listed.GetID()),
			Name:     listed.GetName(),
			PeerURLs: listed.GetPeerURLs(),
			Learner:  listed.GetIsLearner(),
		})
	}

	sortPeers(peers)

	return peers
}

// sortPeers sorts the peers by ID and sorts the URLs of each, so that equal lists give equal reports.
func sortPeers(peers []member.Peer) {
	for _, peer := range peers {
		slices.Sort(peer.PeerURLs)
	}

	slices.SortFunc(peers, func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) })
}

// ClusterVersion returns the version that the members have agreed on, or "" if etcd does not say.
func (s Settings) ClusterVersion(ctx context.Context) string {
	tlsConfig, err := loadTLSConfig(s.Config.Credentials)
	if err != nil {
		return ""
	}

	body, err := httpGet(ctx, s.localClientURL()+"/version", tlsConfig)
	if err != nil {
		return ""
	}

	var versions struct {
		Cluster string `json:"etcdcluster"`
	}
	if err := json.Unmarshal(body, &versions); err != nil {
		return ""
	}

	return versions.Cluster
}
