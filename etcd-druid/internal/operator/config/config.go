package config

import (
	"net"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/shared/pods"
)

// The apiVersion and kind that a configuration file must declare.
const (
	APIVersion = "config.druid.gardener.cloud/v1alpha1"
	Kind       = "OperatorConfiguration"
)

// OperatorConfiguration holds the settings that take effect. Its method Unsupported lists the rest of the file.
type OperatorConfiguration struct {
	metav1.TypeMeta  `json:",inline"`
	ClientConnection ClientConnectionConfiguration `json:"clientConnection"`
	LeaderElection   LeaderElectionConfiguration   `json:"leaderElection"`
	Server           ServerConfiguration           `json:"server"`
	Controllers      ControllerConfiguration       `json:"controllers"`
	Webhooks         WebhookConfiguration          `json:"webhooks"`
	// Logging may also be spelled logConfiguration in the file.
	Logging LogConfiguration `json:"logging"`

	unsupported []string
}

// ClientConnectionConfiguration limits the rate of requests to the API server.
type ClientConnectionConfiguration struct {
	// QPS below zero lifts the limit.
	QPS   float32 `json:"qps"`
	Burst int     `json:"burst"`
}

// LeaderElectionConfiguration keeps all but one replica of the operator on standby.
type LeaderElectionConfiguration struct {
	Enabled       bool            `json:"enabled"`
	LeaseDuration metav1.Duration `json:"leaseDuration"`
	RenewDeadline metav1.Duration `json:"renewDeadline"`
	RetryPeriod   metav1.Duration `json:"retryPeriod"`
	// ResourceLock is always "leases", the only kind of lock that Kubernetes still has.
	ResourceLock string `json:"resourceLock"`
	// ResourceName names the Lease.
	ResourceName string `json:"resourceName"`
}

// ServerConfiguration says where the operator listens.
type ServerConfiguration struct {
	Metrics Server `json:"metrics"`
	// Webhooks may also be nested as webhooks.server in the file.
	Webhooks Server `json:"webhooks"`
}

// Server is a port to listen on. An empty BindAddress means all addresses.
type Server struct {
	BindAddress string `json:"bindAddress"`
	Port        int    `json:"port"`
}

// Address returns the server's address in the form that net.Listen takes.
func (s Server) Address() string {
	return net.JoinHostPort(s.BindAddress, strconv.Itoa(s.Port))
}

// ControllerConfiguration has a section for each controller.
type ControllerConfiguration struct {
	Etcd                EtcdControllerConfiguration `json:"etcd"`
	Compaction          CompactionConfiguration     `json:"compaction"`
	EtcdCopyBackupsTask CopyTaskConfiguration       `json:"etcdCopyBackupsTask"`
	EtcdOpsTask         OpsTaskConfiguration        `json:"etcdOpsTask"`
	// HostPathRoots are the directories of a node whose entries a resource may mount.
	HostPathRoots []string `json:"hostPathRoots"`
	// OperatorNamespace holds the operator's pods, which the members' NetworkPolicy admits. It comes from a flag.
	OperatorNamespace string `json:"-"`
	// PullSecrets apply to the pods of a resource that names none. They come from a flag.
	PullSecrets pods.PullSecrets `json:"-"`
}

// CompactionConfiguration has the defaults of an Etcd's spec.backup.snapshotCompaction.
type CompactionConfiguration struct {
	EventsThreshold              int64 `json:"eventsThreshold"`
	TriggerFullSnapshotThreshold int64 `json:"triggerFullSnapshotThreshold"`
}

// CopyTaskConfiguration tunes the controller of EtcdCopyBackupsTasks.
type CopyTaskConfiguration struct {
	Enabled         bool `json:"enabled"`
	ConcurrentSyncs int  `json:"concurrentSyncs"`
}

// OpsTaskConfiguration tunes the controller of EtcdOpsTasks.
type OpsTaskConfiguration struct {
	ConcurrentSyncs int `json:"concurrentSyncs"`
	// RequeueInterval is the longest time between two checks of a task's timeout and time to live.
	RequeueInterval metav1.Duration `json:"requeueInterval"`
}

// EtcdControllerConfiguration tunes the controller of Etcds.
type EtcdControllerConfiguration struct {
	// ConcurrentSyncs is how many Etcds are reconciled at once.
	ConcurrentSyncs int `json:"concurrentSyncs"`
	// EnableEtcdSpecAutoReconcile applies every edit at once. Without it, an edit waits for the
	// operation annotation.
	EnableEtcdSpecAutoReconcile bool `json:"enableEtcdSpecAutoReconcile"`
	// DisableEtcdServiceAccountAutomount keeps the ServiceAccount's token out of members' pods.
	DisableEtcdServiceAccountAutomount bool `json:"disableEtcdServiceAccountAutomount"`
	// EtcdStatusSyncPeriod is the longest time between two reconciliations of an Etcd.
	EtcdStatusSyncPeriod metav1.Duration         `json:"etcdStatusSyncPeriod"`
	EtcdMember           EtcdMemberConfiguration `json:"etcdMember"`
}

// EtcdMemberConfiguration says how long a member's pod may be unready before the Etcd is Stalled.
type EtcdMemberConfiguration struct {
	NotReadyThreshold metav1.Duration `json:"notReadyThreshold"`
}

// LogConfiguration sets the level and format of the operator's log.
type LogConfiguration struct {
	// LogLevel is debug, info or error.
	LogLevel string `json:"logLevel"`
	// LogFormat is json or text.
	LogFormat string `json:"logFormat"`
}

// Default returns the configuration of an operator that is given no file.
func Default() OperatorConfiguration {
	return OperatorConfiguration{
		TypeMeta:         metav1.TypeMeta{APIVersion: APIVersion, Kind: Kind},
		ClientConnection: ClientConnectionConfiguration{QPS: 100, Burst: 150},
		LeaderElection: LeaderElectionConfiguration{
			LeaseDuration: metav1.Duration{Duration: 15 * time.Second},
			RenewDeadline: metav1.Duration{Duration: 10 * time.Second},
			RetryPeriod:   metav1.Duration{Duration: 2 * time.Second},
			ResourceLock:  "leases",
			ResourceName:  "druid-leader-election",
		},
		Server: ServerConfiguration{
			Metrics:  Server{Port: 8080},
			Webhooks: Server{Port: 9443},
		},
		Controllers: ControllerConfiguration{
			Etcd: EtcdControllerConfiguration{
				ConcurrentSyncs:      3,
				EtcdStatusSyncPeriod: metav1.Duration{Duration: 15 * time.Second},
				EtcdMember: EtcdMemberConfiguration{
					NotReadyThreshold: metav1.Duration{Duration: 5 * time.Minute},
				},
			},
			HostPathRoots:     []string{store.DefaultHostPath},
			OperatorNamespace: "etcd-druid",
			Compaction: CompactionConfiguration{
				EventsThreshold:              1_000_000,
				TriggerFullSnapshotThreshold: 3_000_000,
			},
			EtcdCopyBackupsTask: CopyTaskConfiguration{Enabled: true, ConcurrentSyncs: 3},
			EtcdOpsTask: OpsTaskConfiguration{
				ConcurrentSyncs: 3,
				RequeueInterval: metav1.Duration{Duration: 15 * time.Second},
			},
		},
		Webhooks: WebhookConfiguration{
			EtcdComponentProtection: ProtectionConfiguration{ExemptServiceAccounts: []string{}},
		},
		Logging: LogConfiguration{LogLevel: "info", LogFormat: "json"},
	}
}
