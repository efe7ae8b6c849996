package common

import (
	"context"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// A survey asks the FEs for the cluster's nodes and health. These are the longest times between two surveys.
const (
	surveyPeriodAtRest        = 10 * time.Second
	surveyPeriodWhileChanging = 3 * time.Second
)

// needsSurvey reports whether the FEs can be asked, and whether any step needs their answer.
func (s State) needsSurvey() bool {
	if s.Mode != component.Reconciling || s.Cluster.Mode == doris.MetaOnly {
		return false
	}

	if !s.IsValid() || !s.mayCallFEs() {
		return false
	}

	// The only thing that a deletion does in Doris is to resume balancing, if a rollout has paused it.
	if s.Resource.GetDeletionTimestamp() != nil {
		return s.intent.Balancing != nil
	}

	return true
}

// addLatestSurvey puts the poller's latest result into the state. It does not wait for a result for the current
// target, because the target changes whenever a pod does.
func (o *Operator) addLatestSurvey(view *component.View, state *State) error {
	target := state.currentTarget()
	target.ReadTabletHealth = state.doris.NeedsTabletHealth()

	period := surveyPeriodAtRest
	if state.doris.IsChanging() {
		period = surveyPeriodWhileChanging
	}

	sample, err := component.LatestSample(view, o.surveyPoller, target, period)
	if err != nil {
		return err
	}

	switch {
	case sample != nil:
		state.surveyTarget = sample.Target
		state.doris.Survey = sample.Result
	case len(target.Endpoints) > 0:
		return component.ErrNotObserved
	default:
		// With no FE to ask, the result is known without waiting for the poller.
		state.doris.Survey.Problem = "no FE runs"
	}

	return nil
}

// surveyNow asks the FEs and waits for their answer.
//
// It has less time than the poller, and Doris may need longer to check every tablet. The tablets' health from the
// state's own survey is then used, provided that no node has restarted since.
func (o *Operator) surveyNow(ctx context.Context, state State, target doris.Target) doris.Survey {
	ctx, cancel := context.WithTimeout(ctx, o.options.RefreshDeadline)
	defer cancel()

	survey := o.surveyPoller.Refresh(ctx, client.ObjectKeyFromObject(state.Resource), target)

	return survey.WithHealthOf(state.doris.Survey)
}

// currentTarget says which FEs to ask, and how to log in to them.
func (s State) currentTarget() doris.Target {
	return doris.Target{
		Endpoints:    slices.Concat(s.externalFEEndpoints(), s.ownFEEndpoints()),
		Accounts:     s.loginsToTry(),
		TLS:          s.Cluster.TLS,
		ClusterID:    s.intent.ClusterID,
		PodAccount:   s.podAccount(),
		TryRoot:      s.Cluster.RootPassword == nil && rootMayLackPassword(s.Resource),
		ReadSettings: s.Cluster.Mode == doris.Classic,
		ReadyPods:    s.workload.readyPodCount(),
	}
}

func (s State) externalFEEndpoints() []doris.Endpoint {
	var endpoints []doris.Endpoint
	for _, address := range s.Cluster.ExternalFEs {
		endpoints = append(endpoints, doris.Endpoint{Name: hostOf(address), Address: address})
	}

	return endpoints
}

// ownFEEndpoints returns the pod addresses of the resource's own FEs.
func (s State) ownFEEndpoints() []doris.Endpoint {
	frontends := s.Cluster.FE()
	if frontends == nil {
		return nil
	}

	var endpoints []doris.Endpoint

	for _, pod := range s.workload.sortedPods() {
		isReachable := pod.Status.PodIP != "" && pod.DeletionTimestamp == nil
		if groupNameOf(pod) != frontends.Name || !isReachable {
			continue
		}

		port := queryPortOf(pod, frontends.QueryPort)
		address := net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(port)))

		endpoints = append(endpoints, doris.Endpoint{Name: pod.Name, Address: address})
	}

	return endpoints
}

// queryPortOf prefers the port that the pod declares, because the pod may still run with an earlier conf.
func queryPortOf(pod *corev1.Pod, defaultPort int32) int32 {
	for _, port := range nodegroup.DorisContainer(pod.Spec).Ports {
		if port.Name == nodegroup.QueryPortName {
			return port.ContainerPort
		}
	}

	return defaultPort
}

func (s State) mayCallFEs() bool {
	return s.feAccess.Done()
}

// checkExternalFEs keeps a resource from making the operator send a login to an address of the resource's choosing.
func checkExternalFEs(cluster nodegroup.Cluster, allowedHosts []string) outcome.Outcome {
	for _, address := range cluster.ExternalFEs {
		host := hostOf(address)

		if !matchesAny(allowedHosts, host) {
			return outcome.Blocked("ExternalFENotAllowed",
				"the operator may not log in to the FE %s, so it removes and restarts no node. "+
					"An administrator can add the host to --allowed-fe-hosts", host)
		}
	}

	return outcome.Done()
}

func matchesAny(patterns []string, host string) bool {
	host = strings.ToLower(host)

	for _, pattern := range patterns {
		pattern = strings.ToLower(strings.TrimSpace(pattern))

		// A malformed pattern matches nothing. The command line refuses one at start-up.
		if matches, _ := path.Match(pattern, host); matches {
			return true
		}
	}

	return false
}

// hostOf returns the host of an item of Cluster.ExternalFEs. Such an item always has a port.
func hostOf(address string) string {
	host, _, _ := net.SplitHostPort(address)

	return host
}
