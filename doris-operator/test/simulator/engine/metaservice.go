package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// This file has what both types of disaggregated cluster share. cloud.go and registered.go have the rest.

// ensureStore returns the contents of a FoundationDB, which are empty at first.
func (s *Sim) ensureStore(connectionString string) *meta.Store {
	if existing := s.stores[connectionString]; existing != nil {
		return existing
	}

	store := &meta.Store{
		Instances: map[string]*meta.Instance{},
		Now:       func() int64 { return timeAt(s.clock).Unix() },
		MayDrop: func(addedUnix int64) bool {
			addedAt := int(addedUnix - timeAt(0).Unix())
			return s.awaitSafeTime(addedAt)
		},
	}
	s.stores[connectionString] = store

	return store
}

// awaitSafeTime reports whether the meta service would drop an FE that was added at that tick. If not, it keeps the
// simulator busy, because waiting will help.
// Source: resource_manager.cpp.
func (s *Sim) awaitSafeTime(addedAt int) bool {
	if s.ticksSince(addedAt) < s.SafeTime {
		s.busy = true
		return false
	}

	return true
}

// reachMetaService returns the meta service at a process's MS_ENDPOINT.
func (s *Sim) reachMetaService(proc *process) (*process, error) {
	_, address := proc.Peers()

	service, err := s.reach(proc, address, metaServicePortKey)
	if err != nil {
		return nil, fmt.Errorf("the meta service at MS_ENDPOINT: %w", err)
	}

	if service.isRecycler() {
		return nil, errors.New("MS_ENDPOINT is a recycler's")
	}

	return service, nil
}

// openInstance returns the instance of a disaggregated FE. An empty FE of modeCloud creates it if necessary.
// Source: CloudEnv.java.
func (s *Sim) openInstance(fe *process) (*meta.Instance, error) {
	service, err := s.reachMetaService(fe)
	if err != nil {
		return nil, err
	}

	id := fe.Env["INSTANCE_ID"]

	if fe.mode() == modeCloud {
		id = cmp.Or(fe.Env["CLUSTER_ID"], "10000001")

		isEmpty := s.metadata[fe.dataKey()] == nil
		if isEmpty {
			// This is refused if the instance exists, which does not matter.
			service.store.Call("create_instance", meta.Request{InstanceID: id})
		}
	}

	instance := service.store.Instances[id]
	if instance == nil || instance.Status == meta.Deleted {
		return nil, fmt.Errorf("the meta service has no instance %s", id)
	}

	return instance, nil
}

// syncWithMetaService brings a disaggregated master's lists of nodes and those of its instance into line.
// Source: CloudClusterChecker.java.
func (s *Sim) syncWithMetaService(cluster *catalog) {
	switch cluster.mode {
	case modeCloud:
		s.applyStoredStatuses(cluster)
		cluster.writeNodesToInstance()
	case modeRegistered:
		s.readNodesFromInstance(cluster)
	}
}

// rebalanceCaches spreads all tablets over the caches of each compute group.
// Source: CloudTabletRebalancer.java.
func (s *Sim) rebalanceCaches(cluster *catalog) {
	for _, be := range cluster.backends {
		cached := s.nextCachedTablets(cluster, be)
		if cached != be.cachedTablets {
			be.cachedTablets = cached
			s.busy = true
		}
	}
}

func (s *Sim) nextCachedTablets(cluster *catalog, be *backend) int {
	staying := filter(cluster.backends, func(b *backend) bool { return b.groupID == be.groupID && !b.decommissioning })

	// With no node left in the group, the tablets have nowhere to go.
	if len(staying) == 0 {
		return be.cachedTablets
	}

	if be.decommissioning {
		return max(be.cachedTablets-s.MovesPerTick, 0)
	}

	total := cluster.tabletCount()
	share := total / len(staying)

	// The first nodes each take one tablet of the remainder.
	if slices.Index(staying, be) < total%len(staying) {
		share++
	}

	return share
}
