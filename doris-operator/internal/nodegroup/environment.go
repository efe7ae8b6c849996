package nodegroup

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// How long, and how often, an entry point waits for its pod's DNS name to resolve.
const (
	dnsTimeoutSeconds  = 120
	dnsIntervalSeconds = 2
)

// EnvVar returns a variable with a literal value, in which Kubernetes expands nothing.
func EnvVar(name string, value any) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: EscapeEnvValue(fmt.Sprint(value))}
}

// EscapeEnvValue returns the text as it is written in a variable that EnvVar has made.
func EscapeEnvValue(text string) string {
	return strings.ReplaceAll(text, "$", "$$")
}

// JoinFEs makes the group's nodes add themselves to the cluster through the given FEs.
func (g *Group) JoinFEs(hosts []string, queryPort int32) {
	g.Args = []string{"$(ENV_FE_ADDR)"}
	g.Env = append(g.Env,
		EnvVar("ENV_FE_ADDR", strings.Join(hosts, ",")),
		EnvVar("FE_QUERY_PORT", queryPort),
	)
}

// environment returns the variables of the Doris container. They hold no password: the images' scripts prefer the
// mounted login to USER.
func environment(group Group) []corev1.EnvVar {
	defaults := []corev1.EnvVar{
		podFieldVariable("POD_NAME", "metadata.name"),
		podFieldVariable("POD_NAMESPACE", "metadata.namespace"),
		podFieldVariable("POD_IP", "status.podIP"),
		podFieldVariable("HOST_IP", "status.hostIP"),
		EnvVar("DORIS_ROOT", dorisRoot),
		EnvVar("CONFIGMAP_MOUNT_PATH", ConfDir),
		EnvVar("USER", "root"),
		EnvVar("DNS_READY_TIMEOUT", dnsTimeoutSeconds),
		EnvVar("DNS_READY_INTERVAL", dnsIntervalSeconds),
	}

	if group.Backend.SkipDefaultSystemInit {
		defaults = append(defaults, EnvVar("SKIP_CHECK_ULIMIT", true))
	}

	cpuLimit := group.Pod.Limits.Cpu()
	if group.Backend.AutoResolveLimitCPU && cpuLimit.Sign() > 0 {
		defaults = append(defaults, EnvVar("BE_CPU_LIMIT", cpuLimit.Value()))
	}

	if group.WorkloadGroups {
		defaults = append(defaults, EnvVar("ENABLE_WORKLOAD_GROUP", true))
	}

	// The spec's variables come last, and so win.
	all := slices.Concat(defaults, group.Env, group.StartEnv, group.Pod.EnvVars)

	return deduplicate(all, func(variable corev1.EnvVar) string {
		return variable.Name
	})
}

func podFieldVariable(name, fieldPath string) corev1.EnvVar {
	return corev1.EnvVar{
		Name: name,
		ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath},
		},
	}
}
