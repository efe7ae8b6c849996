package main

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// execute runs a command in this process, and returns everything that it printed.
func execute(t *testing.T, command *cobra.Command, args ...string) (string, error) {
	var output strings.Builder

	command.SilenceUsage = true
	command.SetOut(&output)
	command.SetErr(&output)
	command.SetArgs(args)
	err := command.ExecuteContext(t.Context())

	return output.String(), err
}

// storeWithOneChain creates a store with a full snapshot at revision 10, and a delta up to revision 30. The history
// that it returns goes on to revision 50.
func storeWithOneChain(t *testing.T, dir string) (backupdata.Store, *backupdata.History) {
	NewWithT(t).Expect(os.MkdirAll(dir, 0o755)).To(Succeed())

	backups := backupdata.NewStore(t, dir)
	history := backupdata.NewHistory().WriteUntil(50)
	backups.WriteFull(history, 10, 10, format.Gzip)
	backups.WriteDelta(history.Between(11, 30), format.Gzip)

	return backups, history
}

// namesIn lists a directory.
func namesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}

	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}

	return names, nil
}
