package nodegroup

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

// maxVariableLength keeps variables that repeat earlier ones from growing without limit. A longer value counts as
// unknown.
const maxVariableLength = 4096

// stablePodFields differ between a group's pods, but stay the same when a pod is replaced.
var stablePodFields = []string{
	"metadata.name",
	"metadata.labels['statefulset.kubernetes.io/pod-name']",
	"metadata.labels['apps.kubernetes.io/pod-index']",
}

// variableReference matches $(NAME), which the kubelet replaces. It also matches any other dollar sign or backquote,
// which a shell may expand. Those name no variable, and so make the value unknown.
var variableReference = regexp.MustCompile("\\$\\([^)]*\\)|[$`]")

// ConfEnv returns the variables that paths in the group's conf file may use. These are the variables whose values
// are known from the spec, and stay the same when a pod is replaced.
func (g Group) ConfEnv() conf.Env {
	env := conf.Env{}
	for _, variable := range environment(g) {
		value, known := g.stableValue(variable, env)
		if known {
			env[variable.Name] = value
		}
	}

	// The container runtime sets HOSTNAME.
	podName, known := env["POD_NAME"]
	if known && env["HOSTNAME"] == "" {
		env["HOSTNAME"] = podName
	}

	// Doris's start scripts set the others.
	env[conf.HomeVariable] = g.Home()

	if !g.IsMetaService() {
		env["LOG_DIR"] = g.Home() + "/log"
		env["PID_DIR"] = g.Home() + "/bin"
	}

	return env
}

// stableValue returns the value of a variable, given the variables that come before it.
func (g Group) stableValue(variable corev1.EnvVar, earlier conf.Env) (value string, known bool) {
	source := variable.ValueFrom

	switch {
	case source == nil:
		return expandVariable(variable.Value, earlier)
	case source.FieldRef == nil:
		return "", false
	case source.FieldRef.FieldPath == "metadata.namespace":
		return g.Namespace, true
	case slices.Contains(stablePodFields, source.FieldRef.FieldPath):
		return conf.PerPod(variable.Name), true
	default:
		return "", false
	}
}

// expandVariable replaces each $(NAME) in the text, as the kubelet does.
func expandVariable(text string, earlier conf.Env) (value string, known bool) {
	valueOf := func(reference string) (string, bool) {
		value, found := earlier[strings.Trim(reference, "$()")]

		return value, found
	}

	// The length is checked before anything is replaced, so that no huge value is ever built.
	length := len(text)
	for _, reference := range variableReference.FindAllString(text, -1) {
		replacement, found := valueOf(reference)
		if !found {
			return "", false
		}

		length += len(replacement)
	}

	if length > maxVariableLength {
		return "", false
	}

	expanded := variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		replacement, _ := valueOf(reference)

		return replacement
	})

	return expanded, true
}
