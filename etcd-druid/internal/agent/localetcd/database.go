package localetcd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// describeDatabase takes the alarms from the status, since asking for them would write to the log.
func (s Settings) describeDatabase(
	ctx context.Context, connection *grpc.ClientConn, status *etcdserverpb.StatusResponse,
) *member.Database {
	database := &member.Database{
		Size:   member.Rounded(status.GetDbSize()),
		InUse:  member.Rounded(status.GetDbSizeInUse()),
		Alarms: ParseAlarms(status.GetErrors()),
	}

	_ = json.Unmarshal(s.Shared.keys["quota-backend-bytes"], &database.Quota)

	if revision := status.GetHeader().GetRevision(); revision > 1 && database.Raised(member.NoSpace) {
		_, err := etcdserverpb.NewKVClient(connection).Range(ctx, &etcdserverpb.RangeRequest{
			Key:          []byte{0},
			Revision:     revision - 1,
			Serializable: true,
		})

		database.Revision = revision
		database.History = err == nil
	}

	return database
}

var alarmText = regexp.MustCompile(`(?:memberID:\s*(\d+)\s+)?alarm:\s*(NOSPACE|CORRUPT)`)

// ParseAlarms reads the errors of etcd's status.
func ParseAlarms(texts []string) (alarms []member.Alarm) {
	for _, text := range texts {
		if match := alarmText.FindStringSubmatch(text); match != nil {
			id, _ := strconv.ParseUint(match[1], 10, 64)
			alarms = append(alarms, member.Alarm{Kind: member.AlarmKind(match[2]), Member: member.ID(id)})
		}
	}

	slices.SortFunc(alarms, func(a, b member.Alarm) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Member, b.Member))
	})

	return alarms
}

// Hash covers every revision that etcd has, and says which those are.
func (s Settings) Hash(ctx context.Context) (hash string, err error) {
	err = s.maintain(ctx, func(etcd etcdserverpb.MaintenanceClient, _ *etcdserverpb.StatusResponse) error {
		answer, err := etcd.HashKV(ctx, &etcdserverpb.HashKVRequest{})
		if err == nil {
			hash = fmt.Sprintf("%08x of revisions %d to %d", answer.GetHash(), answer.GetCompactRevision(), answer.GetHeader().GetRevision())
		}

		return err
	})

	return hash, err
}

// ClusterVersion is empty if etcd does not say.
func (s Settings) ClusterVersion(ctx context.Context) string {
	var versions struct {
		Cluster string `json:"etcdcluster"`
	}
	if security, err := tlsConfig(s.Config.Credentials); err == nil {
		body, _ := get(ctx, s.Config.Client.URL(s.localHost())+"/version", security)
		_ = json.Unmarshal(body, &versions)
	}

	return versions.Cluster
}

// Defragment rewrites the database, once checkRoom has accepted the size of the copy.
func (s Settings) Defragment(ctx context.Context, checkRoom func(int64) error) error {
	err := s.maintain(ctx, func(etcd etcdserverpb.MaintenanceClient, status *etcdserverpb.StatusResponse) error {
		if err := checkRoom(status.GetDbSizeInUse()); err != nil {
			return err
		}

		_, err := etcd.Defragment(ctx, &etcdserverpb.DefragmentRequest{})

		return err
	})
	if err != nil && ctx.Err() != nil {
		return errors.New("it has not ended in time; raise spec.etcd.etcdDefragTimeout")
	}

	return err
}

// Snapshot hands keep the database followed by its hash, once checkRoom has accepted its size.
func (s Settings) Snapshot(ctx context.Context, checkRoom func(int64) error, keep func(io.Reader) error) error {
	return s.maintain(ctx, func(etcd etcdserverpb.MaintenanceClient, status *etcdserverpb.StatusResponse) error {
		if err := checkRoom(status.GetDbSize()); err != nil {
			return err
		}

		stream, err := ReadSnapshot(ctx, etcd)
		if err != nil {
			return err
		}

		return keep(stream)
	})
}

func (s Settings) maintain(
	ctx context.Context, work func(etcdserverpb.MaintenanceClient, *etcdserverpb.StatusResponse) error,
) error {
	connection, err := s.Dial()
	if err != nil {
		return err
	}
	defer connection.Close()

	etcd := etcdserverpb.NewMaintenanceClient(connection)
	status, err := etcd.Status(ctx, &etcdserverpb.StatusRequest{})
	if err == nil {
		err = work(etcd, status)
	}

	if NeedsLogin(err) {
		return errors.New(
			"etcd's authentication refuses the agent; give the root role to the common name of its certificate")
	}

	return err
}

// ReadSnapshot returns etcd's database, followed by its hash.
func ReadSnapshot(ctx context.Context, etcd etcdserverpb.MaintenanceClient) (io.Reader, error) {
	stream, err := etcd.Snapshot(ctx, &etcdserverpb.SnapshotRequest{})
	return &snapshotReader{stream: stream}, err
}

type snapshotReader struct {
	stream etcdserverpb.Maintenance_SnapshotClient
	rest   []byte
}

func (r *snapshotReader) Read(into []byte) (int, error) {
	for len(r.rest) == 0 {
		response, err := r.stream.Recv()
		if err != nil {
			return 0, err
		}

		r.rest = response.GetBlob()
	}

	n := copy(into, r.rest)
	r.rest = r.rest[n:]

	return n, nil
}
