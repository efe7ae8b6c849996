package quorum_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// settled is a cluster whose last member leads.
func settled(t *testing.T, replicas int, changes ...func(*life)) (*WithT, *life) {
	l := newLife(t, replicas)
	for _, change := range changes {
		change(l)
	}

	l.run()
	l.expectSettled()

	return NewWithT(t), l
}

func only(steps []string, verb any) []string {
	return slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return !strings.HasPrefix(step, fmt.Sprint(verb, " ")) })
}

func blockedWith(text string) OmegaMatcher {
	return And(HaveField("Blocked()", true), HaveField("Message", ContainSubstring(text)))
}

var defragmentAll = []string{"Defragment 1", "Defragment 0", "LeadershipMoved 0", "Defragment 2"}

func TestDefragmentationGoesRoundOnceWithTheLeaderLast(t *testing.T) {
	for name, cause := range map[string]func(*life){
		"schedule": func(l *life) { l.scheduled++ },
		"task":     func(l *life) { l.begin(quorum.Task{Defragment: true}) },
		"size": func(l *life) {
			l.care.Threshold = 200
			l.model.Grow(0, 300)
			l.model.Grow(0, -300)
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, l := settled(t, 3)
			cause(l)
			g.Expect(l.run()).To(Equal(defragmentAll))
			g.Expect(l.run()).To(BeEmpty())
			l.expectSettled()
		})
	}
}

func TestRoutineDefragmentationRestsAndWaitsForHealth(t *testing.T) {
	g, l := settled(t, 3, func(l *life) { l.care.Threshold = 200 })
	bloat := func() {
		l.model.Grow(0, 300)
		l.model.Grow(0, -300)
	}

	bloat()
	l.stopNode(0)
	g.Expect(l.run()).To(BeEmpty())
	l.startNodes()
	g.Expect(only(l.run(), "Defragment")).To(HaveLen(3))
	bloat()
	g.Expect(l.run()).To(BeEmpty())
	l.rested = time.Hour
	g.Expect(only(l.run(), "Defragment")).To(HaveLen(3))
}

func TestAFailedDefragmentationEndsItsTaskAndIsTriedLater(t *testing.T) {
	g, l := settled(t, 3)
	l.model.FillDisks(true)
	l.begin(quorum.Task{Defragment: true})
	g.Expect(l.run()).To(Equal([]string{"Defragment 1"}))

	g.Expect(*l.result).To(Equal(quorum.Result{
		Verdict: quorum.Failed,
		Message: "the defragmentation of etcd-1 has failed: the volume is full",
	}))

	g.Expect(l.observe().DatabaseTrouble().Reason).To(Equal("DefragmentationFailed"))
	l.model.FillDisks(false)
	l.rested = time.Hour
	g.Expect(l.run()).To(Equal([]string{"Defragment 1"}))
	g.Expect(l.observe().DatabaseTrouble().Done()).To(BeTrue())
}

func TestNoSpace(t *testing.T) {
	t.Run("history goes", func(t *testing.T) {
		g, l := settled(t, 3)
		l.model.Grow(100, 900)
		g.Expect(l.run()).To(Equal(slices.Concat([]string{"HistoryCompacted 0"}, defragmentAll, []string{"AlarmCleared 0"})))
		l.expectSettled()
	})

	t.Run("history stays if free pages are enough", func(t *testing.T) {
		g, l := settled(t, 3)
		l.model.Grow(100, 900)
		l.model.Grow(0, -500)
		g.Expect(l.run()).To(Equal(append(slices.Clone(defragmentAll), "AlarmCleared 0")))
	})

	t.Run("history goes if free pages are barely enough", func(t *testing.T) {
		g, l := settled(t, 1, func(l *life) { l.quota = 100 << 20 })
		l.model.Grow(0, l.quota)
		l.model.Grow(0, -15<<20)
		g.Expect(l.run()).To(Equal([]string{"HistoryCompacted 0", "Defragment 0", "AlarmCleared 0"}))
	})

	t.Run("history stays if the user says so", func(t *testing.T) {
		g, l := settled(t, 3, func(l *life) { l.care.KeepHistory = true })
		l.model.Grow(100, 900)
		g.Expect(l.run()).To(BeEmpty())
		g.Expect(quorum.Upkeep(l.observe()).Outcome).To(blockedWith("autoCompactionRetention"))
	})

	t.Run("a member is down", func(t *testing.T) {
		g, l := settled(t, 3)
		l.model.Grow(100, 900)
		l.stopNode(0)
		g.Expect(only(l.run(), quorum.Disarm)).To(HaveLen(1))
	})

	for name, remedy := range map[string]func(*life){
		"the quota is raised": func(l *life) {
			l.quota = 2000
			l.revision = l.revision + 1
		},
		"keys are deleted": func(l *life) {
			l.model.Grow(-500, 500)
			l.rested = time.Minute
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, l := settled(t, 3)
			l.model.Grow(1000, 0)
			g.Expect(l.run()).To(Equal(defragmentAll))
			g.Expect(quorum.Upkeep(l.observe()).Outcome).To(blockedWith("Raise spec.etcd.quota, or delete keys"))
			remedy(l)
			g.Expect(only(l.run(), quorum.Disarm)).To(HaveLen(1))
			l.expectSettled()
		})
	}
}

func TestACorruptMinorityIsReplaced(t *testing.T) {
	for _, version := range []string{"3.5.36", "3.6.17"} {
		g, l := settled(t, 3, on(version))
		l.model.Diverge(l.slots[2].volume)
		g.Expect(l.run()).To(Equal([]string{"LeadershipMoved 0", "MemberRemoved 2", "AlarmCleared 0", "LearnerAdded 2", "LearnerPromoted 2"}))
		l.expectSettled()
	}
}

func TestCorruptionWithNoSoundMajorityIsLeftToAPerson(t *testing.T) {
	for name, c := range map[string]struct {
		replicas int
		corrupt  []int
	}{"alone": {1, []int{0}}, "one of two": {2, []int{0}}, "two of three": {3, []int{0, 1}}} {
		t.Run(name, func(t *testing.T) {
			g, l := settled(t, c.replicas)
			for _, ordinal := range c.corrupt {
				l.model.Diverge(l.slots[ordinal].volume)
			}

			g.Expect(l.run()).To(BeEmpty())
			g.Expect(quorum.Upkeep(l.observe()).Outcome).To(blockedWith("Restore the backup"))
		})
	}
}
