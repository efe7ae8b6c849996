package restore

import (
	"encoding/json"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/etcdserver/api/snap"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v2store"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/etcd/server/v3/storage/wal/walpb"
	"go.etcd.io/raft/v3/raftpb"
	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"
)

// The new Raft log begins with a snapshot at this position, and has no entries before it. A member that joins
// is therefore sent the database. If it were sent a log instead, it would stay empty.
const (
	initialIndex uint64 = 1
	initialTerm  uint64 = 1
)

// The top folders of etcd's v2 store.
const (
	v2ClusterFolder = "/0"
	v2KeysFolder    = "/1"
)

// confState returns the Raft configuration in which the member is the only voter.
func (m Member) confState() *raftpb.ConfState {
	return &raftpb.ConfState{Voters: []uint64{uint64(m.ID)}}
}

// record returns the member as etcd stores it in the bucket members.
func (m Member) record() []byte {
	return toJSON(map[string]any{"id": uint64(m.ID), "name": m.Name, "peerURLs": m.PeerURLs})
}

// toJSON is only for strings and numbers, on which json.Marshal cannot fail.
func toJSON(fields map[string]any) []byte {
	text, _ := json.Marshal(fields)

	return text
}

// writeRaftSnapshot writes the snapshot file that the new log begins with.
func writeRaftSnapshot(dir string, founder Member, clusterVersion string) error {
	data, err := encodeV2Store(founder, clusterVersion)
	if err != nil {
		return err
	}

	snapshot := &raftpb.Snapshot{
		Data: data,
		Metadata: &raftpb.SnapshotMetadata{
			Index:     new(initialIndex),
			Term:      new(initialTerm),
			ConfState: founder.confState(),
		},
	}

	return snap.New(zap.NewNop(), dir).SaveSnap(snapshot)
}

// encodeV2Store returns the v2 store, from which etcd 3.5 reads the members and the cluster's version.
func encodeV2Store(founder Member, clusterVersion string) ([]byte, error) {
	const isDirectory = false

	memberFolder := v2ClusterFolder + "/members/" + founder.ID.String()
	raftAttributes := toJSON(map[string]any{"peerURLs": founder.PeerURLs})
	attributes := toJSON(map[string]any{"name": founder.Name})

	values := map[string]string{
		memberFolder + "/raftAttributes": string(raftAttributes),
		memberFolder + "/attributes":     string(attributes),
	}
	if clusterVersion != "" {
		values[v2ClusterFolder+"/version"] = clusterVersion
	}

	v2 := v2store.New(v2ClusterFolder, v2KeysFolder)
	permanent := v2store.TTLOptionSet{ExpireTime: v2store.Permanent}

	for path, value := range values {
		if _, err := v2.Set(path, isDirectory, value, permanent); err != nil {
			return nil, err
		}
	}

	return v2.Save()
}

// writeWAL creates a write-ahead log that has no entries, only the position of the snapshot.
func writeWAL(dir string, founder Member) error {
	metadata, err := proto.Marshal(&etcdserverpb.Metadata{
		NodeID:    new(uint64(founder.ID)),
		ClusterID: new(uint64(founder.Cluster)),
	})
	if err != nil {
		return err
	}

	log, err := wal.Create(zap.NewNop(), dir, metadata)
	if err != nil {
		return err
	}

	if err := saveInitialState(log, founder); err != nil {
		_ = log.Close()
		return err
	}

	return log.Close()
}

func saveInitialState(log *wal.WAL, founder Member) error {
	snapshot := &walpb.Snapshot{
		Index:     new(initialIndex),
		Term:      new(initialTerm),
		ConfState: founder.confState(),
	}
	if err := log.SaveSnapshot(snapshot); err != nil {
		return err
	}

	state := &raftpb.HardState{
		Term:   new(initialTerm),
		Vote:   new(uint64(founder.ID)),
		Commit: new(initialIndex),
	}

	return log.Save(state, nil)
}
