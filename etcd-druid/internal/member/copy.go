package member

// ExitCopyImpossible is the exit status of `etcd-agent copy` when another attempt would fail too. The Job of an
// EtcdCopyBackupsTask stops retrying at this status.
const ExitCopyImpossible = 3
