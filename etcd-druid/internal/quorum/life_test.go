package quorum_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
)

const mostSlots = 5

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// life runs the decisions against the model, with just enough of Kubernetes and no API server.
type life struct {
	t     failer
	model *membermodel.Model

	replicas int
	revision int
	// broken is a revision whose image cannot be pulled.
	broken       int
	intent       quorum.Intent
	backup       *member.BackupConfig
	task         *quorum.Task
	result       *quorum.Result
	recoverAfter *time.Duration
	// version, peerTLS and quota are for pods that start from now on.
	version  string
	peerTLS  bool
	quota    int64
	care     quorum.Care
	existing *quorum.Existing
	// scheduled is the time of a defragmentation that is due, and rested how long ago every other was.
	scheduled int64
	rested    time.Duration
	// space is what every agent reports of its volume.
	space *member.Space
	// setIsGone is true once the StatefulSet has been deleted.
	setIsGone bool
	// recordIsOld excuses members that have no pod for a while.
	recordIsOld bool
	slots       [mostSlots]lifeSlot
	serial      int
	// steps are those taken, other than records, as "Verb ordinal".
	steps []string
}

type lifeSlot struct {
	// uid is empty without a pod, and volume without a claim.
	uid, volume string
	revision    int
	spec        membermodel.Pod
	order       member.Order
	request     member.BackupRequest
	// nodeDown leaves the pod looking started, with nothing behind it.
	nodeDown, terminating   bool
	claimDeleted, claimLost bool
}

func newLife(t failer, replicas int) *life {
	return &life{
		t:         t,
		model:     membermodel.New(),
		replicas:  replicas,
		revision:  1,
		version:   membermodel.DefaultVersion,
		quota:     1000,
		scheduled: membermodel.Epoch,
	}
}

func nameOf(ordinal int) string   { return "etcd-" + strconv.Itoa(ordinal) }
func urlsOf(ordinal int) []string { return []string{"http://" + nameOf(ordinal) + ":2380"} }

func (l *life) urlsOf(ordinal int) []string {
	return []string{member.Listener{Port: 2380, TLS: l.peerTLS}.URL(nameOf(ordinal))}
}

func (l *life) unique(prefix string) string {
	l.serial++
	return prefix + strconv.Itoa(l.serial)
}

// kubernetes plays the StatefulSet controller and the kubelet for one slot.
func (l *life) kubernetes(ordinal int) {
	l.runSlot(ordinal, ordinal < l.observe().Pods())
}

func (l *life) runSlot(ordinal int, wanted bool) {
	s := &l.slots[ordinal]
	switch {
	case s.nodeDown:
	case s.uid != "" && (s.terminating || !wanted):
		l.model.Terminate(s.uid)
		s.uid = ""
		s.order = member.Order{}
		s.request = member.BackupRequest{}
		s.terminating = false
	case s.uid == "" && s.claimDeleted:
		*s = lifeSlot{}
	case s.uid == "" && wanted:
		s.uid = l.unique("pod-")
		s.revision = l.revision
		if s.volume == "" {
			s.volume = l.unique("volume-")
		}

		s.spec = membermodel.Pod{
			UID:      s.uid,
			Host:     s.uid,
			Volume:   s.volume,
			Name:     nameOf(ordinal),
			PeerURLs: l.urlsOf(ordinal),
			Version:  l.version,
			Quota:    l.quota,
		}
	case s.uid != "" && s.revision != l.broken && !s.claimLost:
		s.spec.Backup = l.backup
		l.model.Start(s.spec)
		l.model.Order(s.uid, s.order)
		l.model.Ask(s.uid, s.request)
	}
}

func (l *life) deletePod(ordinal int) {
	if s := &l.slots[ordinal]; s.uid != "" {
		l.model.Terminate(s.uid)
		s.terminating = true
	}
}

func (l *life) stopNode(ordinal int) {
	l.slots[ordinal].nodeDown = true
	l.model.Stop(l.slots[ordinal].uid)
}

func (l *life) observe() quorum.Cluster {
	c := quorum.Cluster{
		Replicas:     l.replicas,
		Intent:       l.intent,
		Patience:     time.Hour,
		Task:         l.task,
		RecoverAfter: l.recoverAfter,
	}

	c.Existing = l.existing
	c.Quota = l.quota
	c.Care = l.care
	c.PodsReturn = !l.setIsGone
	c.Release = quorum.Release{
		Image:   l.version,
		Version: member.ParseVersion(l.version),
		ID:      fmt.Sprint("upgrade-", l.revision),
	}

	if l.backup != nil {
		c.Store = &l.backup.Store
	}

	for ordinal, s := range l.slots {
		slot := quorum.Slot{
			Ordinal:           ordinal,
			Name:              nameOf(ordinal),
			PeerURLs:          l.urlsOf(ordinal),
			SinceDefragmented: l.rested,
		}

		slot.Claim = quorum.Claim{
			Name:    "claim-" + slot.Name,
			Bound:   s.volume != "",
			Deleted: s.claimDeleted,
			Lost:    s.claimLost,
		}

		if s.uid != "" {
			slot.Pod = quorum.Pod{
				Exists:      true,
				Scheduled:   true,
				Terminating: s.terminating,
				Started:     s.nodeDown,
				Outdated:    s.revision != l.revision,
				Image:       s.spec.Version,
				Order:       s.order,
				Request:     s.request,
				UnreadyFor:  time.Minute,
			}
			if report, err := l.model.Report(context.Background(), s.uid+":0"); err == nil {
				report.Space = l.space
				slot.Report = &report
				slot.Pod.Started = true
				slot.Pod.Ready = report.Serving()
				if l.scheduled > membermodel.Epoch && report.Chores.Defragmented.At < l.scheduled {
					slot.Scheduled = l.scheduled
				}
			} else if s.revision == l.broken {
				slot.Pod.Trouble = "the image cannot be pulled"
				slot.Pod.Fatal = true
			}
		}

		slot.Pod.Name = slot.Name
		c.Slots = append(c.Slots, slot)
	}

	return c
}

// operate takes the step that a decision asks for, and checks that it did no harm.
func (l *life) operate(decide func(quorum.Cluster) quorum.Decision) {
	l.t.Helper()

	step := decide(l.observe()).Step
	if step == nil {
		return
	}

	voters, up := l.model.Voters()

	err := l.take(*step)
	if errors.Is(err, quorum.ErrNotYet) {
		return
	}

	if err != nil {
		l.t.Fatalf("%s %d: %v", step.Verb, step.Ordinal, err)
	}

	if step.Verb != quorum.Record && step.Verb != quorum.GiveOrders && step.Verb != quorum.Ask {
		l.steps = append(l.steps, fmt.Sprint(step.Verb, " ", step.Ordinal))
	}

	votersAfter, upAfter := l.model.Voters()

	// One or two voters cannot be restarted without a pause.
	unavoidable := step.Verb == quorum.RestartPod && voters < 3 && up == voters
	if up >= quorum.Quorum(voters) && upAfter < quorum.Quorum(votersAfter) && !unavoidable {
		l.t.Fatalf("%s %d cost the quorum: %d of %d voters are up", step.Verb, step.Ordinal, upAfter, votersAfter)
	}

	if step.Verb == quorum.RestartPod && upAfter < up && up < voters && up >= quorum.Quorum(voters) {
		l.t.Fatalf("healthy member %d was restarted while another was down", step.Ordinal)
	}
}

func (l *life) take(step quorum.Step) error {
	switch step.Verb {
	case quorum.Record:
		l.intent = step.Intent
		if step.Result != nil {
			l.task = nil
			l.result = step.Result
		}
	case quorum.Ask:
		for ordinal, request := range step.Requests {
			l.slots[ordinal].request = request
		}
	case quorum.GiveOrders:
		for ordinal, order := range step.Orders {
			l.slots[ordinal].order = order
			if order.Round != "" {
				l.steps = append(l.steps, fmt.Sprint(order.Verb, " ", ordinal))
			}
		}
	case quorum.RestartPod:
		l.deletePod(step.Ordinal)
	case quorum.DeleteClaim:
		l.slots[step.Ordinal].claimDeleted = true
	default:
		return l.model.Change(context.Background(), quorum.Server{Address: l.slots[step.Via].uid + ":0"}, step)
	}

	return nil
}

// check holds at every moment.
func (l *life) check() {
	l.t.Helper()

	if err := l.model.Harm(); err != nil {
		l.t.Fatalf("%v", err)
	}

	if l.recordIsOld || l.intent.Recovery != nil {
		return
	}

	pods := l.observe().Pods()
	for _, peer := range l.model.Members() {
		for ordinal := pods; ordinal < mostSlots && l.replicas > 0; ordinal++ {
			if member.WithoutTLS(peer.PeerURLs)[0] == urlsOf(ordinal)[0] {
				l.t.Fatalf("member %d is listed, and only %d pods are to run", ordinal, pods)
			}
		}
	}
}

func (l *life) round() {
	l.t.Helper()

	pods := l.observe().Pods()
	for ordinal := range l.slots {
		l.runSlot(ordinal, ordinal < pods)
	}

	l.model.Tick()
	l.operate(quorum.Membership)
	l.operate(quorum.Backups)
	l.operate(quorum.Rollout)
	l.operate(quorum.Upkeep)
	l.check()
}

// run plays long enough for anything to finish, and returns the steps that were taken.
func (l *life) run() []string {
	l.t.Helper()
	l.steps = nil

	// The model's longest wait, for etcd to trust its connections, is well within this.
	const quietRounds = 10
	for round, quiet := 0, 0; round < 200 && quiet < quietRounds; round++ {
		before := fmt.Sprint(l.slots, l.intent, l.steps)
		l.round()

		if before == fmt.Sprint(l.slots, l.intent, l.steps) {
			quiet++
		} else {
			quiet = 0
		}
	}

	return l.steps
}

// expectSettled fails unless exactly the spec's members vote, up to date, and nothing is left to do.
func (l *life) expectSettled() {
	l.t.Helper()

	c := l.observe()
	for _, decision := range []quorum.Decision{quorum.Membership(c), quorum.Backups(c), quorum.Rollout(c), quorum.Upkeep(c)} {
		if !decision.Done() {
			l.t.Fatalf("not settled: %s: %s\n%s", decision.Reason, decision.Message, l.model.State())
		}
	}

	voters, up := l.model.Voters()
	if up != l.replicas || l.replicas > 0 && (voters != up || len(l.model.Members()) != up) {
		l.t.Fatalf("expected %d members:\n%s", l.replicas, l.model.State())
	}
}
