package nodegroup

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Var is a variable with a plain value, in which Kubernetes expands nothing.
func Var(name string, value any) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: strings.ReplaceAll(fmt.Sprint(value), "$", "$$")}
}

// Join has the group's nodes add themselves through those FEs.
func (g *Group) Join(hosts []string, queryPort int32) {
	g.Args = []string{"$(ENV_FE_ADDR)"}
	g.Env = append(g.Env, Var("ENV_FE_ADDR", strings.Join(hosts, ",")), Var("FE_QUERY_PORT", queryPort))
}

// environment holds no login: the scripts prefer the mounted one to USER.
func environment(g Group) []corev1.EnvVar {
	field := func(name, path string) corev1.EnvVar {
		return corev1.EnvVar{
			Name:      name,
			ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: path}},
		}
	}

	common := []corev1.EnvVar{
		field("POD_NAME", "metadata.name"), field("POD_NAMESPACE", "metadata.namespace"), field("POD_IP", "status.podIP"), field("HOST_IP", "status.hostIP"),
		Var("DORIS_ROOT", root), Var("CONFIGMAP_MOUNT_PATH", ConfDir), Var("USER", "root"), Var("DNS_READY_TIMEOUT", 120), Var("DNS_READY_INTERVAL", 2),
	}

	if g.Backend.SkipDefaultSystemInit {
		common = append(common, Var("SKIP_CHECK_ULIMIT", true))
	}

	if limit := g.Pod.Limits.Cpu(); g.Backend.AutoResolveLimitCPU && limit.Sign() > 0 {
		common = append(common, Var("BE_CPU_LIMIT", limit.Value()))
	}

	if g.WorkloadGroups {
		common = append(common, Var("ENABLE_WORKLOAD_GROUP", true))
	}

	return lastOfEach(slices.Concat(common, g.Env, g.StartEnv, g.Pod.EnvVars), func(variable corev1.EnvVar) string { return variable.Name })
}
