package engine

import (
	"fmt"
	"strconv"
)

// This file has the methods with which tests change a cluster.

// testDatabase is the database of CreateTable.
const testDatabase = "test"

// Exec runs a statement like Query, and discards its result.
func (s *Sim) Exec(statement string) error {
	_, err := s.Query(statement)
	return err
}

// CreateTable creates the table test.NAME.
func (s *Sim) CreateTable(name string, tablets, replicas int) error {
	const statements = `CREATE DATABASE IF NOT EXISTS %[1]s;
		CREATE TABLE %[1]s.%[2]s (k INT) DISTRIBUTED BY HASH(k) BUCKETS %[3]d PROPERTIES ("replication_num" = "%[4]d")`

	return s.Exec(fmt.Sprintf(statements, testDatabase, name, tablets, replicas))
}

// FillDisks lets other files take a percentage of the pods' disks. If it is given no pods, it applies to all.
func (s *Sim) FillDisks(percent int, pods ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if len(pods) == 0 {
		s.filledPercent = map[string]int{allPods: percent}
	}

	for _, pod := range pods {
		s.filledPercent[pod] = percent
	}

	s.busy = true
}

// DamageReplicas makes a backend report that all its replicas of users' tables are bad.
func (s *Sim) DamageReplicas(pod string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	isOnPod := func(r *replica) bool { return r.backend.process.Pod == pod }

	for _, cluster := range s.clusters {
		for _, table := range cluster.userTables() {
			for _, tablet := range table.tablets {
				if damaged := find(tablet.replicas, isOnPod); damaged != nil {
					damaged.bad = true
				}
			}
		}
	}

	s.busy = true
}

// BreakTablet damages every replica of one tablet of the table test.NAME, and returns the tablet's ID.
func (s *Sim) BreakTablet(name string, index int) string {
	s.mu.Lock()
	defer s.mu.Unlock()

	cluster := s.firstMaster().metadata.cluster
	broken := cluster.table(testDatabase, name).tablets[index]

	for _, replica := range broken.replicas {
		replica.bad = true
	}

	s.busy = true

	return strconv.Itoa(broken.id)
}
