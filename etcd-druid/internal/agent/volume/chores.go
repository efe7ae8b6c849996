package volume

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func (v Volume) choresFile() string { return filepath.Join(string(v), "chores.json") }

// Chores takes a record that cannot be read for none, which at worst repeats or delays a chore.
func (v Volume) Chores() (chores member.Chores) {
	if text, err := os.ReadFile(v.choresFile()); err != nil || json.Unmarshal(text, &chores) != nil {
		return member.Chores{}
	}

	return chores
}

// RecordChores replaces the record.
func (v Volume) RecordChores(chores member.Chores) error {
	text, err := json.Marshal(chores)
	if err != nil {
		return err
	}

	return durable.Write(v.choresFile(), bytes.NewReader(text), 0o640)
}

// Save keeps a snapshot. The one before it stays unless the reader ends well.
func (v Volume) Save(snapshot io.Reader) error {
	return durable.Write(filepath.Join(string(v), member.SavedFile), snapshot, 0o640)
}
