package cephmodel

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// Model is the state of the simulated Ceph. It implements testkit.Model.
type Model struct {
	mu sync.Mutex

	// These three are by the location's name.
	locations map[string]ceph.Inspection
	pools     map[string]string
	usage     map[string]ceph.Usage

	// These two are by the user's name. A node's user has a connection from the moment that it is created.
	users       map[string]ceph.User
	connections map[string]ceph.Connection

	// purged names the locations that have been purged since the last Check.
	purged []string

	down         bool
	measureFails bool
	listingFails bool
}

// New returns a Ceph without shares.
func New() *Model {
	return &Model{
		locations:   map[string]ceph.Inspection{},
		pools:       map[string]string{},
		usage:       map[string]ceph.Usage{},
		users:       map[string]ceph.User{},
		connections: map[string]ceph.Connection{},
	}
}

func (m *Model) locked(action func()) {
	m.mu.Lock()
	defer m.mu.Unlock()

	action()
}

// SetDown makes every call fail, or work again.
func (m *Model) SetDown(down bool) {
	m.locked(func() { m.down = down })
}

// SetMeasureFails makes only Measure fail, or work again.
func (m *Model) SetMeasureFails(fails bool) {
	m.locked(func() { m.measureFails = fails })
}

// SetListingFails makes only Connections fail, or work again.
func (m *Model) SetListingFails(fails bool) {
	m.locked(func() { m.listingFails = fails })
}

// Fill gives each location one volume with that much data.
func (m *Model) Fill(size int64) {
	m.setUsage(ceph.Usage{Used: size, Volumes: 1})
}

// Provision gives each location one empty volume of that size.
func (m *Model) Provision(size int64) {
	m.setUsage(ceph.Usage{Provisioned: size, Volumes: 1})
}

func (m *Model) setUsage(usage ceph.Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for name := range m.locations {
		m.usage[name] = usage
	}
}

// Connect opens a connection for a user, in place of any that the user had.
func (m *Model) Connect(user, address string) {
	m.locked(func() { m.connections[user] = ceph.Connection{Address: address, User: user} })
}

// CloseConnection closes a user's connection, as the end of its process would.
func (m *Model) CloseConnection(user string) {
	m.locked(func() { delete(m.connections, user) })
}

// ServedUsers returns the users whose connections Ceph still serves.
func (m *Model) ServedUsers() []string {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.servedUsers()
}

func (m *Model) servedUsers() []string {
	var users []string
	for _, user := range slices.Sorted(maps.Keys(m.connections)) {
		if !m.connections[user].Blocked {
			users = append(users, user)
		}
	}

	return users
}

// Run implements testkit.Model. The provider runs no pods.
func (*Model) Run(context.Context, *corev1.Pod, client.Reader) (bool, string) { return true, "" }

// Stop implements testkit.Model. The provider runs no pods.
func (*Model) Stop(*corev1.Pod) {}

// Tick implements testkit.Model. Nothing in this model changes with time.
func (*Model) Tick() bool { return false }

// Check fails if a location has been purged although its StorageShare does not ask for that, or while it had users
// or connections.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	var shares storage.StorageShareList
	if err := objects.List(ctx, &shares); err != nil {
		return err
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	for _, name := range m.purged {
		if !isMarkedPurged(shares.Items, name) || m.isInUse(name) {
			return fmt.Errorf("%s has been purged without being asked, or while it had keys or connections", name)
		}
	}

	m.purged = nil

	return nil
}

func isMarkedPurged(shares []storage.StorageShare, name string) bool {
	return slices.ContainsFunc(shares, func(candidate storage.StorageShare) bool {
		return candidate.Name == name && candidate.Spec.State == storage.Purged
	})
}

func (m *Model) isInUse(locationName string) bool {
	users := slices.AppendSeq(m.servedUsers(), maps.Keys(m.users))

	return slices.ContainsFunc(users, func(user string) bool { return strings.HasPrefix(user, locationName) })
}

// State lists the locations, their pools, the users' caps and the open connections.
func (m *Model) State() string {
	m.mu.Lock()
	defer m.mu.Unlock()

	caps := map[string]ceph.Caps{}
	for name, user := range m.users {
		caps[name] = user.Caps
	}

	return fmt.Sprint(m.locations, m.pools, caps, m.servedUsers())
}
