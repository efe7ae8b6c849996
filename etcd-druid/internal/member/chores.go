package member

// Chores describes the long-running jobs that an agent does on an order: Defragment and Save. The agent records the
// last of each kind on the volume.
type Chores struct {
	// Busy is the chore that is in progress, if there is one.
	Busy Verb `json:"busy,omitempty"`
	// Defragmented is the last defragmentation. Until there has been one, it has no Round, and At is the time of the
	// member's first start.
	Defragmented Chore `json:"defragmented,omitzero"`
	// Saved is the last snapshot that was saved on the volume.
	Saved Chore `json:"saved,omitzero"`
}

// Last returns the record of the last Defragment or Save.
func (c *Chores) Last(verb Verb) *Chore {
	if verb == Save {
		return &c.Saved
	}

	return &c.Defragmented
}

// Chore is the record of a chore that has ended.
type Chore struct {
	// Round is the Round of its order.
	Round string `json:"round,omitempty"`
	// At is the time at which it ended, in Unix seconds.
	At int64 `json:"at,omitempty"`
	// Problem says why it failed. It is empty if the chore succeeded.
	Problem string `json:"problem,omitempty"`
}
