package nodegroup

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// Times are in seconds.
const (
	probePeriod        = 5
	probeTimeout       = 3
	probeFailures      = 3
	leastStartTimeout  = 360
	defaultLiveTimeout = 180
)

func (c Cluster) probes(g Group) (startup, liveness, readiness *corev1.Probe) {
	alive, ready := c.checks(g)
	policy := ptr.Deref(g.Startup.ReadinessProbePolicy, apicommon.ProbePolicy{})

	startup = &corev1.Probe{
		ProbeHandler:     alive,
		PeriodSeconds:    probePeriod,
		TimeoutSeconds:   probeTimeout,
		FailureThreshold: (max(g.Startup.StartTimeout, leastStartTimeout)-1)/probePeriod + 1,
	}

	liveness = &corev1.Probe{
		ProbeHandler:     alive,
		PeriodSeconds:    probePeriod,
		TimeoutSeconds:   cmp.Or(g.Startup.LiveTimeout, defaultLiveTimeout),
		FailureThreshold: probeFailures,
	}

	readiness = &corev1.Probe{
		ProbeHandler:     ready,
		PeriodSeconds:    cmp.Or(policy.PeriodSeconds, probePeriod),
		TimeoutSeconds:   cmp.Or(policy.TimeoutSeconds, probeTimeout),
		FailureThreshold: cmp.Or(policy.FailureThreshold, probeFailures),
	}

	return startup, liveness, readiness
}

func (c Cluster) checks(g Group) (alive, ready corev1.ProbeHandler) {
	run := func(command ...string) corev1.ProbeHandler {
		return corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: command}}
	}
	ports := g.Settings.Ports
	switch {
	case c.Mode != doris.Classic:
		return run(c.script(g, "probe"), "alive"), run(c.script(g, "probe"), "ready")
	case g.Role == doris.Broker:
		alive = run(c.script(g, "is_alive"), fmt.Sprint(ports[0].Number))
		return alive, alive
	}

	alive = corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(ports[0].Number)}}
	if g.Settings.guardsHTTP() {
		return alive, alive
	}

	return alive, corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{
		Path: "/api/health",
		Port: intstr.FromInt32(ports[1].Number),
	}}
}
