package localceph

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// Model is a ceph.Cluster in memory, and a testkit.Model. A test of package ceph holds it to the real one.
type Model struct {
	mu     sync.Mutex
	places map[string]ceph.Inspection
	pools  map[string]string
	users  map[string]ceph.User
	usage  map[string]ceph.Usage
	// connections are by user. Each node key has one from the moment that it is granted.
	connections map[string]ceph.Connection
	purged      []string
	down        bool
	// unmeasurable makes Measure fail, and nothing else.
	unmeasurable bool
	// unlisted does the same to Connections.
	unlisted bool
}

// NewModel has no shares.
func NewModel() *Model {
	return &Model{
		places:      map[string]ceph.Inspection{},
		pools:       map[string]string{},
		users:       map[string]ceph.User{},
		usage:       map[string]ceph.Usage{},
		connections: map[string]ceph.Connection{},
	}
}

func (m *Model) with(do func()) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.down {
		return errors.New("the model's Ceph is down")
	}

	do()

	return nil
}

// SetDown makes every call fail, or work again.
func (m *Model) SetDown(down bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.down = down
}

// Fill has each place hold one volume of that size.
func (m *Model) Fill(size int64) {
	_ = m.with(func() {
		for name := range m.places {
			m.usage[name] = ceph.Usage{Used: size, Volumes: 1}
		}
	})
}

// Provision has each place hold one empty volume of that size.
func (m *Model) Provision(size int64) {
	_ = m.with(func() {
		for name := range m.places {
			m.usage[name] = ceph.Usage{Provisioned: size, Volumes: 1}
		}
	})
}

// SetUnmeasurable makes measurements fail, or work again.
func (m *Model) SetUnmeasurable(unmeasurable bool) {
	_ = m.with(func() { m.unmeasurable = unmeasurable })
}

// SetUnlisted makes the listing of connections fail, or work again.
func (m *Model) SetUnlisted(unlisted bool) {
	_ = m.with(func() { m.unlisted = unlisted })
}

// Connect opens a connection, in place of any that the user had.
func (m *Model) Connect(user, address string) {
	_ = m.with(func() { m.connections[user] = ceph.Connection{Address: address, User: user} })
}

// Hangup is the end of a user's process.
func (m *Model) Hangup(user string) {
	_ = m.with(func() { delete(m.connections, user) })
}

// Served are the users whose connections Ceph still serves.
func (m *Model) Served() []string {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.served()
}

func (m *Model) served() (users []string) {
	for _, user := range slices.Sorted(maps.Keys(m.connections)) {
		if !m.connections[user].Blocked {
			users = append(users, user)
		}
	}

	return users
}

// Through returns the cluster, with each change made by way of outside.
func (m *Model) Through(outside testkit.Outside) ceph.Cluster { return counted{m, outside} }

type counted struct {
	*Model
	outside testkit.Outside
}

func (c counted) change(effect string, do func()) error {
	return c.outside(effect, func() error { return c.with(do) })
}

func (c counted) Monitors(context.Context) ([]string, error) {
	return []string{"a=192.0.2.1:3300"}, c.with(func() {})
}

func (c counted) Inspect(_ context.Context, place ceph.Location) (found ceph.Inspection, err error) {
	err = c.with(func() {
		found = c.places[place.Name]
		found.Users = maps.Clone(c.users)
		maps.DeleteFunc(found.Users, func(user string, _ ceph.User) bool { return !strings.HasPrefix(user, place.Name+"-") })

		if place.FileSystem != "" {
			found.MetadataPool = MetadataPool
		}
	})

	return found, err
}

func (c counted) Measure(_ context.Context, place ceph.Location) (ceph.Usage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.down || c.unmeasurable {
		return ceph.Usage{}, errors.New("the model's Ceph does not answer the measurement in time")
	}

	return c.usage[place.Name], nil
}

func (c counted) Prepare(_ context.Context, place ceph.Location, limit int64) error {
	return c.change(fmt.Sprint("prepare ", place.Name, limit), func() {
		found := c.places[place.Name]
		found.Exists = true
		found.Complete = true
		if place.FileSystem != "" {
			found.Limit = limit
		}

		c.places[place.Name], c.pools[place.Name] = found, place.Pool
	})
}

func (c counted) Grant(_ context.Context, user string, caps ceph.Caps) error {
	key := fmt.Sprintf("AQ%.16x==", sha256.Sum256([]byte(user)))
	address := fmt.Sprint("192.0.2.7:0/", crc32.ChecksumIEEE([]byte(user)))

	return c.change("grant "+user, func() {
		c.users[user] = ceph.User{Key: key, Caps: caps}
		if strings.HasSuffix(user, "-node") {
			c.connections[user] = ceph.Connection{Address: address, User: user}
		}
	})
}

func (c counted) Connections(_ context.Context, place ceph.Location, _ bool) ([]ceph.Connection, error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.down || c.unlisted {
		return nil, errors.New("the model's monitor does not list its sessions")
	}

	var found []ceph.Connection
	for _, user := range slices.Sorted(maps.Keys(c.connections)) {
		if strings.HasPrefix(user, place.Name+"-") {
			found = append(found, c.connections[user])
		}
	}

	return found, nil
}

func (c counted) Disconnect(_ context.Context, connections []ceph.Connection) error {
	return c.change(fmt.Sprint("disconnect ", connections), func() {
		for _, connection := range connections {
			connection.Blocked = true
			c.connections[connection.User] = connection
		}
	})
}

func (c counted) SetCaps(_ context.Context, user string, caps ceph.Caps) error {
	return c.change(fmt.Sprint("set the caps of ", user, caps), func() {
		if existing, exists := c.users[user]; exists {
			c.users[user] = ceph.User{Key: existing.Key, Caps: caps}
		}
	})
}

func (c counted) Revoke(_ context.Context, user string) error {
	return c.change("revoke "+user, func() { delete(c.users, user) })
}

func (c counted) Purge(_ context.Context, place ceph.Location) error {
	return c.change("purge "+place.Name, func() {
		delete(c.places, place.Name)
		delete(c.pools, place.Name)
		delete(c.usage, place.Name)
		c.purged = append(c.purged, place.Name)
	})
}

// Run has no pods to run.
func (*Model) Run(context.Context, *corev1.Pod, client.Reader) (bool, string) { return true, "" }

// Stop has none to stop.
func (*Model) Stop(*corev1.Pod) {}

// Tick changes nothing.
func (*Model) Tick() bool { return false }

// Check holds that only a share which says so is purged, and only once it has no keys and no connections.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	var shares storage.StorageShareList
	err := objects.List(ctx, &shares)
	m.mu.Lock()
	defer m.mu.Unlock()

	for _, name := range m.purged {
		asked := slices.ContainsFunc(shares.Items, func(s storage.StorageShare) bool { return s.Name == name && s.Spec.State == storage.Purged })
		users := slices.AppendSeq(m.served(), maps.Keys(m.users))
		if !asked || slices.ContainsFunc(users, func(user string) bool { return strings.HasPrefix(user, name) }) {
			return fmt.Errorf("%s has been purged unasked, or while it had keys or connections", name)
		}
	}

	m.purged = nil

	return err
}

// State lists the places, their pools, the users' caps and the open connections.
func (m *Model) State() string {
	m.mu.Lock()
	defer m.mu.Unlock()

	caps := map[string]ceph.Caps{}
	for name, user := range m.users {
		caps[name] = user.Caps
	}

	return fmt.Sprint(m.places, m.pools, caps, m.served())
}
