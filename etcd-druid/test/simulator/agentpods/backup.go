package agentpods

import (
	"os"
	"syscall"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// tenYears, as a schedule, means that a test gets no scheduled full snapshot.
const tenYears = "@every 87600h"

// EnableBackups gives a backup container, with short periods, to every pod that starts afterwards. It returns the settings,
// which the test may change.
func (c *Cluster) EnableBackups(location store.Location, credentialsDir string) *member.BackupConfig {
	c.Config.Backup = &member.BackupConfig{
		Store:          location,
		CredentialsDir: credentialsDir,
		Owner:          "ours/main",
		Compression:    "gzip",
		Port:           backupPort,
		Quota:          quota,
		FullSchedule:   tenYears,
		FullTimeout:    time.Minute,
		DeltaPeriod:    300 * time.Millisecond,
		DeltaLimit:     100 << 20,
		Retention:      member.Retention{Limit: 100, Deltas: time.Hour, Period: time.Second},
		LeaderPeriod:   200 * time.Millisecond,
		LeaderTimeout:  10 * time.Second,
	}

	return c.Config.Backup
}

// SetBackupRequest gives the backup container a request, as the downward API would. It replaces the previous request.
func (p *Pod) SetBackupRequest(request member.BackupRequest) {
	p.t.Helper()

	p.writeJSON("order/"+member.BackupRequestFile, request)
}

// StartBackup runs the backup container, with the configuration that the pod last started with.
func (p *Pod) StartBackup() {
	p.t.Helper()

	log := p.openLog()
	defer log.Close()

	p.backup = p.agentCommand("backup")
	// The AWS SDK must not look for a cloud metadata service.
	p.backup.Env = []string{"AWS_EC2_METADATA_DISABLED=true"}
	p.backup.Stdout = log
	p.backup.Stderr = log
	p.g.Expect(p.backup.Start()).To(Succeed())
}

// StopBackup sends the backup container SIGTERM, if it is running, and waits for it.
func (p *Pod) StopBackup() {
	p.t.Helper()

	if p.backup == nil {
		return
	}

	p.g.Expect(p.backup.Process.Signal(syscall.SIGTERM)).To(Succeed())
	p.g.Expect(p.backup.Wait()).To(Succeed())
	p.backup = nil
}

func (p *Pod) killBackup() {
	p.t.Helper()

	if p.backup == nil {
		return
	}

	p.g.Expect(p.backup.Process.Kill()).To(Succeed())
	p.g.Expect(p.backup.Wait()).To(MatchError("signal: killed"))
	p.backup = nil

	// A new pod would not have the dead container's report.
	p.g.Expect(os.RemoveAll(p.Path("run/" + member.BackupReportFile))).To(Succeed())
}

// BackupPID returns the process ID of the backup container.
func (p *Pod) BackupPID() int {
	return p.backup.Process.Pid
}
