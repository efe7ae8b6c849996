package etcd

import (
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Assignment is the one task that an Etcd has at a time. The task's controller makes and removes it,
// and this one carries it out and adds the Result, so that members only ever have one master.
type Assignment struct {
	quorum.Task
	// Etcd voids the assignment in a copy that was restored from a backup of the resource.
	Etcd   types.UID      `json:"etcd"`
	Result *quorum.Result `json:"result,omitempty"`
}

// readAssignment returns nil if the Etcd has none.
func readAssignment(etcd *v1alpha1.Etcd, text string) (*Assignment, error) {
	assignment, err := decodeRecord[Assignment](etcd, text)
	if assignment == nil || assignment.Etcd != etcd.UID {
		return nil, err
	}
	if assignment.Snapshot == nil && assignment.Restore == nil && assignment.Recover == nil && !assignment.Defragment {
		return nil, errors.New("it asks for nothing")
	}

	return assignment, nil
}

// AssignmentIn returns nil if the Etcd's records hold none. The Etcd reports a damaged one, and a new one mends it.
func AssignmentIn(records *corev1.ConfigMap, etcd *v1alpha1.Etcd) *Assignment {
	assignment, _ := readAssignment(etcd, records.Data[taskRecord])

	return assignment
}

// AssignedTask names the task in a ConfigMap of records, and none for any other object.
func AssignedTask(object client.Object) client.ObjectKey {
	var assigned record[Assignment]
	records, ok := object.(*corev1.ConfigMap)
	if !ok || json.Unmarshal([]byte(records.Data[taskRecord]), &assigned) != nil {
		return client.ObjectKey{}
	}

	return client.ObjectKey{Namespace: object.GetNamespace(), Name: assigned.Value.Name}
}

// Assign returns a copy of the Etcd's records with that task, or with none for nil.
func Assign(records *corev1.ConfigMap, etcd *v1alpha1.Etcd, task *quorum.Task) *corev1.ConfigMap {
	records = records.DeepCopy()
	if task == nil {
		delete(records.Data, taskRecord)
		return records
	}

	if records.Data == nil {
		records.Data = map[string]string{}
	}

	records.Data[taskRecord] = encodeRecord(etcd, Assignment{Task: *task, Etcd: etcd.UID})

	return records
}

// Progress is what an Etcd's status says of the work on a task.
func Progress(etcd *v1alpha1.Etcd, task quorum.Task) outcome.Outcome {
	if metav1.HasAnnotation(etcd.ObjectMeta, v1alpha1.SuspendAnnotation) {
		return outcome.Blocked("Suspended",
			"Etcd %s is suspended. Remove its annotation %s", etcd.Name, v1alpha1.SuspendAnnotation)
	}

	steps := []string{stepAccepted, stepMembership}
	if task.Snapshot != nil {
		steps = []string{stepAccepted, stepBackups}
	} else if task.Defragment {
		steps = []string{stepAccepted, stepUpkeep}
	}

	pending := etcd.Status.PendingSteps
	podStart := meta.FindStatusCondition(pending, stepPodStart)

	for _, step := range pending {
		switch {
		case !slices.Contains(steps, step.Type):
		case step.Status == metav1.ConditionFalse:
			// That may be a wait that is overdue, so it stalls the task and never ends it.
			return outcome.Blocked(step.Reason, "%s", step.Message)
		case podStart != nil && podStart.Status == metav1.ConditionFalse:
			return outcome.Blocked(podStart.Reason, "%s", podStart.Message)
		default:
			// The Etcd itself says when its work is overdue.
			return outcome.Waiting(step.Reason, "%s", step.Message).Within(quorum.PatienceWithPeople)
		}
	}

	return outcome.Waiting("InProgress", "waiting for Etcd %s to take the task up", etcd.Name)
}
