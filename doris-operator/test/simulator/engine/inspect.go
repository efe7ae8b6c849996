package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
	"github.com/quartet-operators/quartet/shared/convert"
)

// This file has the methods with which tests look at a cluster.

// firstMaster returns the master of the oldest cluster that has one, or nil.
func (s *Sim) firstMaster() *process {
	for _, cluster := range s.clusters {
		if master := cluster.servingMaster(); master != nil {
			return master
		}
	}

	return nil
}

// Master returns the name of the master's pod, or "" if there is no master.
func (s *Sim) Master() string {
	s.mu.Lock()
	defer s.mu.Unlock()

	master := s.firstMaster()
	if master == nil {
		return ""
	}

	return master.Pod
}

// Query runs a statement at the master as root, whatever root's password is. Each row is indexed by column name.
func (s *Sim) Query(statement string) ([]map[string]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	master := s.firstMaster()
	if master == nil {
		return nil, errNoMaster
	}

	result, err := s.execute(&session{fe: master, user: rootUser}, statement)
	if err != nil {
		return nil, err
	}

	return result.rowsByColumn(), nil
}

// HealthQueries returns how often a client has asked for the tablets' health.
func (s *Sim) HealthQueries() int {
	s.mu.Lock()
	defer s.mu.Unlock()

	return s.healthQueries
}

// Tablets counts the damaged tablets of users' tables. A lost tablet has no up-to-date replica on any disk. An
// unreadable one has none on a running backend.
func (s *Sim) Tablets() (lost, unreadable int) {
	s.mu.Lock()
	defer s.mu.Unlock()

	for _, cluster := range s.clusters {
		lost += cluster.lostTablets()
		unreadable += cluster.tabletsWithNoReplica((*replica).isReadable)
	}

	return lost, unreadable
}

// Starts returns all launches of Doris so far, in order.
func (s *Sim) Starts() []Start {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.starts)
}

// Statements returns the changes that clients have asked for over a connection, including refused ones. SQL is as it
// was sent. A call to a meta service has the form "OPERATION INSTANCE CLUSTER NODE...".
func (s *Sim) Statements() []string {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.statements)
}

// Instance returns a copy of a meta service's record of an instance, or nil if there is none.
func (s *Sim) Instance(id string) *meta.Instance {
	s.mu.Lock()
	defer s.mu.Unlock()

	for _, store := range s.stores {
		instance := store.Instances[id]
		if instance == nil {
			continue
		}

		// The vaults are not part of the instance's JSON, so they are copied separately.
		copied := convert.Must[meta.Instance](instance)
		copied.Vaults = convert.Must[[]meta.Vault](instance.Vaults)

		return &copied
	}

	return nil
}

// State describes all clusters, so that tests can compare the ends of two runs. It leaves out what depends on the
// way there: IDs, times, which FE is the master, and where the replicas are.
func (s *Sim) State() string {
	s.mu.Lock()
	defer s.mu.Unlock()

	var lines []string

	for _, cluster := range s.clusters {
		if len(s.members(cluster)) > 0 {
			lines = append(lines, cluster.describe()...)
		}
	}

	for _, store := range s.stores {
		for id, instance := range store.Instances {
			lines = append(lines, describeInstance(id, instance))
		}
	}

	slices.Sort(lines)

	return strings.Join(lines, "\n")
}

func (c *catalog) describe() []string {
	var lines []string

	add := func(format string, args ...any) {
		lines = append(lines, fmt.Sprintf(format, args...))
	}

	add("cluster %s: master=%t, %d tablets lost", c.name, c.master != nil, c.lostTablets())

	for _, fe := range c.frontends {
		add("frontend %s %s", fe.describe(), fe.role())
	}

	for _, be := range c.backends {
		add("backend %s group=%q decommissioning=%t", be.describe(), be.groupName, be.decommissioning)
	}

	for _, broker := range c.brokers {
		add("broker %s", broker.describe())
	}

	if c.master != nil {
		add("settings %v", c.master.settings)
	}

	add("root's password %.9q", c.users[rootUser].passwordHash)
	add("admin has a password: %t", c.users[adminUser].hasPassword())

	// Nothing drops an account, so which accounts exist depends on the way there. But none should be left without
	// its privilege.
	for name, account := range c.users {
		if !account.nodePriv && !account.adminPriv {
			add("account %s has no privilege", name)
		}
	}

	return lines
}

// describe names the node by its pod if it can, because a pod's IP address differs between runs.
func (n *node) describe() string {
	name := n.host
	if n.process != nil {
		name = n.process.Pod
	}

	return fmt.Sprintf("%s:%d alive=%t", name, n.port, n.alive)
}

func describeInstance(id string, instance *meta.Instance) string {
	// The storage settings hold keys, so only a short hash of them is shown.
	storage, _ := json.Marshal([]any{instance.Objects, instance.Vaults})

	return fmt.Sprintf("instance %s %s, storage %.9s", id, instance.Status, hashPassword(string(storage)))
}
