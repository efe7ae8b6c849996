package membermodel_test

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// operated runs the decisions on three real agents, with the test in the place of Kubernetes. A change to
// the agenttest.Cluster is an edit of the pods' template.
type operated struct {
	*WithT
	*agentpods.Cluster
	t     *testing.T
	pods  []*agentpods.Pod
	slots []quorum.Pod
	// templates are those that the pods were started with.
	templates []string
	state     quorum.Cluster
	steps     []string
}

func operate(t *testing.T, cluster *agentpods.Cluster, firstOrdinal int, existing *quorum.Existing) *operated {
	const replicas = 3
	o := &operated{
		WithT:     agentpods.Patient(t),
		Cluster:   cluster,
		t:         t,
		slots:     make([]quorum.Pod, replicas),
		templates: make([]string, replicas),
	}

	o.state = quorum.Cluster{Replicas: replicas, Patience: time.Hour, Existing: existing}
	for i := range replicas {
		o.pods = append(o.pods, cluster.Pod(firstOrdinal+i))
		o.start(i)
	}

	o.settle()

	return o
}

func (o *operated) template() string { return fmt.Sprint(o.Etcd, o.Shared, o.Config.Peer.TLS) }

func (o *operated) start(i int) {
	o.pods[i].Order(member.Order{})
	o.pods[i].Start()

	o.slots[i], o.templates[i] = quorum.Pod{
		Name:      o.pods[i].Name(),
		Exists:    true,
		Scheduled: true,
		Started:   true,
		Image:     o.Etcd,
	}, o.template()
}

func (o *operated) observe() quorum.Cluster {
	c := o.state
	c.Release = quorum.Release{
		Image:   o.Etcd,
		Version: member.ParseVersion(filepath.Base(o.Etcd)[len("etcd-"):]),
		ID:      filepath.Base(o.Etcd),
	}

	for i, p := range o.pods {
		slot := quorum.Slot{
			Ordinal:  i,
			Name:     p.Name(),
			PeerURLs: []string{p.PeerURL()},
			Pod:      o.slots[i],
			Claim:    quorum.Claim{Bound: true},
		}
		if report, err := p.Report(); err == nil {
			slot.Report = &report
			slot.Pod.Ready = report.Serving()
			slot.SinceDefragmented = time.Since(time.Unix(report.Chores.Defragmented.At, 0))
		}

		slot.Pod.Outdated = o.templates[i] != o.template()
		c.Slots = append(c.Slots, slot)
	}

	return c
}

// round takes at most one step, and returns what is not done.
func (o *operated) round() (pending []string) {
	c := o.observe()
	for _, decide := range []func(quorum.Cluster) quorum.Decision{quorum.Membership, quorum.Rollout, quorum.Upkeep} {
		decision := decide(c)
		switch {
		case decision.Step != nil:
			return append(pending, fmt.Sprint(decision.Message, ": ", o.take(*decision.Step)))
		case !decision.Done():
			pending = append(pending, decision.Message)
		}
	}

	return pending
}

func (o *operated) take(step quorum.Step) error {
	o.steps = append(o.steps, string(step.Verb))
	switch step.Verb {
	case quorum.Record:
		o.state.Intent = step.Intent
	case quorum.GiveOrders:
		for i, order := range step.Orders {
			o.slots[i].Order = order
			o.pods[i].Order(order)
		}
	case quorum.RestartPod:
		o.pods[step.Ordinal].Stop()
		o.start(step.Ordinal)
	default:
		address := net.JoinHostPort(o.pods[step.Via].Address, strconv.Itoa(int(o.Config.Client.Port)))
		return quorum.NewNetwork().Change(o.t.Context(), quorum.Server{Address: address}, step)
	}

	return nil
}

func (o *operated) until(done func(pending []string) bool) {
	o.t.Helper()
	o.Eventually(o.round, 3*time.Minute, 200*time.Millisecond).Should(Satisfy(done))
}

func (o *operated) settle() {
	o.t.Helper()
	o.until(func(pending []string) bool { return len(pending) == 0 })
}

func (o *operated) count(verb quorum.Verb) int {
	return len(slices.DeleteFunc(slices.Clone(o.steps), func(step string) bool { return step != string(verb) }))
}

// writeThroughout returns the check that every write which was acknowledged until then is in every member.
func (o *operated) writeThroughout(through []*agentpods.Pod) (expectNoneLost func()) {
	var clients []agentpods.Client
	for _, p := range through {
		clients = append(clients, p.Client(nil))
	}

	ctx, stop := context.WithCancel(o.t.Context())
	var acknowledged []string
	var writer sync.WaitGroup
	writer.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			attempt, cancel := context.WithTimeout(ctx, time.Second)
			key := fmt.Sprint("written/", n)
			if _, err := clients[n%len(clients)].Put(attempt, &etcdserverpb.PutRequest{Key: []byte(key)}); err == nil {
				acknowledged = append(acknowledged, key)
			}

			cancel()
			time.Sleep(50 * time.Millisecond)
		}
	})

	return func() {
		stop()
		writer.Wait()
		o.Expect(acknowledged).NotTo(BeEmpty())

		for _, p := range o.pods {
			found := map[string]bool{}
			client := p.Client(nil)
			p.Retry(func(ctx context.Context) error {
				response, err := client.Range(ctx, &etcdserverpb.RangeRequest{
					Key:      []byte("written/"),
					RangeEnd: []byte("written0"),
				})

				for _, kv := range response.GetKvs() {
					found[string(kv.GetKey())] = true
				}

				return err
			})

			o.Expect(slices.DeleteFunc(slices.Clone(acknowledged), func(key string) bool { return found[key] })).To(BeEmpty())
		}
	}
}
