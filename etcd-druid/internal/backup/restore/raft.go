package restore

import (
	"encoding/json"
	"errors"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/etcdserver/api/snap"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v2store"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/etcd/server/v3/storage/wal/walpb"
	"go.etcd.io/raft/v3/raftpb"
	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"
)

// The new log begins with a snapshot. No entry leads up to that, so a member that joins is sent the
// database, and not a log that would leave it empty.
const foundingIndex, foundingTerm uint64 = 1, 1

func (m Member) voters() *raftpb.ConfState {
	return &raftpb.ConfState{Voters: []uint64{uint64(m.ID)}}
}

// record is the member as etcd's database lists it.
func (m Member) record() []byte {
	return encode(map[string]any{"id": uint64(m.ID), "name": m.Name, "peerURLs": m.PeerURLs})
}

// encode is for strings and numbers, on which json.Marshal cannot fail.
func encode(fields map[string]any) []byte {
	text, _ := json.Marshal(fields)
	return text
}

// writeSnap writes the v2 store, from which etcd 3.5 takes the members and the cluster's version.
func writeSnap(dir string, m Member, version string) error {
	entry := "/0/members/" + m.ID.String()
	legacy := v2store.New("/0", "/1")
	for path, value := range map[string]string{
		entry + "/raftAttributes": string(encode(map[string]any{"peerURLs": m.PeerURLs})),
		entry + "/attributes":     string(encode(map[string]any{"name": m.Name})),
		"/0/version":              version,
	} {
		if value == "" {
			continue
		}

		if _, err := legacy.Set(path, false, value, v2store.TTLOptionSet{ExpireTime: v2store.Permanent}); err != nil {
			return err
		}
	}

	data, err := legacy.Save()
	if err != nil {
		return err
	}

	return snap.New(zap.NewNop(), dir).SaveSnap(&raftpb.Snapshot{
		Data:     data,
		Metadata: &raftpb.SnapshotMetadata{Index: new(foundingIndex), Term: new(foundingTerm), ConfState: m.voters()},
	})
}

func writeLog(dir string, m Member) error {
	identity, err := proto.Marshal(&etcdserverpb.Metadata{NodeID: new(uint64(m.ID)), ClusterID: new(uint64(m.Cluster))})
	if err != nil {
		return err
	}

	log, err := wal.Create(zap.NewNop(), dir, identity)
	if err != nil {
		return err
	}

	return errors.Join(
		log.SaveSnapshot(&walpb.Snapshot{Index: new(foundingIndex), Term: new(foundingTerm), ConfState: m.voters()}),
		log.Save(&raftpb.HardState{Term: new(foundingTerm), Vote: new(uint64(m.ID)), Commit: new(foundingIndex)}, nil),
		log.Close(),
	)
}
