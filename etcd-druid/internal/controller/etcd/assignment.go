package etcd

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Assignment is the one EtcdOpsTask that an Etcd works on at a time.
//
// The task's controller creates and removes it. This controller carries it out and adds the Result, so only one
// controller ever gives orders to the members.
type Assignment struct {
	quorum.Task
	// Etcd is the UID of the Etcd. An Etcd that was created again from a backup of the Kubernetes objects has
	// another UID, and ignores the assignment.
	Etcd   types.UID      `json:"etcd"`
	Result *quorum.Result `json:"result,omitempty"`
}

func (a Assignment) isEmpty() bool {
	return a.Snapshot == nil && a.Restore == nil && a.Recover == nil && !a.Defragment
}

// readAssignment returns nil if the Etcd has none.
func readAssignment(etcd *v1alpha1.Etcd, raw map[string]string) (*Assignment, error) {
	checked := assignmentRecord
	checked.check = func(assignment Assignment) error {
		if assignment.Etcd == etcd.UID && assignment.isEmpty() {
			return errors.New("it asks for nothing")
		}

		return nil
	}

	assignment, err := checked.read(etcd, raw)
	if err != nil {
		return nil, err
	}

	if assignment == nil || assignment.Etcd != etcd.UID {
		return nil, nil
	}

	return assignment, nil
}

// AssignmentIn returns the assignment in an Etcd's ConfigMap of records, or nil if there is none.
// A damaged one counts as none: the Etcd's status reports it, and the next assignment replaces it.
func AssignmentIn(records *corev1.ConfigMap, etcd *v1alpha1.Etcd) *Assignment {
	assignment, _ := readAssignment(etcd, records.Data)

	return assignment
}

// AssignedTask names the task that is assigned in a ConfigMap of records. For any other object, the key is empty.
func AssignedTask(object client.Object) client.ObjectKey {
	records, isConfigMap := object.(*corev1.ConfigMap)
	if !isConfigMap {
		return client.ObjectKey{}
	}

	// A watch does not know the Etcd, so this accepts the record of any.
	ofAnyEtcd := component.Record[envelope[Assignment]]{Key: assignmentRecord.key}

	assignment, err := ofAnyEtcd.Read(records, records.Data)
	if err != nil || assignment == nil {
		return client.ObjectKey{}
	}

	return client.ObjectKey{Namespace: records.Namespace, Name: assignment.Value.Name}
}

// Assign returns a copy of an Etcd's ConfigMap of records in which the task is assigned.
func Assign(records *corev1.ConfigMap, etcd *v1alpha1.Etcd, task quorum.Task) *corev1.ConfigMap {
	changed := records.DeepCopy()
	if changed.Data == nil {
		changed.Data = map[string]string{}
	}

	changed.Data[assignmentRecord.key] = assignmentRecord.text(etcd, Assignment{Task: task, Etcd: etcd.UID})

	return changed
}

// Unassign returns a copy of an Etcd's ConfigMap of records in which no task is assigned.
func Unassign(records *corev1.ConfigMap) *corev1.ConfigMap {
	changed := records.DeepCopy()
	delete(changed.Data, assignmentRecord.key)

	return changed
}

// TaskProgress returns what an Etcd's status says about the work on its assigned task. The outcome is always Waiting
// or Blocked. Only Assignment.Result says that a task has ended.
func TaskProgress(etcd *v1alpha1.Etcd, task quorum.Task) outcome.Outcome {
	if isSuspended(etcd) {
		return outcome.Blocked("Suspended",
			"Etcd %s is suspended. Remove its annotation %s", etcd.Name, v1alpha1.SuspendAnnotation)
	}

	pending := etcd.Status.PendingSteps

	index := slices.IndexFunc(pending, func(step metav1.Condition) bool {
		return step.Type == stepAccepted || step.Type == stepFor(task)
	})
	if index < 0 {
		return outcome.Waiting("InProgress", "waiting for Etcd %s to start the task", etcd.Name)
	}

	// False can also mean a wait that is overdue. So it stalls the task, and never ends it.
	step := pending[index]
	if step.Status == metav1.ConditionFalse {
		return outcome.Blocked(step.Reason, "%s", step.Message)
	}

	podStart := meta.FindStatusCondition(pending, stepPodStart)
	if podStart != nil && podStart.Status == metav1.ConditionFalse {
		return outcome.Blocked(podStart.Reason, "%s", podStart.Message)
	}

	// The patience is long because the Etcd itself reports when its work is overdue.
	return outcome.Waiting(step.Reason, "%s", step.Message).Within(quorum.ManualActionPatience)
}

// stepFor names the step that carries out a task.
func stepFor(task quorum.Task) string {
	switch {
	case task.Snapshot != nil:
		return stepBackups
	case task.Defragment:
		return stepUpkeep
	default:
		return stepMembership
	}
}
