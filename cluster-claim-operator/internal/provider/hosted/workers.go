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

// AwaitWorkers makes Ready depend on the workers once any has joined. Before that, the API is all that the
// owner has asked for.
func (s State) AwaitWorkers() outcome.Outcome {
	if s.survey == nil || s.survey.Workers == 0 {
		return outcome.Done()
	}

	return s.runsPods()
}

// Conditions are those that only a hosted cluster has.
func (s State) Conditions() []metav1.Condition {
	runsPods := component.Condition(clusterv1.ConditionRunsPods, true, "WorkersReady",
		"a worker is ready, with DNS, Services and the tunnel for logs and webhooks")
	if result := s.runsPods(); !result.Done() {
		runsPods = component.Condition(clusterv1.ConditionRunsPods, false, result.Reason, result.Message)
	}

	addOns := component.Condition(clusterv1.ConditionAddOns, true, "Configured",
		fmt.Sprintf("%d add-ons are applied to the cluster", len(s.settings.AddOns)))
	if len(s.settings.AddOns) == 0 {
		addOns = component.Condition(clusterv1.ConditionAddOns, false, "NoneConfigured", noCNI)
	} else if !s.missingAddOn.Done() || s.survey != nil && s.survey.InvalidManifest != "" {
		fault := s.JudgeAddOns()
		addOns = component.Condition(clusterv1.ConditionAddOns, false, fault.Reason, fault.Message)
	}

	return []metav1.Condition{addOns, runsPods, s.backedUp()}
}

const noCNI = "the administrator has named no CNI in hosted.addOns, so workers stay unready until you install one"

// runsPods is done if an application would run, and otherwise names the first thing that it lacks.
func (s State) runsPods() outcome.Outcome {
	if s.survey == nil || s.survey.Problem != "" {
		return outcome.Waiting("APIServerNotReady", "the workers are unknown while the API server does not answer")
	}

	// A ready worker proves that the address works, whatever it looks like from here.
	if fault := s.addressFault(); fault != "" && s.survey.ReadyWorkers == 0 {
		return outcome.Blocked(clusterv1.ReasonNoWorkerAddress, "no machine can join, because %s", fault)
	}

	switch {
	case s.survey.Workers == 0:
		return outcome.Waiting("NoWorkers",
			"no worker has joined. `%s join-command %s` prints the command that adds one",
			config.Operator, s.Name)
	case s.survey.ReadyWorkers == 0 && len(s.settings.AddOns) == 0:
		return outcome.Waiting("WorkersNotReady", "no worker is ready: %s", noCNI)
	case s.survey.ReadyWorkers == 0:
		return outcome.Waiting("WorkersNotReady",
			"no worker is ready. `kubectl describe nodes` in the cluster says why. "+
				"Delete the Node of a machine that is gone")
	case len(s.survey.Down) > 0:
		return outcome.Waiting("AddOnNotReady",
			"%s has no ready pod. `kubectl describe` in the cluster says why. "+
				"A webhook must not be able to refuse TokenReviews or anything in kube-system", s.survey.Down[0])
	}

	return outcome.Done()
}

// addressFault says why workers cannot use the control plane's address, or is empty.
func (s State) addressFault() string {
	if s.settings.ServiceType == corev1.ServiceTypeClusterIP {
		return access.InternalOnly
	}

	host, _ := s.address(apiPort)
	if len(s.survey.Addresses) == 0 {
		return fmt.Sprintf("the operator finds no IPv4 address for %s that another machine could call. "+
			"An administrator has to correct hosted.nodeAddress, the load balancer or DNS", host)
	}

	if slices.ContainsFunc(s.survey.Addresses, s.Networks.Contains) {
		return fmt.Sprintf("the API server's address %s lies in the cluster's own networks, %s and %s. "+
			"An administrator has to change hosted.podNetwork and hosted.serviceNetwork, and you then need a new cluster",
			host, s.Networks.Pods, s.Networks.Services)
	}

	return ""
}
