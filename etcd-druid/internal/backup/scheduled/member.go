package scheduled

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// candidate is a member that has answered, and from which a snapshot may be taken.
type candidate struct {
	// connection is used for all calls, so that they reach the same member even behind a Service.
	connection *grpc.ClientConn
	endpoint   source.Endpoint
	cluster    member.ID
	revision   int64
	// upToDate is true if a quorum has confirmed that the member has every acknowledged write.
	upToDate bool
}

// takeFromBestMember takes a snapshot from the first member that is up to date. If none yields one, it tries the
// members without a quorum, beginning with the highest revision.
func (r Run) takeFromBestMember(ctx context.Context, dir string) (localSnapshot, error) {
	var (
		withoutQuorum []candidate
		failures      endpointFailures
	)

	for _, endpoint := range r.Endpoints {
		connection, err := r.dial(endpoint)
		if err != nil {
			return localSnapshot{}, err
		}

		// The connection stays open until the function returns, because the second loop may need it.
		defer connection.Close()

		probed, err := r.probe(ctx, endpoint, connection)
		if err != nil {
			failures.add(endpoint, err)
			continue
		}

		if !probed.upToDate {
			withoutQuorum = append(withoutQuorum, probed)
			continue
		}

		snapshot, err := r.takeSnapshot(ctx, probed, dir)
		if err != nil {
			failures.add(endpoint, err)
			continue
		}

		return snapshot, nil
	}

	slices.SortStableFunc(withoutQuorum, func(a, b candidate) int {
		return cmp.Compare(b.revision, a.revision)
	})

	for _, probed := range withoutQuorum {
		snapshot, err := r.takeSnapshot(ctx, probed, dir)
		if err != nil {
			failures.add(probed.endpoint, err)
			continue
		}

		return snapshot, nil
	}

	return localSnapshot{}, failures.problem()
}

// probe asks a member for its cluster and its revision, and finds out whether it is up to date.
func (r Run) probe(ctx context.Context, endpoint source.Endpoint, connection *grpc.ClientConn) (candidate, error) {
	requestCtx, cancel := context.WithTimeout(ctx, r.RequestTimeout)
	defer cancel()

	status, err := pb.NewMaintenanceClient(connection).Status(requestCtx, &pb.StatusRequest{})
	if err != nil {
		return candidate{}, r.diagnose(ctx, endpoint, err)
	}

	if hasCorruptionAlarm(status) {
		return candidate{}, errors.New(
			"its cluster has raised the alarm CORRUPT; replace the member that differs, and disarm the alarm")
	}

	probed := candidate{
		connection: connection,
		endpoint:   endpoint,
		cluster:    member.ID(status.GetHeader().GetClusterId()),
		revision:   status.GetHeader().GetRevision(),
	}

	hasLeader := status.GetLeader() != 0
	if !hasLeader {
		return probed, nil
	}

	// A linearizable read succeeds only once the member has caught up with a quorum. If it fails, the member
	// remains a candidate of the second choice.
	response, err := pb.NewKVClient(connection).Range(requestCtx, &pb.RangeRequest{Key: []byte{0}, CountOnly: true})
	if err == nil {
		probed.upToDate = true
		probed.revision = max(probed.revision, response.GetHeader().GetRevision())
	}

	return probed, nil
}

func hasCorruptionAlarm(status *pb.StatusResponse) bool {
	return slices.ContainsFunc(status.GetErrors(), func(alarm string) bool {
		return strings.Contains(alarm, pb.AlarmType_CORRUPT.String())
	})
}

// endpointFailures collects why each endpoint yielded no snapshot.
type endpointFailures struct {
	// reason is that of the first member that could be reached, or Unreachable if none could.
	reason   string
	messages []string
}

func (f *endpointFailures) add(endpoint source.Endpoint, err error) {
	if f.reason == "" || f.reason == source.Unreachable {
		f.reason = ProblemOf(err).Reason
	}

	f.messages = append(f.messages, fmt.Sprintf("%s: %v", endpoint, err))
}

func (f *endpointFailures) problem() *source.Problem {
	return source.Problemf(f.reason, "%s", strings.Join(f.messages, ". "))
}
