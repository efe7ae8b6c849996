package copytask

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// longestName leaves room for the suffix, since a Job's name becomes a label.
const longestName = validation.LabelValueMaxLength - len(jobSuffix)

var (
	specPath       = field.NewPath("spec")
	reservedLabels = []string{nameLabel, componentLabel, managedByLabel, partOfLabel}
)

func requireValidSpec(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if _, err := review(s); err != nil {
		return outcome.Blocked("InvalidSpec",
			"%v. A Secret can be corrected in place; to change the task, delete it and create it again", err), nil
	}

	return outcome.Done(), nil
}

func review(s State) (warnings []string, err error) {
	if s.Ending != nil {
		return nil, nil
	}

	var problems []string
	for _, problem := range validate(s) {
		// A file need not hold the Secrets that it refers to.
		if s.Mode != component.Rendering || problem.Type != field.ErrorTypeNotFound {
			problems = append(problems, problem.Field+": "+problem.Detail)
		}
	}

	if problems != nil {
		return nil, errors.New(strings.Join(problems, ". "))
	}

	if wait := s.Task.Spec.WaitForFinalSnapshot; wait != nil && !wait.Enabled && wait.Timeout != nil {
		warnings = append(warnings, "spec.waitForFinalSnapshot.timeout has no effect, because enabled is false")
	}

	return warnings, nil
}

func validate(s State) field.ErrorList {
	task := s.Task
	problems := slices.Concat(
		storeaccess.Validate(specPath.Child("sourceStore"), task.Spec.SourceStore, task.Namespace, s.SourceSecret),
		storeaccess.Validate(specPath.Child("targetStore"), task.Spec.TargetStore, task.Namespace, s.TargetSecret),
		s.HostRoots.CheckStore(specPath.Child("sourceStore"), task.Spec.SourceStore, s.SourceSecret),
		s.HostRoots.CheckStore(specPath.Child("targetStore"), task.Spec.TargetStore, s.TargetSecret))

	if len(problems) == 0 && isSameStore(s) {
		problems = append(problems, problem(specPath.Child("targetStore"),
			"is the same as spec.sourceStore; choose another container or prefix"))
	}

	if len(task.Name) > longestName {
		problems = append(problems, problem(field.NewPath("metadata", "name"),
			"may have at most %d characters, because the Job is named after it", longestName))
	}

	return append(problems, s.fit().Validate(reservedLabels...)...)
}

// isSameStore errs towards no: another Secret may mean another account or server.
func isSameStore(s State) bool {
	spec := s.Task.Spec
	source := storeaccess.Locate(spec.SourceStore, storeaccess.HostPath(s.SourceSecret))

	return source == storeaccess.Locate(spec.TargetStore, storeaccess.HostPath(s.TargetSecret)) &&
		(source.Provider == store.Local || reflect.DeepEqual(spec.SourceStore.SecretRef, spec.TargetStore.SecretRef))
}

func problem(at *field.Path, format string, args ...any) *field.Error {
	return field.Invalid(at, field.OmitValueType{}, fmt.Sprintf(format, args...))
}
