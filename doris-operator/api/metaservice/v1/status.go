package v1

import (
	"github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/shared/progress"
)

// MetaServiceStatus is the observed state of the meta service. It is written only when it changes.
type MetaServiceStatus struct {
	progress.Progress `json:",inline"`

	// The status of FoundationDB.
	FDBStatus FDBStatus `json:"fdbStatus,omitzero,omitempty"`
	// The meta service.
	MSStatus common.GroupStatus `json:"msStatus,omitzero,omitempty"`
	// The recycler.
	RecyclerStatus common.GroupStatus `json:"recyclerStatus,omitzero,omitempty"`
}

// FDBStatus is what FoundationDB's operator reports.
type FDBStatus struct {
	// The name of the FoundationDBCluster.
	FDBResourceName string `json:"fdbResourceName,omitempty"`
	// FoundationDB's connection string.
	FDBAddress string `json:"FDBAddress,omitempty"`
	// Available while FoundationDB takes reads and writes, and otherwise UnAvailable.
	AvailableStatus string `json:"availableStatus,omitempty"`
}
