package nodegroup

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

// longestVariable bounds variables that repeat earlier ones. A longer one is taken as unknown.
const longestVariable = 4096

// stableFields differ between a group's pods, and are the same in each pod's successors.
var stableFields = []string{
	"metadata.name",
	"metadata.labels['statefulset.kubernetes.io/pod-name']",
	"metadata.labels['apps.kubernetes.io/pod-index']",
}

// kubeletReference is what the kubelet replaces in a variable's value, or a sign that it leaves to a shell.
var kubeletReference = regexp.MustCompile("\\$\\([^)]*\\)|[$`]")

// ConfEnv has the variables that paths in the group's conf file may use: those whose values are known from the
// spec, and stay the same when a pod is replaced.
func (g Group) ConfEnv() conf.Env {
	env := conf.Env{}
	for _, variable := range environment(g) {
		if value, known := g.valueOf(variable, env); known {
			env[variable.Name] = value
		}
	}

	// The container runtime sets this one, and the start scripts the others.
	if name, known := env["POD_NAME"]; known && env["HOSTNAME"] == "" {
		env["HOSTNAME"] = name
	}

	env[conf.HomeVariable] = g.Home()
	if !g.IsMetaService() {
		env["LOG_DIR"] = g.Home() + "/log"
		env["PID_DIR"] = g.Home() + "/bin"
	}

	return env
}

func (g Group) valueOf(variable corev1.EnvVar, earlier conf.Env) (value string, known bool) {
	from := variable.ValueFrom

	switch {
	case from == nil:
		return expandVariable(variable.Value, earlier)
	case from.FieldRef == nil:
		return "", false
	case from.FieldRef.FieldPath == "metadata.namespace":
		return g.Namespace, true
	}

	return conf.PerPod(variable.Name), slices.Contains(stableFields, from.FieldRef.FieldPath)
}

func expandVariable(text string, earlier conf.Env) (value string, known bool) {
	length := len(text)
	known = length <= longestVariable

	value = kubeletReference.ReplaceAllStringFunc(text, func(match string) string {
		part, found := earlier[strings.Trim(match, "$()")]
		length += len(part)

		known = known && found && length <= longestVariable
		if !known {
			return ""
		}

		return part
	})

	return value, known
}
