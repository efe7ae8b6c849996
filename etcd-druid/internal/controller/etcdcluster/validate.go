package etcdcluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// foundersVariable is how many members found the cluster, by the convention of upstream's image.
const foundersVariable = "INITIAL_CLUSTER_SIZE"

func requireValidSpec(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if _, err := review(s); err != nil {
		return outcome.Blocked(shortway.ReasonInvalidSpec, "%v. Until then, nothing is changed", err), nil
	}

	return outcome.Done(), nil
}

func review(s State) (warnings []string, err error) {
	if s.Fault != nil {
		return nil, s.Fault
	}

	problems := checkClaims(s)
	if !s.managed() {
		problems = checkTemplate(s)
	}

	spec := s.Cluster.Spec
	for _, problem := range slices.Concat(podspec.CheckLabels(field.NewPath("spec", "podLabels"), spec.PodLabels), podspec.CheckSettings(spec.PodSettings)) {
		problems = append(problems, problem.Field+": "+problem.Detail)
	}

	if len(problems) > 0 {
		return nil, errors.New(strings.Join(problems, ". "))
	}

	return idleFields(s), nil
}

func checkClaims(s State) []string {
	claims := s.Claims
	switch {
	case len(claims) > 1:
		return []string{"spec.volumeClaimTemplates: without a template, a member has one volume; remove the others"}
	case len(claims) == 0:
	case claims[0].Name != "" && len(validation.IsDNS1123Label(claims[0].Name)) > 0:
		return []string{"spec.volumeClaimTemplates[0].metadata.name: must be at most 63 lower-case letters, digits and hyphens"}
	case sizeOf(claims[0]) != nil && sizeOf(claims[0]).CmpInt64(smallestVolume) < 0:
		return []string{"spec.volumeClaimTemplates[0].spec.resources.requests.storage: must be at least 256Mi, since etcd's log alone takes half of that"}
	}

	return nil
}

func checkTemplate(s State) (problems []string) {
	spec := s.Cluster.Spec

	if s.replicas()%2 == 0 {
		problems = append(problems, fmt.Sprintf("spec.replicas: must be odd with a template; give %d", s.replicas()+1))
	}

	if len(validation.IsDNS1123Label(spec.ServiceName)) > 0 {
		problems = append(problems,
			"spec.serviceName: must be at most 63 lower-case letters, digits and hyphens; "+
				"create the EtcdCluster anew with such a name")
	}

	if selector, err := metav1.LabelSelectorAsSelector(spec.Selector); err != nil {
		problems = append(problems, fmt.Sprintf("spec.selector: %v", err))
	} else if selector.Empty() || !selector.Matches(labels.Set(spec.Template.Labels)) {
		problems = append(problems,
			"spec.template.labels: must have the labels that spec.selector asks for, and that must ask for some")
	}

	if len(s.Pod.Containers) == 0 {
		problems = append(problems, "spec.template.spec.containers: is missing; give one that runs etcd")
	}

	for i, container := range s.Pod.Containers {
		for _, variable := range container.Env {
			if ptr.Deref(variable.Name, "") != foundersVariable || variable.ValueFrom != nil {
				continue
			}

			if founders, err := strconv.Atoi(strings.TrimSpace(ptr.Deref(variable.Value, ""))); err != nil {
				problems = append(problems, fmt.Sprintf(
					"spec.template.spec.containers[%d].env: %s must be a whole number", i, foundersVariable))
			} else if founders > int(s.replicas()) {
				problems = append(problems, fmt.Sprintf(
					"spec.replicas: cannot be below %s; give at least %d", foundersVariable, founders))
			}
		}
	}

	return problems
}

func idleFields(s State) (idle shortway.Idle) {
	spec := s.Cluster.Spec
	if !s.managed() {
		const why = "with a template; set it in the template's container"
		idle.Add(spec.Image != "", "spec.image", why)
		idle.Add(spec.Resources != nil, "spec.resources", why)

		const own = "with a template; set it in the template"
		idle.Add(len(spec.PodLabels) > 0, "spec.podLabels", own)
		idle.AddPodSpec(spec.PodSettings, own)

		return idle
	}

	const (
		network = "without a template, where the Services are the Etcd's"
		order   = "without a template, where the operator starts and restarts members itself"
	)

	idle.Add(spec.Selector != nil, "spec.selector", network)
	idle.Add(spec.ServiceName != "", "spec.serviceName", network)
	idle.Add(len(spec.Ports) > 0, "spec.ports", network)
	idle.Add(spec.PodManagementPolicy != "", "spec.podManagementPolicy", order)
	idle.Add(spec.UpdateStrategy != nil, "spec.updateStrategy", order)
	idle.Add(spec.RevisionHistoryLimit != nil, "spec.revisionHistoryLimit", order)
	idle.Add(spec.MinReadySeconds != 0, "spec.minReadySeconds", order)
	idle.Add(spec.Ordinals != nil, "spec.ordinals", order)
	idle.Add(spec.PersistentVolumeClaimRetentionPolicy != nil, "spec.persistentVolumeClaimRetentionPolicy",
		"without a template, where volumes always stay")
	idle.Add(slices.ContainsFunc(s.Claims, asksForMore), "spec.volumeClaimTemplates",
		"without a template, but for its name, size and class")

	return idle
}

// asksForMore is true of a claim that an Etcd's volume would not satisfy in every point.
func asksForMore(claim corev1.PersistentVolumeClaim) bool {
	rest := claim.Spec.DeepCopy()
	rest.StorageClassName = nil
	rest.Resources.Requests = nil
	rest.AccessModes = slices.DeleteFunc(rest.AccessModes, func(mode corev1.PersistentVolumeAccessMode) bool { return mode == corev1.ReadWriteOnce })
	if ptr.Deref(rest.VolumeMode, "") == corev1.PersistentVolumeFilesystem {
		rest.VolumeMode = nil
	}

	return len(claim.Labels)+len(claim.Annotations) > 0 || !equality.Semantic.DeepEqual(*rest, corev1.PersistentVolumeClaimSpec{})
}
