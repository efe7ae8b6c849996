package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// firstMaster is that of the oldest cluster which has one.
func (s *Sim) firstMaster() *process {
	c := find(s.clusters, func(c *cluster) bool { return c.master != nil && c.master.serving })
	if c != nil {
		return c.master
	}

	return nil
}

// Master is its pod's name, and empty if there is none.
func (s *Sim) Master() string {
	defer s.lock()()

	return cmp.Or(s.firstMaster(), &process{}).Pod
}

// Query runs a statement at the master as root, whatever its password, and returns rows by column.
func (s *Sim) Query(statement string) (rows []map[string]string, err error) {
	defer s.lock()()

	if s.firstMaster() == nil {
		return nil, errNoMaster
	}

	result, err := s.execute(&session{fe: s.firstMaster(), user: root}, statement)

	return result.byColumn(), err
}

func (r Result) byColumn() (rows []map[string]string) {
	for _, values := range r.Rows {
		row := map[string]string{}
		for i, column := range r.Columns {
			row[column] = values[i]
		}

		rows = append(rows, row)
	}

	return rows
}

// Exec is Query for a statement with no result.
func (s *Sim) Exec(statement string) error {
	_, err := s.Query(statement)
	return err
}

// CreateTable makes the table test.NAME.
func (s *Sim) CreateTable(name string, tablets, replicas int) error {
	return s.Exec(fmt.Sprintf(`CREATE DATABASE IF NOT EXISTS test;
		CREATE TABLE test.%s (k INT) DISTRIBUTED BY HASH(k) BUCKETS %d PROPERTIES ("replication_num" = "%d")`, name, tablets, replicas))
}

// FillDisks has other files take a percentage of the pods' disks, or of all if it names none.
func (s *Sim) FillDisks(percent int, pods ...string) {
	defer s.lock()()

	s.busy = true
	if len(pods) == 0 {
		s.filled = map[string]int{"": percent}
	}

	for _, pod := range pods {
		s.filled[pod] = percent
	}
}

// DamageReplicas has a backend report that all its replicas are bad.
func (s *Sim) DamageReplicas(pod string) {
	defer s.lock()()

	for _, c := range s.clusters {
		for _, table := range c.userTables() {
			for _, t := range table.tablets {
				if r := find(t.replicas, func(r *replica) bool { return r.backend.heard.Pod == pod }); r != nil {
					r.bad = true
				}
			}
		}
	}

	s.busy = true
}

// BreakTablet has every replica of one of a table's tablets go bad, and returns the tablet's ID.
func (s *Sim) BreakTablet(name string, index int) string {
	defer s.lock()()

	broken := s.firstMaster().metadata.cluster.table("test", name).tablets[index]
	for _, r := range broken.replicas {
		r.bad = true
	}

	s.busy = true

	return strconv.Itoa(broken.id)
}

// HealthWalks counts how often a client has asked for the tablets' health.
func (s *Sim) HealthWalks() int {
	defer s.lock()()

	return s.healthWalks
}

// Tablets counts those of users' tables that have no up-to-date replica on any disk, and on any running backend.
func (s *Sim) Tablets() (lost, unreadable int) {
	defer s.lock()()

	for _, c := range s.clusters {
		lost = lost + c.lost()
		unreadable = unreadable + c.without((*replica).readable)
	}

	return lost, unreadable
}

// Starts are the launches of Doris so far, in order.
func (s *Sim) Starts() []Start {
	defer s.lock()()

	return slices.Clone(s.starts)
}

// Statements are the changes that have been asked for over a connection, refused ones too: SQL as it was sent,
// and calls to a meta service as "OPERATION INSTANCE CLUSTER NODE...".
func (s *Sim) Statements() []string {
	defer s.lock()()

	return slices.Clone(s.statements)
}

// Instance is a copy of a meta service's record, or nil.
func (s *Sim) Instance(id string) (copied *meta.Instance) {
	defer s.lock()()

	for _, store := range s.stores {
		if instance := store.Instances[id]; instance != nil {
			text, _ := json.Marshal(instance)
			_ = json.Unmarshal(text, &copied)
			text, _ = json.Marshal(instance.Vaults)
			_ = json.Unmarshal(text, &copied.Vaults)
		}
	}

	return copied
}

// State leaves out what depends on the way there: IDs, times, who is the master, and where replicas are.
func (s *Sim) State() string {
	defer s.lock()()

	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, c := range where(s.clusters, func(c *cluster) bool { return len(s.members(c)) > 0 }) {
		describe := func(n node) string {
			return fmt.Sprintf("%s:%d alive=%t", cmp.Or(n.heard, &process{Container: Container{Pod: n.host}}).Pod, n.port, n.alive)
		}
		add("cluster %s: master=%t, %d tablets lost", c.name, c.master != nil, c.lost())

		for _, f := range c.frontends {
			add("frontend %s %s", describe(f.node), f.role())
		}

		for _, b := range c.backends {
			add("backend %s group=%q decommissioning=%t", describe(b.node), b.groupName, b.decommissioning)
		}

		for _, b := range c.brokers {
			add("broker %s", describe(b.node))
		}

		if c.master != nil {
			add("settings %v", c.master.settings)
		}

		add("root's password %.9q", c.users[root].hash)
		add("admin has a password: %t", c.users["admin"].hash != "")

		// Nothing drops an account, so which ones exist depends on the way there. None should be left half made.
		for name, account := range c.users {
			if !account.node && !account.admin {
				add("account %s has no privilege", name)
			}
		}
	}

	for _, store := range s.stores {
		for _, id := range slices.Sorted(maps.Keys(store.Instances)) {
			storage, _ := json.Marshal([]any{store.Instances[id].Objects, store.Instances[id].Vaults})
			add("instance %s %s, storage %.9s", id, store.Instances[id].Status, hashOf(string(storage)))
		}
	}

	slices.Sort(lines)

	return strings.Join(lines, "\n")
}
