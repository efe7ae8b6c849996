package opstask

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// recordAnnotation holds a record. Unlike the status it survives a restore of the resource, which must
// not run a task again. Every later release must read it.
const recordAnnotation = "etcd.quartet.dev/progress"

// record is a task's history. The zero value is that of a task that has yet to be admitted.
type record struct {
	// For names the task, so that a copy of the manifest under another name starts afresh.
	For string `json:"for"`
	// Task and Etcd are the very objects that were admitted.
	Task      types.UID      `json:"task,omitempty"`
	Etcd      types.UID      `json:"etcd,omitempty"`
	StartedAt *metav1.Time   `json:"startedAt,omitempty"`
	EndedAt   *metav1.Time   `json:"endedAt,omitempty"`
	Result    *quorum.Result `json:"result,omitempty"`
}

// State is all that a pass knows about one task.
type State struct {
	Task   *v1alpha1.EtcdOpsTask
	Record record
	// Etcd is nil if there is none of that name, and Assignment if that has no task.
	Etcd *v1alpha1.Etcd
	// Records is nil until the Etcd's controller has written them.
	Records    *corev1.ConfigMap
	Assignment *etcd.Assignment
	// Rival is another task that has the Etcd, and still exists. Only a fresh look finds it.
	Rival string
	Now   time.Time
	RunID string
}

func observe(ctx context.Context, view *component.View, task *v1alpha1.EtcdOpsTask) (State, error) {
	s := State{
		Task:   task,
		Record: readRecord(task),
		Now:    time.Now(),
		RunID:  string(controller.ReconcileIDFromContext(ctx)),
	}

	return s.withEtcd(ctx, view, func(key client.ObjectKey, into client.Object) error { return view.Reference(ctx, key, into) })
}

// readRecord takes a damaged record for a failure, since the task may have run.
func readRecord(task *v1alpha1.EtcdOpsTask) (found record) {
	own := record{For: client.ObjectKeyFromObject(task).String()}
	text := task.Annotations[recordAnnotation]
	if text == "" {
		return own.withStatus(task)
	}

	if json.Unmarshal([]byte(text), &found) != nil || (found.Result == nil) != (found.EndedAt == nil) {
		own.EndedAt = &task.CreationTimestamp
		own.Result = &quorum.Result{
			Verdict: quorum.Failed,
			Message: "the annotation " + recordAnnotation + " has been damaged. See the Etcd for what was done, and apply a new task if need be",
		}
	} else if found.For == own.For {
		return found
	}

	return own.withStatus(task)
}

// withStatus keeps a task that has ended from running again once `kubectl replace` has dropped its annotation.
func (r record) withStatus(task *v1alpha1.EtcdOpsTask) record {
	status := task.Status

	verdict := quorum.Verdict(task.Status.State)
	if !slices.Contains([]quorum.Verdict{quorum.Succeeded, quorum.Failed, quorum.Rejected}, verdict) {
		return r
	}

	r.StartedAt = status.StartedAt
	r.EndedAt = cmp.Or(status.LastTransitionTime, &task.CreationTimestamp)
	r.Result = &quorum.Result{Verdict: verdict, Revision: status.Revision}
	if status.LastOperation != nil {
		r.Result.Message = status.LastOperation.Description
	}

	return r
}

func (s State) withEtcd(
	ctx context.Context, records client.Reader, get func(client.ObjectKey, client.Object) error,
) (State, error) {
	s.Etcd = &v1alpha1.Etcd{}
	s.Records = nil
	s.Assignment = nil

	err := get(client.ObjectKey{Namespace: s.Task.Namespace, Name: s.Task.Spec.EtcdName}, s.Etcd)
	if apierrors.IsNotFound(err) {
		s.Etcd = nil
		return s, nil
	}

	if err != nil {
		return s, fmt.Errorf("reading Etcd %s: %w", s.Task.Spec.EtcdName, err)
	}

	stored := &corev1.ConfigMap{}
	if err := records.Get(ctx, client.ObjectKey{
		Namespace: s.Etcd.Namespace,
		Name:      etcd.RecordsName(s.Etcd),
	}, stored); err != nil {
		return s, client.IgnoreNotFound(err)
	}

	s.Records = stored
	s.Assignment = etcd.AssignmentIn(stored, s.Etcd)

	return s, nil
}

// afresh reads from the API server what a write is about to rest on.
func (s State) afresh(ctx context.Context, live client.Reader) (State, error) {
	s, err := s.withEtcd(ctx, live, func(key client.ObjectKey, into client.Object) error { return live.Get(ctx, key, into) })
	if err != nil || s.Assignment == nil || s.assigned() || s.Assignment.Name == "" {
		return s, err
	}

	rival := &v1alpha1.EtcdOpsTask{}
	err = live.Get(ctx, client.ObjectKey{Namespace: s.Task.Namespace, Name: s.Assignment.Name}, rival)
	if err == nil && string(rival.UID) == s.Assignment.UID {
		s.Rival = rival.Name
	}

	return s, client.IgnoreNotFound(err)
}

func (s State) assigned() bool {
	return s.Assignment != nil && s.Assignment.UID == string(s.Task.UID)
}
