package hosted

import (
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Health implements provider.Provider. It counts the API servers as masters.
func (s State) Health() rollout.Health {
	health := rollout.Health{
		ControlPlane: s.deploymentOutcome(apiServer),
		Rest:         outcome.Worst(s.deploymentOutcome(controllerManager), s.deploymentOutcome(scheduler)),
		Available:    s.etcdOutcome(),
		Started:      s.hasStarted(),
		Masters:      s.deployments[apiServer].Status.ReadyReplicas,
		Identity:     s.identity(),
	}

	if s.survey != nil {
		health.Workers = s.survey.ReadyWorkers
	}

	host, port := s.publicAddress(apiPort)
	if host == "" {
		noAddress := outcome.Waiting("NoAddress", "waiting for Service %s to get an address", s.key(apiServer))
		health.Available = outcome.Worst(health.Available, noAddress)

		return health
	}

	health.Endpoint = serverURL(host, port)

	return health
}

func (s State) identity() rollout.Identity {
	var identity rollout.Identity
	if s.survey != nil {
		identity.UID = s.survey.UID
	}

	if s.service.Spec.Type == corev1.ServiceTypeNodePort {
		identity.NodePorts = map[string]int32{}
		for _, port := range s.service.Spec.Ports {
			identity.NodePorts[port.Name] = port.NodePort
		}
	}

	return identity
}

// hasStarted reports whether an API server of the present stage is ready. That is certain once more of them are
// available than there are outdated ones.
func (s State) hasStarted() bool {
	deployment := s.deployments[apiServer]
	if !hasReported(deployment) || !hasRevisionOf(deployment, s.podTemplate(apiServer)) {
		return false
	}

	outdated := deployment.Status.Replicas - deployment.Status.UpdatedReplicas

	return deployment.Status.AvailableReplicas > outdated
}

// deploymentOutcome is done once all pods of a program are up to date and available.
func (s State) deploymentOutcome(name string) outcome.Outcome {
	deployment := s.deployments[name]
	desired := s.podTemplate(name)

	isCurrent := hasReported(deployment) && hasRevisionOf(deployment, desired)
	if isCurrent && isRolledOut(deployment.Status, s.MasterNum) {
		return outcome.Done()
	}

	// This is a short wait, and not blocked, so that the library can first report Kubernetes' own reason for a pod.
	if hasReported(deployment) && slices.ContainsFunc(deployment.Status.Conditions, isPastDeadline) {
		waiting := outcome.Waiting("PodsNotStarting",
			"the pods of %s do not become ready with %s. An administrator can see why in namespace %s",
			name, imagesOf(desired), s.ownNamespace)

		return waiting.Within(time.Minute)
	}

	return outcome.Waiting("PodsChanging", "waiting for %d ready pods of %s", s.MasterNum, name)
}

func hasReported(deployment *appsv1.Deployment) bool {
	return deployment.Status.ObservedGeneration == deployment.Generation
}

func hasRevisionOf(deployment *appsv1.Deployment, desired *corev1ac.PodTemplateSpecApplyConfiguration) bool {
	return deployment.Spec.Template.Annotations[revisionAnnotation] == desired.Annotations[revisionAnnotation]
}

func isRolledOut(status appsv1.DeploymentStatus, replicas int32) bool {
	return status.Replicas == replicas && status.UpdatedReplicas == replicas && status.AvailableReplicas == replicas
}

func isPastDeadline(condition appsv1.DeploymentCondition) bool {
	return condition.Reason == "ProgressDeadlineExceeded"
}

func imagesOf(template *corev1ac.PodTemplateSpecApplyConfiguration) string {
	var images []string
	for _, container := range slices.Concat(template.Spec.Containers, template.Spec.InitContainers) {
		images = append(images, *container.Image)
	}

	return strings.Join(images, " and ")
}

// Conditions implements provider.Provider.
func (s State) Conditions() []metav1.Condition {
	return []metav1.Condition{s.addOnsCondition(), s.runsPodsCondition(), s.backedUpCondition()}
}
