package driverset

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// The keys of the ConfigMap. The two in capitals come from Red Hat's operator.
const (
	driversKey     = "drivers.yaml"
	deployCSIKey   = "DEPLOY_CSI"
	alertLabelsKey = "OCS_METRICS_LABELS"
)

const byteOrderMark = "\ufeff"

// hugeNumberPattern matches a quantity that would take minutes to decode: one with an exponent of three or more
// digits, or with 64 digits in a row.
var hugeNumberPattern = regexp.MustCompile(`[0-9.][eE][+-]?0*[1-9][0-9]{2}|[0-9]{64}`)

// environment is what a DriverSet's spec depends on besides the ConfigMap.
type environment struct {
	// runsODF is true where OpenShift Data Foundation runs, with drivers of its own.
	runsODF bool
	// onMasters makes the node plugins tolerate the taint of OpenShift's control plane.
	onMasters bool
}

// parseSettings turns the ConfigMap's data into a DriverSet's spec. Its errors are shown to the user.
func parseSettings(data map[string]string, env environment) (storage.DriverSetSpec, error) {
	if err := checkQuantities(data[driversKey]); err != nil {
		return storage.DriverSetSpec{}, fmt.Errorf("%s: %w", driversKey, err)
	}

	spec := storage.DriverSetSpec{External: env.runsODF}
	if err := yaml.UnmarshalStrict([]byte(data[driversKey]), &spec); err != nil {
		return storage.DriverSetSpec{}, fmt.Errorf("%s: %w", driversKey, err)
	}

	if text := strings.TrimSpace(data[deployCSIKey]); text != "" {
		deploy, err := strconv.ParseBool(text)
		if err != nil {
			return storage.DriverSetSpec{}, fmt.Errorf("%s must be true or false", deployCSIKey)
		}

		spec.External = !deploy
	}

	alertLabels, err := parseAlertLabels(data[alertLabelsKey])
	if err != nil {
		return storage.DriverSetSpec{}, err
	}

	if len(alertLabels) > 0 {
		spec.AlertLabels = labels.Merge(spec.AlertLabels, alertLabels)
	}

	if env.onMasters {
		spec.NodePlugins.Tolerations = append(spec.NodePlugins.Tolerations, corev1.Toleration{
			Key:      "node-role.kubernetes.io/master",
			Operator: corev1.TolerationOpExists,
			Effect:   corev1.TaintEffectNoSchedule,
		})
	}

	return spec, nil
}

// parseAlertLabels reads lines of the form "key: value". It skips empty lines and comments.
func parseAlertLabels(text string) (labels.Set, error) {
	parsed := labels.Set{}

	lines := strings.Split(strings.TrimPrefix(text, byteOrderMark), "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}

		key, value, hasColon := strings.Cut(line, ":")
		key = strings.TrimSpace(key)
		value = strings.Trim(value, " \t\"'")

		if !hasColon || !isValidLabel(key, value) {
			return nil, fmt.Errorf("line %d of %s must be a label, as key: value", i+1, alertLabelsKey)
		}

		parsed[key] = value
	}

	return parsed, nil
}

func isValidLabel(key, value string) bool {
	return len(validation.IsQualifiedName(key)) == 0 && len(validation.IsValidLabelValue(value)) == 0
}

// rawResources are the requests and limits in a storage.Pods, before they are decoded.
type rawResources struct {
	Resources          json.RawMessage
	ContainerResources json.RawMessage
}

func (r rawResources) check(field string) error {
	if hugeNumberPattern.Match(r.Resources) || hugeNumberPattern.Match(r.ContainerResources) {
		return fmt.Errorf("%s has a request or limit with too many digits; write it like 500m or 2Gi", field)
	}

	return nil
}

// checkQuantities refuses huge quantities before anything decodes them. The CRD does the same for a DriverSet.
func checkQuantities(text string) error {
	var raw struct {
		Provisioners rawResources
		NodePlugins  rawResources
		Console      rawResources
	}
	if err := yaml.Unmarshal([]byte(text), &raw); err != nil {
		return err
	}

	if err := raw.Provisioners.check("provisioners"); err != nil {
		return err
	}

	if err := raw.NodePlugins.check("nodePlugins"); err != nil {
		return err
	}

	return raw.Console.check("console")
}
