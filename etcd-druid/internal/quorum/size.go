package quorum

// Size returns how many slots are active: those that the spec asks for, and those whose members have yet to be
// removed. It is zero once spec.replicas is zero, and the pods may be stopped.
func (c Cluster) Size() int {
	if c.Replicas == 0 && c.mayHibernate().Done() {
		return 0
	}

	size := max(c.Replicas, c.Intent.Size)
	for ordinal := range c.Members() {
		size = max(size, ordinal+1)
	}

	if c.Intent.Size == 0 {
		// Without a record, any volume may hold a member, so all have to be inspected.
		return max(size, c.sizeOfAllVolumes())
	}

	return size
}

// Pods returns how many pods must run. That is Size, unless those pods have failed to form a quorum. The Intent may
// then have been restored from an old copy, and the missing voters may be on the other volumes.
func (c Cluster) Pods() int {
	size := c.Size()
	if size == 0 || c.Intent.Recovery != nil || c.Quorate() {
		return size
	}

	if all(c.Slots[:size], c.hadTimeToJoinQuorum) {
		return max(size, c.sizeOfAllVolumes())
	}

	return size
}

// sizeOfAllVolumes returns the smallest size that includes every slot with a volume.
func (c Cluster) sizeOfAllVolumes() int {
	size := 0

	for _, slot := range c.Slots {
		if slot.Claim.Bound {
			size = slot.Ordinal + 1
		}
	}

	return size
}

// wantedSlots returns the slots that the spec asks for.
func (c Cluster) wantedSlots() []Slot {
	return c.Slots[:c.Replicas]
}

// activeSlots returns the slots that may hold a member. See Size.
func (c Cluster) activeSlots() []Slot {
	return c.Slots[:c.Size()]
}

// inactiveSlots returns the other slots. They may have the volumes of members that were removed by scaling in.
func (c Cluster) inactiveSlots() []Slot {
	return c.Slots[c.Size():]
}
