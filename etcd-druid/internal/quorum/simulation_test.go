package quorum_test

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
)

const maxSlots = 5

// testingT is the part that testing.T and rapid.T have in common.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

// simulation runs the decisions against modelled members. It plays the part of Kubernetes itself, with no API server.
//
// A test edits the fields, and calls run. This file holds the state and the Kubernetes side, and
// simulation_operator_test.go holds the operator's side.
type simulation struct {
	t     testingT
	model *membermodel.Model

	// The spec.
	replicas     int
	backup       *member.BackupConfig
	recoverAfter *time.Duration
	maintenance  quorum.MaintenanceSettings
	existing     *quorum.Existing

	// The pod template. A change affects only the pods that are created afterwards.
	revision int
	version  string
	peerTLS  bool
	quota    int64
	// brokenRevision is a revision whose image cannot be pulled.
	brokenRevision int

	// The operator's records.
	intent quorum.Intent
	task   *quorum.Task
	result *quorum.Result
	// intentIsOldCopy turns off the check that every listed member has a pod.
	intentIsOldCopy bool

	// scheduledAt is the time of the last scheduled defragmentation. None is due until it passes membermodel.Epoch.
	scheduledAt int64
	// sinceDefragmented is how long ago each member was last defragmented.
	sinceDefragmented time.Duration
	// space is what every agent reports about its volume.
	space *member.Space

	statefulSetDeleted bool
	slots              [maxSlots]simulatedSlot
	lastSerial         int

	// steps logs what the operator has done, as "Verb ordinal". It leaves out records, requests, and all orders except
	// those for chores.
	steps []string
}

// simulatedSlot is what Kubernetes knows about one ordinal.
type simulatedSlot struct {
	// volume is empty if there is no claim.
	volume       string
	claimDeleted bool
	claimLost    bool

	// podUID is empty if there is no pod.
	podUID      string
	revision    int
	spec        membermodel.Pod
	order       member.Order
	request     member.BackupRequest
	terminating bool

	// nodeDown makes the pod look started, although nothing runs.
	nodeDown bool
}

func newSimulation(t testingT, replicas int) *simulation {
	return &simulation{
		t:           t,
		model:       membermodel.New(),
		replicas:    replicas,
		revision:    1,
		version:     membermodel.DefaultVersion,
		quota:       1000,
		scheduledAt: membermodel.Epoch,
	}
}

func memberName(ordinal int) string {
	return "etcd-" + strconv.Itoa(ordinal)
}

func plainPeerURL(ordinal int) string {
	return "http://" + memberName(ordinal) + ":2380"
}

// peerURLs returns the URLs that a new pod gets.
func (sim *simulation) peerURLs(ordinal int) []string {
	listener := member.Listener{Port: 2380, TLS: sim.peerTLS}

	return []string{listener.URL(memberName(ordinal))}
}

// address returns the address of the slot's agent and etcd. The model ignores the port.
func (s simulatedSlot) address() string {
	return s.podUID + ":0"
}

func (sim *simulation) uniqueName(prefix string) string {
	sim.lastSerial++

	return prefix + strconv.Itoa(sim.lastSerial)
}

// runKubernetes gives the StatefulSet controller and the kubelet one turn for one slot.
func (sim *simulation) runKubernetes(ordinal int) {
	sim.runKubernetesWith(ordinal, sim.observe().Pods())
}

// runKubernetesWith is runKubernetes for a StatefulSet that wants the given number of pods.
func (sim *simulation) runKubernetesWith(ordinal, pods int) {
	slot := &sim.slots[ordinal]
	if slot.nodeDown {
		return
	}

	hasPod := slot.podUID != ""
	wantsPod := ordinal < pods
	canRun := slot.revision != sim.brokenRevision && !slot.claimLost

	switch {
	case !hasPod && slot.claimDeleted:
		*slot = simulatedSlot{}
	case !hasPod && wantsPod:
		sim.createPod(ordinal)
	case !hasPod:
		// The slot is not in use.
	case slot.terminating || !wantsPod:
		sim.removePod(slot)
	case canRun:
		sim.runPod(slot)
	}
}

func (sim *simulation) createPod(ordinal int) {
	slot := &sim.slots[ordinal]
	slot.podUID = sim.uniqueName("pod-")
	slot.revision = sim.revision

	if slot.volume == "" {
		slot.volume = sim.uniqueName("volume-")
	}

	slot.spec = membermodel.Pod{
		UID:      slot.podUID,
		Host:     slot.podUID,
		Volume:   slot.volume,
		Name:     memberName(ordinal),
		PeerURLs: sim.peerURLs(ordinal),
		Version:  sim.version,
		Quota:    sim.quota,
	}
}

// runPod starts the pod's agent unless it runs, and shows it the pod's annotations.
func (sim *simulation) runPod(slot *simulatedSlot) {
	slot.spec.Backup = sim.backup

	sim.model.Start(slot.spec)
	sim.model.Order(slot.podUID, slot.order)
	sim.model.RequestBackup(slot.podUID, slot.request)
}

func (sim *simulation) removePod(slot *simulatedSlot) {
	sim.model.Terminate(slot.podUID)

	slot.podUID = ""
	slot.order = member.Order{}
	slot.request = member.BackupRequest{}
	slot.terminating = false
}

// observe describes the cluster as the controller would.
func (sim *simulation) observe() quorum.Cluster {
	cluster := quorum.Cluster{
		Replicas:          sim.replicas,
		Intent:            sim.intent,
		HasStatefulSet:    !sim.statefulSetDeleted,
		Task:              sim.task,
		NotReadyThreshold: time.Hour,
		RecoverAfter:      sim.recoverAfter,
		Existing:          sim.existing,
		Quota:             sim.quota,
		Maintenance:       sim.maintenance,
		Release: quorum.Release{
			Image:   sim.version,
			Version: member.ParseVersion(sim.version),
			ID:      fmt.Sprint("upgrade-", sim.revision),
		},
	}

	if sim.backup != nil {
		cluster.Store = &sim.backup.Store
	}

	for ordinal := range sim.slots {
		cluster.Slots = append(cluster.Slots, sim.observeSlot(ordinal))
	}

	return cluster
}

func (sim *simulation) observeSlot(ordinal int) quorum.Slot {
	simulated := sim.slots[ordinal]
	name := memberName(ordinal)

	slot := quorum.Slot{
		Ordinal:  ordinal,
		Name:     name,
		PeerURLs: sim.peerURLs(ordinal),
		Claim: quorum.Claim{
			Name:    "claim-" + name,
			Bound:   simulated.volume != "",
			Deleted: simulated.claimDeleted,
			Lost:    simulated.claimLost,
		},
		Pod:               quorum.Pod{Name: name},
		SinceDefragmented: sim.sinceDefragmented,
	}

	if simulated.podUID == "" {
		return slot
	}

	slot.Pod = quorum.Pod{
		Name:        name,
		Exists:      true,
		Scheduled:   true,
		Terminating: simulated.terminating,
		Started:     simulated.nodeDown,
		UnreadyFor:  time.Minute,
		Outdated:    simulated.revision != sim.revision,
		Image:       simulated.spec.Version,
		Order:       simulated.order,
		Request:     simulated.request,
	}

	report, err := sim.model.Report(context.Background(), simulated.address())
	if err != nil {
		if simulated.revision == sim.brokenRevision {
			slot.Pod.Problem = "the image cannot be pulled"
			slot.Pod.Fatal = true
		}

		return slot
	}

	report.Space = sim.space
	slot.Report = &report
	slot.Pod.Started = true
	slot.Pod.Ready = report.Serving()

	if sim.scheduledAt > membermodel.Epoch && report.Chores.Defragmented.At < sim.scheduledAt {
		slot.DefragmentationDue = sim.scheduledAt
	}

	return slot
}

// The methods below are what users and failures do to the cluster.

// editTemplate makes all pods outdated.
func (sim *simulation) editTemplate() {
	sim.revision++
}

// editToBadImage makes all pods outdated, and keeps their replacements from running.
func (sim *simulation) editToBadImage() {
	sim.editTemplate()
	sim.brokenRevision = sim.revision
}

func (sim *simulation) editVersion(version string) {
	sim.version = version
	sim.editTemplate()
}

func (sim *simulation) enablePeerTLS() {
	sim.peerTLS = true
	sim.editTemplate()
}

// deleteStatefulSet removes all pods without a word to the operator.
func (sim *simulation) deleteStatefulSet() {
	sim.statefulSetDeleted = true

	for ordinal := range sim.replicas {
		sim.runKubernetesWith(ordinal, 0)
	}
}

func (sim *simulation) deletePod(ordinal int) {
	slot := &sim.slots[ordinal]
	if slot.podUID == "" {
		return
	}

	sim.model.Terminate(slot.podUID)
	slot.terminating = true
}

func (sim *simulation) stopNode(ordinal int) {
	sim.slots[ordinal].nodeDown = true
	sim.model.Stop(sim.slots[ordinal].podUID)
}

func (sim *simulation) startNodes() {
	for ordinal := range sim.slots {
		sim.slots[ordinal].nodeDown = false
	}
}

// wipe empties the volumes of the slots.
func (sim *simulation) wipe(ordinals ...int) {
	for _, ordinal := range ordinals {
		sim.model.Wipe(sim.slots[ordinal].volume)
	}
}

// corrupt destroys the log on the slot's volume.
func (sim *simulation) corrupt(ordinal int) {
	sim.model.Corrupt(sim.slots[ordinal].volume)
}

// loseClaim makes the slot's volume disappear.
func (sim *simulation) loseClaim(ordinal int) {
	sim.model.Stop(sim.slots[ordinal].podUID)
	sim.slots[ordinal].claimLost = true
}

// write has clients write that many revisions.
func (sim *simulation) write(revisions int) {
	for range revisions {
		sim.model.Write()
	}
}

// startTask gives the cluster a task, in place of any other.
func (sim *simulation) startTask(task quorum.Task) {
	task.UID = sim.uniqueName("task-")
	if task.Name == "" {
		task.Name = task.UID
	}

	sim.task = &task
	sim.result = nil
}
