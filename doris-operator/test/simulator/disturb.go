package simulator

import (
	"fmt"
	"maps"
	"slices"
)

// Crash ends each pod's container, and keeps every pod of that name in a crash loop until Revive is called.
func (m *Model) Crash(pods ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for _, name := range pods {
		m.crashed[name] = true
		m.stopContainer(m.mustFindPod(name))
	}
}

// Revive lets crashed pods start again.
func (m *Model) Revive(pods ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for _, name := range pods {
		delete(m.crashed, name)
	}
}

// Wipe empties the volumes that hold a pod's data, and restarts its container.
func (m *Model) Wipe(pod string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	state := m.mustFindPod(pod)

	for _, dir := range state.container.DataDirs() {
		volume, _ := state.container.VolumeOf(dir)
		m.Erase(volume)
	}

	m.stopContainer(state)
}

// mustFindPod panics if the pod has never run. A fault that missed its pod would let a test pass without testing.
func (m *Model) mustFindPod(name string) *podState {
	state := m.pods[name]
	if state == nil {
		panic(fmt.Sprintf("pod %q has never run; these have: %v", name, slices.Sorted(maps.Keys(m.pods))))
	}

	return state
}
