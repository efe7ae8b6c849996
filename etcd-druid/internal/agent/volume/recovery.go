package volume

import (
	"os"
	"path/filepath"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The names that a recovery's new data directory has while it is built, and when it is complete.
const (
	draftDir    = member.DataDir + ".part"
	restoredDir = member.DataDir + ".restored"
)

// Restore replaces the data of a frozen volume with the data of a new cluster, which starts at revision. The data
// comes from the database that was fetched under fetchID or, if that is empty, from the volume's own database.
//
// The rename to restoredDir commits the restore. A crash before it leaves the old data untouched. After it,
// FinishRestore completes the work.
func (v Volume) Restore(fetchID string, founder restore.Member, revision int64) error {
	draft := v.path(draftDir)
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	if err := os.Mkdir(draft, 0o750); err != nil {
		return err
	}

	database := v.path(member.FetchedFile(fetchID))
	if fetchID == "" {
		// The restore works on a copy, so that the original can be set aside unchanged.
		database = filepath.Join(draft, "db")
		if err := v.copyDatabase(database); err != nil {
			return err
		}
	}

	dataDir := filepath.Join(draft, "data")
	if err := restore.CreateDataDir(database, dataDir, founder, revision); err != nil {
		return err
	}

	if err := durable.Rename(dataDir, v.path(restoredDir)); err != nil {
		return err
	}

	return v.FinishRestore()
}

// FinishRestore moves a completely restored data directory into place, if there is one. Each step can be repeated,
// and the rename comes last, so a call after a crash continues where the previous call stopped.
func (v Volume) FinishRestore() error {
	if _, err := os.Lstat(v.path(restoredDir)); err != nil {
		return ignoreNotExist(err)
	}

	frozenFor, err := v.readMarker(frozenFile)
	if err != nil {
		return err
	}

	if err := v.Discard(frozenFor); err != nil {
		return err
	}

	if err := v.ConsumeTicket(); err != nil {
		return err
	}

	return durable.Rename(v.path(restoredDir), v.DataDir())
}

func (v Volume) copyDatabase(target string) error {
	source, err := os.Open(v.databaseFile())
	if err != nil {
		return err
	}
	defer source.Close()

	info, err := source.Stat()
	if err != nil {
		return err
	}

	if err := v.MakeRoom(info.Size()); err != nil {
		return err
	}

	return durable.Write(target, source, 0o600)
}
