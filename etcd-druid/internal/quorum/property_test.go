package quorum_test

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// The tests in this file have rapid choose random sequences of actions. rapid sorts the actions by name, so renaming
// one changes which sequences are tried. It runs the action with the empty name after every other.

// useFixedSeed makes every run try the same sequences, unless -rapid.seed and -rapid.checks ask for others.
func useFixedSeed(t *testing.T) {
	t.Helper()

	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "500"}

	for name, value := range defaults {
		option := flag.Lookup(name)
		if option.Value.String() != option.DefValue {
			continue
		}

		if err := option.Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
}

// onRandomSlot returns an action that applies a function to one of the first slots.
func onRandomSlot(slots int, apply func(ordinal int)) func(*rapid.T) {
	ordinals := rapid.IntRange(0, slots-1)

	return func(t *rapid.T) { apply(ordinals.Draw(t, "slot")) }
}

// playRounds returns an action that plays at least one round, and at most the limit.
func playRounds(sim *simulation, limit int) func(*rapid.T) {
	return func(t *rapid.T) {
		rounds := rapid.IntRange(1, limit).Draw(t, "rounds")
		for range rounds {
			sim.round()
		}
	}
}

// canLoseVolume reports whether the cluster is certain to survive the loss of the slot's volume.
func (sim *simulation) canLoseVolume(ordinal int) bool {
	if sim.replicas < 3 || ordinal >= sim.replicas {
		return false
	}

	return sim.status().Done()
}

// Edits and failures of pods, nodes and volumes happen in any order. No step may cost the quorum, and no second cluster
// may be founded. Once the failures end, the cluster must match its spec.
func TestNoHistoryLosesTheCluster(t *testing.T) {
	useFixedSeed(t)

	rapid.Check(t, func(t *rapid.T) {
		replicas := rapid.IntRange(0, maxSlots)
		sim := newSimulation(t, replicas.Draw(t, "replicas"))

		loseVolumeBy := func(lose func(ordinal int)) func(*rapid.T) {
			return onRandomSlot(maxSlots, func(ordinal int) {
				if sim.canLoseVolume(ordinal) {
					lose(ordinal)
				}
			})
		}

		t.Repeat(map[string]func(*rapid.T){
			// The user.
			"scale":    func(t *rapid.T) { sim.replicas = replicas.Draw(t, "replicas") },
			"edit":     func(*rapid.T) { sim.editTemplate() },
			"bad edit": func(*rapid.T) { sim.editToBadImage() },
			"secure": func(*rapid.T) {
				// A founding that has begun cannot change its addresses.
				if sim.intent.ClusterID != 0 && sim.intent.Founding == nil {
					sim.enablePeerTLS()
				}
			},

			// Failures.
			"evict":      onRandomSlot(maxSlots, sim.deletePod),
			"stop node":  onRandomSlot(maxSlots, sim.stopNode),
			"start node": onRandomSlot(maxSlots, func(ordinal int) { sim.slots[ordinal].nodeDown = false }),
			"wipe":       loseVolumeBy(func(ordinal int) { sim.wipe(ordinal) }),
			"corrupt":    loseVolumeBy(sim.corrupt),
			"lose claim": loseVolumeBy(sim.loseClaim),

			// Time, Kubernetes and the operator.
			"schedule":   func(*rapid.T) { sim.scheduledAt++ },
			"kubernetes": onRandomSlot(maxSlots, sim.runKubernetes),
			"tick":       func(*rapid.T) { sim.model.Tick() },
			"membership": func(*rapid.T) { sim.operate(quorum.Membership) },
			"rollout":    func(*rapid.T) { sim.operate(quorum.Rollout) },
			"upkeep":     func(*rapid.T) { sim.operate(quorum.Upkeep) },
			"rounds":     playRounds(sim, 12),
			"calm":       func(*rapid.T) { sim.endFailuresAndSettle() },

			"": func(*rapid.T) { sim.checkInvariants() },
		})

		sim.endFailuresAndSettle()
	})
}

// Any volumes are lost, and anything happens to pods, nodes, the store and the task during a recovery. Two clusters
// must never serve at once, and no revision may be served twice. Once the failures end, the cluster must be healthy.
func TestNoHistoryDerailsARecovery(t *testing.T) {
	useFixedSeed(t)

	rapid.Check(t, func(t *rapid.T) {
		sim := backedUpCluster(t, rapid.IntRange(1, maxSlots).Draw(t, "replicas"))

		if rapid.Bool().Draw(t, "automatic") {
			sim.recoverAfter = new(time.Second)
		}

		onRandomVolume := func(apply func(volume string)) func(*rapid.T) {
			return onRandomSlot(maxSlots, func(ordinal int) {
				if volume := sim.slots[ordinal].volume; volume != "" {
					apply(volume)
				}
			})
		}

		t.Repeat(map[string]func(*rapid.T){
			// The user.
			"write": func(*rapid.T) { sim.write(1) },
			"scale": func(t *rapid.T) { sim.replicas = rapid.IntRange(0, maxSlots).Draw(t, "replicas") },
			"edit":  func(*rapid.T) { sim.editTemplate() },
			"recover": func(t *rapid.T) {
				task := recoverTask()
				task.Recover.SkipBackup = rapid.Bool().Draw(t, "skip")
				sim.startTask(task)
			},
			"restore": func(t *rapid.T) {
				revision := rapid.Int64Range(0, 6).Draw(t, "to")
				sim.startTask(restoreTask(revision))
			},
			"delete task": func(*rapid.T) { sim.task = nil },

			// Failures.
			"wipe":        onRandomVolume(sim.model.Wipe),
			"corrupt":     onRandomVolume(sim.model.Corrupt),
			"evict":       onRandomSlot(maxSlots, sim.deletePod),
			"stop node":   onRandomSlot(maxSlots, sim.stopNode),
			"start nodes": func(*rapid.T) { sim.startNodes() },
			"store":       func(t *rapid.T) { sim.model.CutOffStores(rapid.Bool().Draw(t, "down")) },

			// Time, Kubernetes and the operator.
			"kubernetes": onRandomSlot(maxSlots, sim.runKubernetes),
			"tick":       func(*rapid.T) { sim.model.Tick() },
			"membership": func(*rapid.T) { sim.operate(quorum.Membership) },
			"backups":    func(*rapid.T) { sim.operate(quorum.Backups) },
			"rounds":     playRounds(sim, 12),

			"": func(*rapid.T) { sim.checkInvariants() },
		})

		sim.replicas = max(sim.replicas, 1)
		sim.model.CutOffStores(false)
		sim.startNodes()
		sim.run()

		if !sim.observe().Quorate() {
			sim.runTask(recoverTask())
		}

		sim.expectSettled()
		sim.expectBackups(member.BackupCurrent)
	})
}

// Pods restart, and one volume is lost, while an Etcd joins an existing cluster. It must not found a cluster of its
// own, and must finish joining.
func TestNoHistoryDerailsAMove(t *testing.T) {
	useFixedSeed(t)

	const maxReplicas = 3

	rapid.Check(t, func(t *rapid.T) {
		sim := joiningCluster(t, rapid.IntRange(1, maxReplicas).Draw(t, "replicas"), "a", "b", "c")

		wiped := false
		wipeOnce := func(ordinal int) {
			if !wiped && sim.slots[ordinal].volume != "" {
				sim.wipe(ordinal)
				wiped = true
			}
		}

		t.Repeat(map[string]func(*rapid.T){
			"evict":      onRandomSlot(maxReplicas, sim.deletePod),
			"wipe":       onRandomSlot(maxReplicas, wipeOnce),
			"kubernetes": onRandomSlot(maxReplicas, sim.runKubernetes),
			"rounds":     playRounds(sim, 8),
		})

		sim.run()

		if sim.intent.Move == nil || !sim.intent.Move.Joined {
			t.Fatalf("not joined: %s\n%s", sim.membership().Message, sim.model.State())
		}

		sim.existing = nil
		sim.endFailuresAndSettle()
	})
}
