package hosted

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// AwaitWorkers makes the condition Ready depend on the workers, once any has joined. Until then, the API is all that
// the owner has asked for.
func (s State) AwaitWorkers() outcome.Outcome {
	if s.survey == nil || s.survey.Workers == 0 {
		return outcome.Done()
	}

	return s.runsPods()
}

func (s State) runsPodsCondition() metav1.Condition {
	if result := s.runsPods(); !result.Done() {
		return component.Condition(clusterv1.ConditionRunsPods, false, result.Reason, result.Message)
	}

	return component.Condition(clusterv1.ConditionRunsPods, true, "WorkersReady",
		"a worker is ready, with DNS, Services and the tunnel for logs and webhooks")
}

// runsPods is done if an application would run in the cluster, and otherwise names the first thing that it lacks.
func (s State) runsPods() outcome.Outcome {
	if s.survey == nil || s.survey.Problem != "" {
		return outcome.Waiting("APIServerNotReady", "the workers are unknown while the API server does not answer")
	}

	// A ready worker proves that the address works, whatever it looks like from here.
	if s.survey.ReadyWorkers == 0 {
		return s.whyNoWorkerIsReady()
	}

	if len(s.survey.Down) > 0 {
		return outcome.Waiting("AddOnNotReady",
			"%s has no ready pod. `kubectl describe` in the cluster says why. "+
				"A webhook must not be able to refuse TokenReviews or anything in kube-system", s.survey.Down[0])
	}

	return outcome.Done()
}

func (s State) whyNoWorkerIsReady() outcome.Outcome {
	if problem := s.addressProblem(); problem != "" {
		return outcome.Blocked(clusterv1.ReasonNoWorkerAddress, "no machine can join, because %s", problem)
	}

	if s.survey.Workers == 0 {
		return outcome.Waiting("NoWorkers",
			"no worker has joined. `%s join-command %s` prints the command that adds one", config.Operator, s.Name)
	}

	if len(s.settings.AddOns) == 0 {
		return outcome.Waiting("WorkersNotReady", "no worker is ready: %s", noCNIMessage)
	}

	return outcome.Waiting("WorkersNotReady",
		"no worker is ready. `kubectl describe nodes` in the cluster says why. "+
			"Delete the Node of a machine that is gone")
}

// addressProblem says why workers cannot use the control plane's address. It returns "" if they can.
func (s State) addressProblem() string {
	if s.settings.ServiceType == corev1.ServiceTypeClusterIP {
		return access.InternalOnly
	}

	host, _ := s.publicAddress(apiPort)

	if len(s.survey.Addresses) == 0 {
		return fmt.Sprintf("the operator finds no IPv4 address for %s that another machine could call. "+
			"An administrator has to correct hosted.nodeAddress, the load balancer or DNS", host)
	}

	if slices.ContainsFunc(s.survey.Addresses, s.networks.Contains) {
		return fmt.Sprintf("the API server's address %s lies in the cluster's own networks, %s and %s. "+
			"An administrator has to change hosted.podNetwork and hosted.serviceNetwork, "+
			"and you then need a new cluster",
			host, s.networks.Pods, s.networks.Services)
	}

	return ""
}
