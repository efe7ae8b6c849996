package membermodel_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// operatedCluster runs the operator's decisions on three real agents. The test plays the part of Kubernetes, and a
// change to the embedded Cluster stands for an edit of the pod template.
type operatedCluster struct {
	*WithT
	*agentpods.Cluster

	t    *testing.T
	pods []*agentpods.Pod
	// podStates are what Kubernetes would say about the pods.
	podStates []quorum.Pod
	// startedWith holds, for each pod, the template that it was started with.
	startedWith []string

	existing *quorum.Existing
	intent   quorum.Intent
	// steps counts the steps that have been tried, by verb.
	steps map[quorum.Verb]int
}

// foundCluster starts three pods, and returns once they are a settled new cluster.
func foundCluster(t *testing.T, cluster *agentpods.Cluster) *operatedCluster {
	return startOperating(t, cluster, 0, nil)
}

// joinCluster starts three pods, and returns once they have joined the existing cluster.
func joinCluster(t *testing.T, cluster *agentpods.Cluster, existing *quorum.Existing) *operatedCluster {
	// The existing members have the first ordinals.
	return startOperating(t, cluster, len(existing.Members), existing)
}

// describeExisting returns what a spec would say about a cluster of these pods.
func describeExisting(cluster *agentpods.Cluster, hosts []*agentpods.Pod) *quorum.Existing {
	existing := &quorum.Existing{}

	for _, host := range hosts {
		peer := member.Peer{Name: host.Name(), PeerURLs: []string{host.PeerURL()}}

		existing.Endpoints = append(existing.Endpoints, cluster.Config.Client.URL(host.Address))
		existing.Members = append(existing.Members, peer)
	}

	return existing
}

func startOperating(
	t *testing.T, cluster *agentpods.Cluster, firstPod int, existing *quorum.Existing,
) *operatedCluster {
	const replicas = 3

	operated := &operatedCluster{
		WithT:       agentpods.Patient(t),
		Cluster:     cluster,
		t:           t,
		podStates:   make([]quorum.Pod, replicas),
		startedWith: make([]string, replicas),
		existing:    existing,
		steps:       map[quorum.Verb]int{},
	}

	for ordinal := range replicas {
		operated.pods = append(operated.pods, cluster.Pod(firstPod+ordinal))
		operated.start(ordinal)
	}

	operated.settle()

	return operated
}

// template changes whenever an edit would make the pods outdated.
func (o *operatedCluster) template() string {
	return fmt.Sprint(o.Etcd, o.Shared, o.Config.Peer.TLS)
}

// start starts a new pod, which has no order, on the slot's volume.
func (o *operatedCluster) start(ordinal int) {
	pod := o.pods[ordinal]
	pod.Order(member.Order{})
	pod.Start()

	o.startedWith[ordinal] = o.template()
	o.podStates[ordinal] = quorum.Pod{Name: pod.Name(), Exists: true, Scheduled: true, Started: true, Image: o.Etcd}
}

func (o *operatedCluster) restart(ordinal int) {
	o.pods[ordinal].Stop()
	o.start(ordinal)
}

func (o *operatedCluster) observe() quorum.Cluster {
	// The path of the etcd program stands for the image. It ends in etcd-VERSION.
	program := filepath.Base(o.Etcd)
	version := member.ParseVersion(strings.TrimPrefix(program, "etcd-"))

	cluster := quorum.Cluster{
		Replicas:          len(o.pods),
		Intent:            o.intent,
		NotReadyThreshold: time.Hour,
		Existing:          o.existing,
		Release:           quorum.Release{Image: o.Etcd, Version: version, ID: program},
	}

	for ordinal := range o.pods {
		cluster.Slots = append(cluster.Slots, o.observeSlot(ordinal))
	}

	return cluster
}

func (o *operatedCluster) observeSlot(ordinal int) quorum.Slot {
	pod := o.pods[ordinal]

	slot := quorum.Slot{
		Ordinal:  ordinal,
		Name:     pod.Name(),
		PeerURLs: []string{pod.PeerURL()},
		Claim:    quorum.Claim{Bound: true},
		Pod:      o.podStates[ordinal],
	}

	slot.Pod.Outdated = o.startedWith[ordinal] != o.template()

	report, err := pod.Report()
	if err != nil {
		return slot
	}

	slot.Report = &report
	slot.Pod.Ready = report.Serving()
	slot.SinceDefragmented = time.Since(time.Unix(report.Chores.Defragmented.At, 0))

	return slot
}

// round takes at most one step. It returns the messages of the decisions that are not done.
func (o *operatedCluster) round() []string {
	cluster := o.observe()

	var pending []string

	for _, decide := range []func(quorum.Cluster) quorum.Decision{quorum.Membership, quorum.Rollout, quorum.Upkeep} {
		decision := decide(cluster)

		if decision.Step != nil {
			err := o.takeStep(*decision.Step)

			return append(pending, fmt.Sprintf("%s: %v", decision.Message, err))
		}

		if !decision.Done() {
			pending = append(pending, decision.Message)
		}
	}

	return pending
}

func (o *operatedCluster) takeStep(step quorum.Step) error {
	o.steps[step.Verb]++

	switch step.Verb {
	case quorum.Record:
		o.intent = step.Intent

	case quorum.GiveOrders:
		for ordinal, order := range step.Orders {
			o.podStates[ordinal].Order = order
			o.pods[ordinal].Order(order)
		}

	case quorum.RestartPod:
		o.restart(step.Ordinal)

	default:
		server := quorum.Server{Address: hostPort(o.pods[step.Via].Address, o.Config.Client.Port)}

		return quorum.NewNetwork().Change(o.t.Context(), server, step)
	}

	return nil
}

// runUntil plays rounds until done returns true for the result of a round.
func (o *operatedCluster) runUntil(done func(pending []string) bool) {
	o.t.Helper()

	o.Eventually(o.round).WithTimeout(3 * time.Minute).WithPolling(200 * time.Millisecond).Should(Satisfy(done))
}

// settle plays rounds until every decision is done.
func (o *operatedCluster) settle() {
	o.t.Helper()

	o.runUntil(func(pending []string) bool { return len(pending) == 0 })
}

// settleAfterAlarm plays rounds until an alarm has been cleared, and every decision is done.
func (o *operatedCluster) settleAfterAlarm() {
	o.t.Helper()

	o.runUntil(func(pending []string) bool { return len(pending) == 0 && o.steps[quorum.Disarm] > 0 })
}

// awaitServing waits until the pod's member serves, and returns its report.
func awaitServing(pod *agentpods.Pod) member.Report {
	return pod.Await(HaveField("Serving()", true))
}

// keepWriting writes keys in the background, through each of the pods in turn. The function that it returns stops the
// writes, and checks that every acknowledged one is in every member.
func (o *operatedCluster) keepWriting(through []*agentpods.Pod) (expectNoneLost func()) {
	var clients []agentpods.Client
	for _, pod := range through {
		clients = append(clients, pod.Client(nil))
	}

	ctx, stop := context.WithCancel(o.t.Context())

	var (
		acknowledged []string
		writer       sync.WaitGroup
	)

	writer.Go(func() { acknowledged = writeUntilCancelled(ctx, clients) })

	return func() {
		stop()
		writer.Wait()

		o.Expect(acknowledged).NotTo(BeEmpty())

		for _, pod := range o.pods {
			stored := readWrittenKeys(pod)
			lost := slices.DeleteFunc(slices.Clone(acknowledged), func(key string) bool { return stored[key] })

			o.Expect(lost).To(BeEmpty())
		}
	}
}

// The keys that keepWriting writes begin with writtenPrefix. writtenEnd is the first key after all of them.
const (
	writtenPrefix = "written/"
	writtenEnd    = "written0"
)

// writeUntilCancelled returns the keys whose writes were acknowledged.
func writeUntilCancelled(ctx context.Context, clients []agentpods.Client) []string {
	var acknowledged []string

	for n := 0; ctx.Err() == nil; n++ {
		key := writtenPrefix + strconv.Itoa(n)
		client := clients[n%len(clients)]

		attemptCtx, cancel := context.WithTimeout(ctx, time.Second)
		_, err := client.Put(attemptCtx, &etcdserverpb.PutRequest{Key: []byte(key)})

		cancel()

		if err == nil {
			acknowledged = append(acknowledged, key)
		}

		time.Sleep(50 * time.Millisecond)
	}

	return acknowledged
}

func readWrittenKeys(pod *agentpods.Pod) map[string]bool {
	client := pod.Client(nil)
	request := &etcdserverpb.RangeRequest{Key: []byte(writtenPrefix), RangeEnd: []byte(writtenEnd)}
	keys := map[string]bool{}

	pod.Retry(func(ctx context.Context) error {
		response, err := client.Range(ctx, request)
		if err != nil {
			return err
		}

		for _, kv := range response.GetKvs() {
			keys[string(kv.GetKey())] = true
		}

		return nil
	})

	return keys
}
