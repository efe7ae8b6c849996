package agentpods

import (
	"encoding/json"
	"os"
	"os/exec"
	"syscall"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// BackUp gives the pods that start from now on a backup container, with short periods. It returns the
// settings, for a test to change.
func (c *Cluster) BackUp(location store.Location, credentialsDir string) *member.BackupConfig {
	c.Config.Backup = &member.BackupConfig{
		Store:          location,
		CredentialsDir: credentialsDir,
		Owner:          "ours/main",
		Compression:    "gzip",
		Port:           21808,
		Quota:          8 << 30,
		FullSchedule:   "@every 87600h",
		FullTimeout:    time.Minute,
		DeltaPeriod:    300 * time.Millisecond,
		DeltaLimit:     100 << 20,
		Retention:      member.Retention{Limit: 100, Deltas: time.Hour, Period: time.Second},
		LeaderPeriod:   200 * time.Millisecond,
		LeaderTimeout:  10 * time.Second,
	}

	return c.Config.Backup
}

// Ask shows the backup container a request, as the downward API would.
func (p *Pod) Ask(request member.BackupRequest) {
	p.t.Helper()
	text, err := json.Marshal(request)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.Write("order/"+member.BackupRequestFile, text)
}

// StartBackup runs the backup container, with the pod's configuration.
func (p *Pod) StartBackup() {
	p.t.Helper()

	log, err := os.OpenFile(p.Path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	p.g.Expect(err).NotTo(HaveOccurred())
	defer log.Close()

	p.backup = exec.Command(Program, "backup", "--listen-address", p.Address,
		"--volume-dir", p.Path("volume"), "--run-dir", p.Path("run"), "--order-dir", p.Path("order"))
	p.backup.Env = []string{"AWS_EC2_METADATA_DISABLED=true"}
	p.backup.Stdout = log
	p.backup.Stderr = log
	p.g.Expect(p.backup.Start()).To(Succeed())
}

// StopBackup ends the backup container, if it runs, as the kubelet would.
func (p *Pod) StopBackup() {
	p.t.Helper()

	if p.backup != nil {
		p.g.Expect(p.backup.Process.Signal(syscall.SIGTERM)).To(Succeed())
		p.g.Expect(p.backup.Wait()).To(Succeed())
		p.backup = nil
	}
}

// BackupPID is the process ID of the backup container.
func (p *Pod) BackupPID() int { return p.backup.Process.Pid }
