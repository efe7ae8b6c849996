package opstask

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	runtimecontroller "sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is all that a pass knows about one task.
type State struct {
	Task    *v1alpha1.EtcdOpsTask
	History history
	Now     time.Time
	RunID   string

	// Etcd is nil if the namespace has none of that name.
	Etcd *v1alpha1.Etcd
	// EtcdRecords is nil until the Etcd's controller has written its records.
	EtcdRecords *corev1.ConfigMap
	// Assignment is nil if the Etcd has no task. It may be another task's.
	Assignment *etcd.Assignment
	// OtherTask names another task that has the assignment and still exists. Only refresh sets it.
	OtherTask string
}

// isAssigned reports whether the Etcd's assignment is this very task's.
func (s State) isAssigned() bool {
	return s.Assignment != nil && s.Assignment.UID == string(s.Task.UID)
}

func (s State) isAssignedToAnother() bool {
	return s.Assignment != nil && !s.isAssigned()
}

func (s State) keyOf(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.Task.Namespace, Name: name}
}

func observe(ctx context.Context, view *component.View, task *v1alpha1.EtcdOpsTask) (State, error) {
	state := State{
		Task:    task,
		History: readHistory(task),
		Now:     time.Now(),
		RunID:   string(runtimecontroller.ReconcileIDFromContext(ctx)),
	}

	target := &v1alpha1.Etcd{}

	err := view.Reference(ctx, state.keyOf(task.Spec.EtcdName), target)
	if apierrors.IsNotFound(err) {
		return state, nil
	}

	if err != nil {
		return State{}, fmt.Errorf("reading Etcd %s: %w", task.Spec.EtcdName, err)
	}

	return withEtcd(ctx, view, state, target)
}

// refresh reads the Etcd, its records and any other assigned task from the API server. Call it before a write.
func refresh(ctx context.Context, pass *component.Pass, observed State) (State, error) {
	state := State{Task: observed.Task, History: observed.History, Now: observed.Now, RunID: observed.RunID}
	etcdName := state.Task.Spec.EtcdName

	target := &v1alpha1.Etcd{}

	err := pass.Live.Get(ctx, state.keyOf(etcdName), target)
	if apierrors.IsNotFound(err) {
		return state, nil
	}

	if err != nil {
		return State{}, fmt.Errorf("reading Etcd %s: %w", etcdName, err)
	}

	state, err = withEtcd(ctx, pass.Live, state, target)
	if err != nil {
		return State{}, err
	}

	state.OtherTask, err = findOtherTask(ctx, pass.Live, state)
	if err != nil {
		return State{}, err
	}

	return state, nil
}

// withEtcd returns the state with the Etcd, its records and its assignment.
func withEtcd(ctx context.Context, reader client.Reader, state State, target *v1alpha1.Etcd) (State, error) {
	state.Etcd = target

	records := &corev1.ConfigMap{}

	err := reader.Get(ctx, state.keyOf(etcd.RecordsName(target)), records)
	if apierrors.IsNotFound(err) {
		return state, nil
	}

	if err != nil {
		return State{}, fmt.Errorf("reading the records of Etcd %s: %w", target.Name, err)
	}

	state.EtcdRecords = records
	state.Assignment = etcd.AssignmentIn(records, target)

	return state, nil
}

// findOtherTask names the other task that has the Etcd. It returns "" if there is none, or if that task is gone.
// This task may then replace the assignment.
func findOtherTask(ctx context.Context, live client.Reader, state State) (string, error) {
	if !state.isAssignedToAnother() || state.Assignment.Name == "" {
		return "", nil
	}

	other := &v1alpha1.EtcdOpsTask{}

	err := live.Get(ctx, state.keyOf(state.Assignment.Name), other)
	if apierrors.IsNotFound(err) {
		return "", nil
	}

	if err != nil {
		return "", fmt.Errorf("reading task %s: %w", state.Assignment.Name, err)
	}

	if string(other.UID) != state.Assignment.UID {
		return "", nil
	}

	return other.Name, nil
}
