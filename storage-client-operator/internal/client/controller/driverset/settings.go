package driverset

import (
	"encoding/json"
	"errors"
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

// specOf reads the ConfigMap's keys. ownsCeph is true where OpenShift Data Foundation itself runs, with drivers of its own.
func specOf(data map[string]string, ownsCeph, onMasters bool) (spec storage.DriverSetSpec, err error) {
	if err := checkQuantities(data["drivers.yaml"]); err != nil {
		return spec, fmt.Errorf("drivers.yaml: %w", err)
	}

	spec.External = ownsCeph
	if err := yaml.UnmarshalStrict([]byte(data["drivers.yaml"]), &spec); err != nil {
		return spec, fmt.Errorf("drivers.yaml: %w", err)
	}

	if text := strings.TrimSpace(data["DEPLOY_CSI"]); text != "" {
		deploy, err := strconv.ParseBool(text)
		spec.External = !deploy
		if err != nil {
			return spec, errors.New("DEPLOY_CSI must be true or false")
		}
	}

	for i, line := range strings.Split(strings.TrimPrefix(data["OCS_METRICS_LABELS"], "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}

		key, value, found := strings.Cut(line, ":")
		key = strings.TrimSpace(key)
		value = strings.Trim(value, " \t\"'")
		if !found || len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0 {
			return spec, fmt.Errorf("line %d of OCS_METRICS_LABELS must be a label, as key: value", i+1)
		}

		spec.AlertLabels = labels.Merge(spec.AlertLabels, labels.Set{key: value})
	}

	if onMasters {
		spec.NodePlugins.Tolerations = append(spec.NodePlugins.Tolerations, corev1.Toleration{
			Key:      "node-role.kubernetes.io/master",
			Operator: corev1.TolerationOpExists,
			Effect:   corev1.TaintEffectNoSchedule,
		})
	}

	return spec, nil
}

// hugeNumber is in a quantity that would take minutes to decode.
var hugeNumber = regexp.MustCompile(`[0-9.][eE][+-]?0*[1-9][0-9]{2}|[0-9]{64}`)

// checkQuantities does for the ConfigMap's text what the CRD's bounds do for a DriverSet.
func checkQuantities(text string) error {
	type sizes struct{ Resources, ContainerResources json.RawMessage }

	var given struct{ Provisioners, NodePlugins, Console sizes }
	if err := yaml.Unmarshal([]byte(text), &given); err != nil {
		return err
	}

	fields := []string{"provisioners", "nodePlugins", "console"}
	for i, raw := range []sizes{given.Provisioners, given.NodePlugins, given.Console} {
		if hugeNumber.Match(raw.Resources) || hugeNumber.Match(raw.ContainerResources) {
			return fmt.Errorf("%s has a request or limit with too many digits; write it like 500m or 2Gi", fields[i])
		}
	}

	return nil
}
