package volume

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func (v Volume) frozenFile() string  { return filepath.Join(string(v), "frozen") }
func (v Volume) restoredDir() string { return v.DataDir() + ".restored" }

// Freeze records that etcd must not start until the recovery has dealt with this volume.
func (v Volume) Freeze(recovery string) error {
	return durable.Write(v.frozenFile(), strings.NewReader(recovery+"\n"), 0o640)
}

// Thaw undoes Freeze.
func (v Volume) Thaw() error { return durable.Remove(v.frozenFile()) }

// Restore replaces a frozen volume's data with a new cluster's, made from a fetched database or, if
// none is named, from a copy of the volume's own. Until its one rename, the old data is untouched.
func (v Volume) Restore(fetched string, founder restore.Member, revision int64) error {
	draft := v.DataDir() + ".part"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	if err := os.Mkdir(draft, 0o750); err != nil {
		return err
	}

	database := filepath.Join(string(v), member.FetchedFile(fetched))
	dataDir := filepath.Join(draft, "data")

	if fetched == "" {
		database = filepath.Join(draft, "db")
		if err := v.copyDatabase(database); err != nil {
			return err
		}
	}

	if err := restore.Found(database, dataDir, founder, revision); err != nil {
		return err
	}

	if err := durable.Rename(dataDir, v.restoredDir()); err != nil {
		return err
	}

	return v.FinishRestore()
}

// FinishRestore puts a whole new data directory in its place, if there is one. After a crash it takes up
// where it left off.
func (v Volume) FinishRestore() error {
	if _, err := os.Lstat(v.restoredDir()); err != nil {
		return unlessAbsent(err)
	}

	frozen, err := readLine(v.frozenFile())
	if err == nil {
		err = v.Discard(frozen)
	}

	if err == nil {
		err = v.ConsumeTicket()
	}

	if err != nil {
		return err
	}

	return durable.Rename(v.restoredDir(), v.DataDir())
}

func (v Volume) copyDatabase(to string) error {
	source, err := os.Open(v.database())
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

	return durable.Write(to, source, 0o600)
}
