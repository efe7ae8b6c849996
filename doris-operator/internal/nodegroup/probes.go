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

const (
	probePeriodSeconds        = 5
	probeTimeoutSeconds       = 3
	probeFailureThreshold     = 3
	minStartTimeoutSeconds    = 360
	defaultLiveTimeoutSeconds = 180
)

func (c Cluster) startupProbe(group Group) *corev1.Probe {
	timeout := max(group.Startup.StartTimeout, minStartTimeoutSeconds)

	// This rounds up, in a way that cannot overflow.
	attempts := (timeout-1)/probePeriodSeconds + 1

	return &corev1.Probe{
		ProbeHandler:     c.livenessCheck(group),
		PeriodSeconds:    probePeriodSeconds,
		TimeoutSeconds:   probeTimeoutSeconds,
		FailureThreshold: attempts,
	}
}

func (c Cluster) livenessProbe(group Group) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:     c.livenessCheck(group),
		PeriodSeconds:    probePeriodSeconds,
		TimeoutSeconds:   cmp.Or(group.Startup.LiveTimeout, defaultLiveTimeoutSeconds),
		FailureThreshold: probeFailureThreshold,
	}
}

func (c Cluster) readinessProbe(group Group) *corev1.Probe {
	policy := ptr.Deref(group.Startup.ReadinessProbePolicy, apicommon.ProbePolicy{})

	return &corev1.Probe{
		ProbeHandler:     c.readinessCheck(group),
		PeriodSeconds:    cmp.Or(policy.PeriodSeconds, probePeriodSeconds),
		TimeoutSeconds:   cmp.Or(policy.TimeoutSeconds, probeTimeoutSeconds),
		FailureThreshold: cmp.Or(policy.FailureThreshold, probeFailureThreshold),
	}
}

func (c Cluster) livenessCheck(group Group) corev1.ProbeHandler {
	switch {
	case c.Mode != doris.Classic:
		return execCheck(c.script(group, "probe"), "alive")
	case group.Role == doris.Broker:
		return execCheck(c.script(group, "is_alive"), fmt.Sprint(group.Settings.mainPort()))
	default:
		return corev1.ProbeHandler{
			TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(group.Settings.mainPort())},
		}
	}
}

func (c Cluster) readinessCheck(group Group) corev1.ProbeHandler {
	switch {
	case c.Mode != doris.Classic:
		return execCheck(c.script(group, "probe"), "ready")
	case group.Role == doris.Broker, group.Settings.mayRefusePlainHTTP():
		// The kubelet cannot get /api/health from these nodes.
		return c.livenessCheck(group)
	default:
		return corev1.ProbeHandler{
			HTTPGet: &corev1.HTTPGetAction{Path: "/api/health", Port: intstr.FromInt32(group.Settings.httpPort())},
		}
	}
}

func execCheck(command ...string) corev1.ProbeHandler {
	return corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: command}}
}
