package quorum_test

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// Whatever is edited, and whichever pods, nodes and volumes fail, in any interleaving: no step costs the
// quorum, no second cluster is founded, and once the trouble ends the cluster matches its spec.
func TestNoHistoryLosesTheCluster(t *testing.T) {
	fixHistories(t)

	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, mostSlots)
		slot := rapid.IntRange(0, mostSlots-1)
		l := newLife(t, size.Draw(t, "replicas"))

		// A volume is lost only while the cluster can bear it, and one at a time.
		lose := func(harm func(ordinal int)) func(*rapid.T) {
			return func(t *rapid.T) {
				ordinal := slot.Draw(t, "slot")
				c := l.observe()
				if l.replicas >= 3 && quorum.Membership(c).Done() && quorum.Rollout(c).Done() && ordinal < l.replicas {
					harm(ordinal)
				}
			}
		}

		t.Repeat(map[string]func(*rapid.T){
			"scale": func(t *rapid.T) { l.replicas = size.Draw(t, "replicas") },
			"edit":  func(*rapid.T) { l.revision++ },
			"bad edit": func(*rapid.T) {
				l.revision++
				l.broken = l.revision
			},
			"secure": func(*rapid.T) {
				// A founding that has begun cannot change its addresses.
				if l.intent.ClusterID != 0 && l.intent.Founding == nil {
					l.revision = l.revision + 1
					l.peerTLS = true
				}
			},
			"schedule":   func(*rapid.T) { l.scheduled++ },
			"upkeep":     func(*rapid.T) { l.operate(quorum.Upkeep) },
			"evict":      func(t *rapid.T) { l.deletePod(slot.Draw(t, "slot")) },
			"stop node":  func(t *rapid.T) { l.stopNode(slot.Draw(t, "slot")) },
			"start node": func(t *rapid.T) { l.slots[slot.Draw(t, "slot")].nodeDown = false },
			"wipe":       lose(func(i int) { l.model.Wipe(l.slots[i].volume) }),
			"corrupt":    lose(func(i int) { l.model.Corrupt(l.slots[i].volume) }),
			"lose claim": lose(func(i int) {
				l.model.Stop(l.slots[i].uid)
				l.slots[i].claimLost = true
			}),
			"kubernetes": func(t *rapid.T) { l.kubernetes(slot.Draw(t, "slot")) },
			"tick":       func(*rapid.T) { l.model.Tick() },
			"membership": func(*rapid.T) { l.operate(quorum.Membership) },
			"rollout":    func(*rapid.T) { l.operate(quorum.Rollout) },
			"rounds": func(t *rapid.T) {
				for range rapid.IntRange(1, 12).Draw(t, "rounds") {
					l.round()
				}
			},
			"calm": func(*rapid.T) { l.calm() },
			"":     func(*rapid.T) { l.check() },
		})

		l.calm()
	})
}

func (l *life) calm() {
	if l.revision == l.broken {
		l.revision++
	}

	l.startNodes()
	l.run()
	l.expectSettled()
}

func (l *life) startNodes() {
	for i := range l.slots {
		l.slots[i].nodeDown = false
	}
}

// fixHistories has every run try the same ones, unless -rapid.seed and -rapid.checks ask for others.
func fixHistories(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			if err := option.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// Whichever volumes are lost, and whatever happens to pods, nodes, the store and the task in the middle of
// a recovery: no two clusters serve, no revision is served twice, and once the trouble ends all is whole.
func TestNoHistoryDerailsARecovery(t *testing.T) {
	fixHistories(t)

	rapid.Check(t, func(t *rapid.T) {
		slot := rapid.IntRange(0, mostSlots-1)

		l := backedUp(t, rapid.IntRange(1, mostSlots).Draw(t, "replicas"))
		if rapid.Bool().Draw(t, "automatic") {
			l.recoverAfter = new(time.Second)
		}

		onVolume := func(harm func(string)) func(*rapid.T) {
			return func(t *rapid.T) {
				if volume := l.slots[slot.Draw(t, "slot")].volume; volume != "" {
					harm(volume)
				}
			}
		}

		t.Repeat(map[string]func(*rapid.T){
			"write":       func(*rapid.T) { l.model.Write() },
			"wipe":        onVolume(l.model.Wipe),
			"corrupt":     onVolume(l.model.Corrupt),
			"scale":       func(t *rapid.T) { l.replicas = rapid.IntRange(0, mostSlots).Draw(t, "replicas") },
			"edit":        func(*rapid.T) { l.revision++ },
			"evict":       func(t *rapid.T) { l.deletePod(slot.Draw(t, "slot")) },
			"stop node":   func(t *rapid.T) { l.stopNode(slot.Draw(t, "slot")) },
			"start nodes": func(*rapid.T) { l.startNodes() },
			"store":       func(t *rapid.T) { l.model.CutOffStores(rapid.Bool().Draw(t, "down")) },
			"recover": func(t *rapid.T) {
				l.begin(quorum.Task{Recover: &quorum.Recover{SkipBackup: rapid.Bool().Draw(t, "skip")}})
			},
			"restore": func(t *rapid.T) {
				l.begin(quorum.Task{Restore: &member.Target{Revision: rapid.Int64Range(0, 6).Draw(t, "to")}})
			},
			"delete task": func(*rapid.T) { l.task = nil },
			"kubernetes":  func(t *rapid.T) { l.kubernetes(slot.Draw(t, "slot")) },
			"tick":        func(*rapid.T) { l.model.Tick() },
			"membership":  func(*rapid.T) { l.operate(quorum.Membership) },
			"backups":     func(*rapid.T) { l.operate(quorum.Backups) },
			"rounds": func(t *rapid.T) {
				for range rapid.IntRange(1, 12).Draw(t, "rounds") {
					l.round()
				}
			},
			"": func(*rapid.T) { l.check() },
		})

		l.replicas = max(l.replicas, 1)
		l.model.CutOffStores(false)
		l.startNodes()
		l.run()

		if !l.observe().Quorate() {
			l.perform(quorum.Task{Recover: &quorum.Recover{}})
		}

		l.expectSettled()
		l.expectBackups(member.BackupCurrent)
	})
}
