package member

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"time"
)

// The folders that a member's pod mounts.
const (
	// DataMount is the persistent volume.
	DataMount = "/var/etcd/data"
	// ConfigMount is the ConfigMap. Its files can change while the pod runs.
	ConfigMount = "/var/etcd/config"
	// RunMount is scratch space that lasts as long as the pod. It holds the agent's program, and the pod's own copy of
	// the configuration.
	RunMount = "/var/etcd/run"
	// OrderMount is the downward API volume.
	OrderMount = "/var/etcd/order"
)

// The files and folders in DataMount.
const (
	// DataDir is etcd's data directory.
	DataDir = "new.etcd"
	// FetchDir holds the database that a Fetch has downloaded.
	FetchDir = "restoration.temp"
	// SavedFile is the snapshot that the order Save has made.
	SavedFile = "before-upgrade.db"
)

// SetAsideDir returns the folder in DataMount that holds the data from before the recovery with that ID.
func SetAsideDir(recoveryID string) string {
	return DataDir + ".before-" + recoveryID
}

// FetchedFile returns the path, relative to DataMount, of the database that the Fetch with that ID downloads.
func FetchedFile(fetchID string) string {
	return path.Join(FetchDir, path.Base(fetchID)+".db")
}

// The files in ConfigMount, which are the keys of the ConfigMap.
const (
	// EtcdConfigFile holds the settings that all members share, in etcd's own format. The agent adds the name, the data
	// directory, the URLs and the initial-cluster settings.
	EtcdConfigFile = "etcd.conf.yaml"
	// AgentConfigFile holds a Config.
	AgentConfigFile = "agent.yaml"
)

// The files in OrderMount.
const (
	// OrderFile holds the value of OrderAnnotation.
	OrderFile = "order.json"
	// BackupRequestFile holds the value of BackupRequestAnnotation.
	BackupRequestFile = "backup-request.json"
)

const (
	// BackupReportFile, in RunMount, holds a BackupReport. The backup container writes it, and the agent reads it.
	BackupReportFile = "backup-report.json"
	// BackupReportLife is how long BackupReportFile stays valid. The backup container rewrites the file several times
	// in this period, so an older file comes from a container that has died.
	BackupReportLife = 20 * time.Second
)

// The environment variables that tell an agent which member it is.
const (
	PodNameEnv      = "POD_NAME"
	PodNamespaceEnv = "POD_NAMESPACE"
	PodUIDEnv       = "POD_UID"
)

// Checksum identifies one version of a pair of files, such as EtcdConfigFile and AgentConfigFile.
func Checksum(first, second []byte) string {
	// The length shows where the first file ends.
	content := fmt.Appendf(nil, "%d:%s%s", len(first), first, second)
	sum := sha256.Sum256(content)

	return hex.EncodeToString(sum[:])
}
