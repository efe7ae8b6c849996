package member

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// BackupConfig says how a cluster is backed up.
type BackupConfig struct {
	Store store.Location `json:"store"`
	// CredentialsDir has a file for each key of the store's Secret. If it is empty, the pod's identity is used.
	CredentialsDir string `json:"credentialsDir,omitempty"`
	// Owner is the Etcd's namespace and name.
	Owner string `json:"owner"`
	// Quota is etcd's quota, in bytes. A fetched database must fit in it.
	Quota int64 `json:"quota"`
	// Compression is gzip, lzw, zlib or empty.
	Compression string `json:"compression,omitempty"`

	// FullSchedule is the cron line for full snapshots.
	FullSchedule string `json:"fullSchedule"`
	// FullTimeout is how long a full snapshot may make no progress.
	FullTimeout time.Duration `json:"fullTimeout"`
	// FullAfterEvents, if set, is the number of events after which a full snapshot is taken ahead of the schedule.
	FullAfterEvents int64 `json:"fullAfterEvents,omitempty"`
	// DeltaPeriod is the time between two delta snapshots. It is zero if none are taken.
	DeltaPeriod time.Duration `json:"deltaPeriod,omitempty"`
	// DeltaLimit is the size, in bytes, at which a delta snapshot is written early.
	DeltaLimit int64 `json:"deltaLimit"`

	Retention Retention `json:"retention"`

	// TakeoverSilence is how long a store's owner must be seen not to write before it counts as gone. Zero means five
	// minutes.
	TakeoverSilence time.Duration `json:"takeoverSilence,omitempty"`

	// LeaderPeriod is the time between two checks of whether this member is the leader.
	LeaderPeriod time.Duration `json:"leaderPeriod"`
	// LeaderTimeout limits one such check.
	LeaderTimeout time.Duration `json:"leaderTimeout"`

	// Port is the port for metrics. It uses TLS if CertFile is set.
	Port      int32  `json:"port"`
	CertFile  string `json:"certFile,omitempty"`
	KeyFile   string `json:"keyFile,omitempty"`
	Profiling bool   `json:"profiling,omitempty"`
}

// Retention says which snapshots to keep.
type Retention struct {
	// Exponential keeps fewer full snapshots the older they are.
	Exponential bool `json:"exponential,omitempty"`
	// Limit is how many of the newest full snapshots are kept, if Exponential is false.
	Limit int `json:"limit,omitempty"`
	// Daily also keeps one full snapshot for each hour of the last day, and for each day of the last week.
	Daily bool `json:"daily,omitempty"`
	// Deltas is how far back every point in time can be restored.
	Deltas time.Duration `json:"deltas,omitempty"`
	// Period is the time between two garbage collections.
	Period time.Duration `json:"period"`
}
