package clusterspec

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// unsupportedField is a field that the schema accepts and the operator does not act on.
type unsupportedField struct {
	// path is below spec. GROUP stands for any group, such as beSpec or an entry of computeGroups.
	path, reason string
	// harmless are values that ask for what happens anyway.
	harmless []string
	// beside, if set, is a field of the spec without which this one does act.
	beside string
}

const (
	noResourceClaims = "a pod would have to declare them, and no field does"
	oneProvisioner   = "the StatefulSet creates every claim, and every claim can grow"
	onlyForCaches    = "that form has more paths only for compute nodes; use persistentVolumes"
)

// unsupportedFields are in docs/doris-operator/compatibility.md too.
var unsupportedFields = []unsupportedField{
	{path: "GROUP.claims", reason: noResourceClaims},
	{path: "GROUP.systemInitialization.claims", reason: noResourceClaims},
	{path: "feSpec.guardResources.claims", reason: noResourceClaims},
	{path: "fdb.sidecarResources.claims", reason: noResourceClaims},
	{path: "GROUP.persistentVolume.provisioner", reason: oneProvisioner},
	{path: "GROUP.persistentVolumes[].provisioner", reason: oneProvisioner},
	{path: "GROUP.feAddress.ServiceName", reason: "nodes find other FEs by feAddress.endpoints"},
	{
		path:     "GROUP.configMapInfo.resolveKey",
		reason:   "the images fix the conf files' names",
		harmless: []string{"fe.conf", "be.conf", "apache_hdfs_broker.conf"},
	},
	{path: "GROUP.noStoreLog", reason: "logNotStore is the field that acts"},
	{path: "feSpec.persistentVolume.mountPaths", reason: onlyForCaches},
	{path: "metaService.persistentVolume.mountPaths", reason: onlyForCaches},
	{
		path:     "cnSpec.autoScalingPolicy.version",
		reason:   "the autoscaler is always autoscaling/v2",
		harmless: []string{"v2"},
	},
	{
		path:   "feSpec.electionNumber",
		reason: "FEs that join through a meta service have one master, and no followers",
		beside: "disMS",
	},
	{path: "feSpec.guardResources", reason: "FEs that join through a meta service have no guard", beside: "disMS"},
	{path: "enableDecommission", reason: "nodes that join through a meta service are dropped at once", beside: "disMS"},
	{path: "fdb.volumeClaimTemplate.status", reason: "a template has no status"},
}

var (
	index = regexp.MustCompile(`\[\d+\]`)
	group = regexp.MustCompile(`^\w+(\[\])?`)
)

// unsupportedIn says which of a resource's settings have no effect, in one sentence for each reason.
func unsupportedIn(resource runtime.Object) (sentences []string, err error) {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(resource)
	spec, _ := object["spec"].(map[string]any)
	paths := map[string][]string{}
	walk("spec", spec, func(path string, value any) {
		general := index.ReplaceAllString(strings.TrimPrefix(path, "spec."), "[]")
		anyGroup := group.ReplaceAllString(general, "GROUP")
		for _, field := range unsupportedFields {
			if (field.path == general || field.path == anyGroup) && (field.beside == "" || spec[field.beside] != nil) && !slices.Contains(field.harmless, fmt.Sprint(value)) {
				paths[field.reason] = append(paths[field.reason], path)
			}
		}
	})

	for _, reason := range slices.Sorted(maps.Keys(paths)) {
		sentences = append(sentences, sentence(reason, paths[reason]...))
	}

	return sentences, err
}

func walk(path string, value any, visit func(string, any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			visit(path+"."+key, value[key])
			walk(path+"."+key, value[key], visit)
		}
	case []any:
		for i, item := range value {
			walk(Item(path, i), item, visit)
		}
	}
}

func sentence(reason string, paths ...string) string {
	return fmt.Sprintf("unsupported, since %s: %s", reason, strings.Join(paths, ", "))
}
