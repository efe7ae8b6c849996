package quorum_test

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// Whatever is edited, and whichever pods, nodes and volumes fail, in any interleaving: no step costs the
// quorum, no second cluster is founded, and once the trouble ends the cluster matches its spec.
func TestNoHistoryLosesTheCluster(t *testing.T) {
	// Every run tries the same histories, unless -rapid.seed and -rapid.checks ask for others.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			if err := option.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		size, slot := rapid.IntRange(0, mostSlots), rapid.IntRange(0, mostSlots-1)
		l := newLife(t, size.Draw(t, "replicas"))
		// A volume is lost only while the cluster can bear it, and one at a time.
		lose := func(harm func(ordinal int)) func(*rapid.T) {
			return func(t *rapid.T) {
				ordinal := slot.Draw(t, "slot")
				if c := l.observe(); l.replicas >= 3 && quorum.Membership(c).Done() && quorum.Rollout(c).Done() && ordinal < l.replicas {
					harm(ordinal)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"scale":      func(t *rapid.T) { l.replicas = size.Draw(t, "replicas") },
			"edit":       func(*rapid.T) { l.revision++ },
			"bad edit":   func(*rapid.T) { l.revision++; l.broken = l.revision },
			"evict":      func(t *rapid.T) { l.deletePod(slot.Draw(t, "slot")) },
			"stop node":  func(t *rapid.T) { l.stopNode(slot.Draw(t, "slot")) },
			"start node": func(t *rapid.T) { l.slots[slot.Draw(t, "slot")].nodeDown = false },
			"wipe":       lose(func(i int) { l.model.Wipe(l.slots[i].volume) }),
			"corrupt":    lose(func(i int) { l.model.Corrupt(l.slots[i].volume) }),
			"lose claim": lose(func(i int) { l.model.Stop(l.slots[i].uid); l.slots[i].claimLost = true }),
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
	for i := range l.slots {
		l.slots[i].nodeDown = false
	}
	l.run()
	l.expectSettled()
}
