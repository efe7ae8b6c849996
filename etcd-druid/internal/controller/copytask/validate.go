package copytask

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// maxNameLength leaves room for the Job's suffix, because a Job's name becomes the value of a label.
const maxNameLength = validation.LabelValueMaxLength - len(jobSuffix)

var (
	sourcePath = field.NewPath("spec", "sourceStore")
	targetPath = field.NewPath("spec", "targetStore")

	reservedLabels = []string{
		operator.NameLabel,
		operator.ComponentLabel,
		operator.ManagedByLabel,
		operator.PartOfLabel,
	}
)

func requireValidSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if problems := validate(state); len(problems) > 0 {
		return outcome.Blocked(invalid.Reason,
			"%s. A Secret can be corrected in place; to change the task, delete it and create it again",
			invalid.Describe(problems)), nil
	}

	return outcome.Done(), nil
}

// review returns the warnings about a manifest, or the reason why the operator would refuse it.
func review(state State) ([]string, error) {
	if problems := validate(state); len(problems) > 0 {
		return nil, errors.New(invalid.Describe(problems))
	}

	wait := finalSnapshotSettings(state.Task)
	hasUnusedTimeout := !wait.Enabled && wait.Timeout != nil

	if hasUnusedTimeout && state.Result == nil {
		return []string{"spec.waitForFinalSnapshot.timeout has no effect, because enabled is false"}, nil
	}

	return nil, nil
}

// validate accepts a task that has ended. Its Secrets may have been deleted since.
func validate(state State) field.ErrorList {
	if state.Result != nil {
		return nil
	}

	problems := slices.Concat(checkStores(state), checkName(state.Task), state.podSettings().Validate(reservedLabels...))
	if state.Mode == component.Rendering {
		return invalid.WithoutNotFound(problems)
	}

	return problems
}

func checkStores(state State) field.ErrorList {
	spec := state.Task.Spec
	namespace := state.Task.Namespace

	problems := slices.Concat(
		storeaccess.Validate(sourcePath, spec.SourceStore, namespace, state.SourceSecret),
		storeaccess.Validate(targetPath, spec.TargetStore, namespace, state.TargetSecret),
		state.HostRoots.CheckStore(sourcePath, spec.SourceStore, state.SourceSecret),
		state.HostRoots.CheckStore(targetPath, spec.TargetStore, state.TargetSecret),
	)

	if len(problems) == 0 && isCertainlySameStore(state) {
		return field.ErrorList{invalid.Field(targetPath,
			"is the same as spec.sourceStore; choose another container or prefix")}
	}

	return problems
}

func isCertainlySameStore(state State) bool {
	spec := state.Task.Spec

	from := storeaccess.Locate(spec.SourceStore, storeaccess.HostPath(state.SourceSecret))
	to := storeaccess.Locate(spec.TargetStore, storeaccess.HostPath(state.TargetSecret))

	if from != to {
		return false
	}

	// For a cloud store, another Secret may mean another account or server.
	return from.Provider == store.Local || ptr.Equal(spec.SourceStore.SecretRef, spec.TargetStore.SecretRef)
}

func checkName(task *v1alpha1.EtcdCopyBackupsTask) field.ErrorList {
	if len(task.Name) <= maxNameLength {
		return nil
	}

	return field.ErrorList{invalid.Field(field.NewPath("metadata", "name"),
		"may have at most %d characters, because the Job is named after it", maxNameLength)}
}
