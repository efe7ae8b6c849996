package quorum_test

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// defragmentAll are the steps that defragment a settled cluster of three.
var defragmentAll = []string{"Defragment 1", "Defragment 0", "LeadershipMoved 0", "Defragment 2"}

// growKeys adds bytes of current keys to the database.
func (sim *simulation) growKeys(bytes int64) {
	sim.model.Grow(bytes, 0)
}

// addFreePages makes the database files larger by that many bytes, which a defragmentation would free.
func (sim *simulation) addFreePages(bytes int64) {
	sim.model.Grow(0, bytes)
	sim.freeHistory(bytes)
}

// freeHistory turns bytes of history into free pages, as etcd's own compaction does.
func (sim *simulation) freeHistory(bytes int64) {
	sim.model.Grow(0, -bytes)
}

// fillWithHistory fills the quota, with one tenth of current keys and nine tenths of history.
func (sim *simulation) fillWithHistory() {
	keys := sim.quota / 10
	history := sim.quota - keys

	sim.model.Grow(keys, history)
}

func TestDefragmentationGoesRoundOnceWithTheLeaderLast(t *testing.T) {
	causes := map[string]func(*simulation){
		"schedule": func(sim *simulation) { sim.scheduledAt++ },
		"task":     func(sim *simulation) { sim.startTask(quorum.Task{Defragment: true}) },
		"size": func(sim *simulation) {
			sim.maintenance.DefragmentThreshold = 200
			sim.addFreePages(300)
		},
	}

	for name, cause := range causes {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			sim := settledCluster(t, 3)

			cause(sim)
			steps := sim.run()
			g.Expect(steps).To(Equal(defragmentAll))

			steps = sim.run()
			g.Expect(steps).To(BeEmpty())
			sim.expectSettled()
		})
	}
}

func TestRoutineDefragmentationWaitsForHealthAndForItsCooldown(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3, func(sim *simulation) { sim.maintenance.DefragmentThreshold = 200 })

	sim.addFreePages(300)
	sim.stopNode(0)
	steps := sim.run()
	g.Expect(steps).To(BeEmpty())

	sim.startNodes()
	steps = sim.run()
	g.Expect(stepsWithVerb(steps, member.Defragment)).To(HaveLen(3))

	sim.addFreePages(300)
	steps = sim.run()
	g.Expect(steps).To(BeEmpty())

	sim.sinceDefragmented = time.Hour
	steps = sim.run()
	g.Expect(stepsWithVerb(steps, member.Defragment)).To(HaveLen(3))
}

func TestAFailedDefragmentationEndsItsTaskAndIsTriedLater(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.model.FillDisks(true)
	sim.startTask(quorum.Task{Defragment: true})
	steps := sim.run()

	g.Expect(steps).To(Equal([]string{"Defragment 1"}))
	g.Expect(*sim.result).To(Equal(quorum.Result{
		Verdict: quorum.Failed,
		Message: "the defragmentation of etcd-1 has failed: the volume is full",
	}))
	g.Expect(sim.observe().DatabaseProblem().Reason).To(Equal("DefragmentationFailed"))

	sim.model.FillDisks(false)
	sim.sinceDefragmented = time.Hour
	steps = sim.run()

	g.Expect(steps).To(Equal([]string{"Defragment 1"}))
	g.Expect(sim.observe().DatabaseProblem().Done()).To(BeTrue())
}

func TestNoSpace(t *testing.T) {
	t.Run("history goes", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 3)

		sim.fillWithHistory()
		steps := sim.run()

		want := slices.Concat([]string{"HistoryCompacted 0"}, defragmentAll, []string{"AlarmCleared 0"})
		g.Expect(steps).To(Equal(want))
		sim.expectSettled()
	})

	t.Run("history stays if free pages are enough", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 3)

		sim.fillWithHistory()
		sim.freeHistory(sim.quota / 2)
		steps := sim.run()

		g.Expect(steps).To(Equal(slices.Concat(defragmentAll, []string{"AlarmCleared 0"})))
	})

	t.Run("history goes if free pages are barely enough", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 1, func(sim *simulation) { sim.quota = 100 << 20 })

		sim.model.Grow(0, sim.quota)
		sim.freeHistory(15 << 20)
		steps := sim.run()

		g.Expect(steps).To(Equal([]string{"HistoryCompacted 0", "Defragment 0", "AlarmCleared 0"}))
	})

	t.Run("history stays if the user says so", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 3, func(sim *simulation) { sim.maintenance.KeepHistory = true })

		sim.fillWithHistory()
		steps := sim.run()

		g.Expect(steps).To(BeEmpty())
		g.Expect(sim.upkeep()).To(beBlockedWith("autoCompactionRetention"))
	})

	t.Run("a member is down", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 3)

		sim.fillWithHistory()
		sim.stopNode(0)
		steps := sim.run()

		g.Expect(stepsWithVerb(steps, quorum.Disarm)).To(HaveLen(1))
	})
}

func TestADatabaseFullOfKeysWaitsForAPerson(t *testing.T) {
	remedies := map[string]func(*simulation){
		"the quota is raised": func(sim *simulation) {
			sim.quota *= 2
			sim.editTemplate()
		},
		"keys are deleted": func(sim *simulation) {
			// Deleted keys become history.
			deleted := sim.quota / 2
			sim.model.Grow(-deleted, deleted)
			sim.sinceDefragmented = time.Minute
		},
	}

	for name, remedy := range remedies {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			sim := settledCluster(t, 3)

			sim.growKeys(sim.quota)
			steps := sim.run()
			g.Expect(steps).To(Equal(defragmentAll))
			g.Expect(sim.upkeep()).To(beBlockedWith("Raise spec.etcd.quota, or delete keys"))

			remedy(sim)
			steps = sim.run()
			g.Expect(stepsWithVerb(steps, quorum.Disarm)).To(HaveLen(1))
			sim.expectSettled()
		})
	}
}

func TestACorruptMinorityIsReplaced(t *testing.T) {
	for _, version := range []string{"3.5.36", "3.6.17"} {
		t.Run(version, func(t *testing.T) {
			g := NewWithT(t)
			sim := settledCluster(t, 3, withVersion(version))

			sim.model.Diverge(sim.slots[2].volume)
			steps := sim.run()

			g.Expect(steps).To(Equal([]string{
				"LeadershipMoved 0",
				"MemberRemoved 2",
				"AlarmCleared 0",
				"LearnerAdded 2",
				"LearnerPromoted 2",
			}))
			sim.expectSettled()
		})
	}
}

func TestCorruptionWithNoSoundMajorityIsLeftToAPerson(t *testing.T) {
	tests := []struct {
		name     string
		replicas int
		corrupt  []int
	}{
		{name: "alone", replicas: 1, corrupt: []int{0}},
		{name: "one of two", replicas: 2, corrupt: []int{0}},
		{name: "two of three", replicas: 3, corrupt: []int{0, 1}},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			sim := settledCluster(t, test.replicas)

			for _, ordinal := range test.corrupt {
				sim.model.Diverge(sim.slots[ordinal].volume)
			}

			steps := sim.run()

			g.Expect(steps).To(BeEmpty())
			g.Expect(sim.upkeep()).To(beBlockedWith("Restore the backup"))
		})
	}
}
