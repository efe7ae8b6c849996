package kitmodel

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

var (
	// The IDs of a recovery and its cluster are derived from UIDs and tokens.
	generated = regexp.MustCompile(`"(clusterID|id|task|etcd|uid|startedAt|endedAt)":"[^"]+"|"former":\[[^]]*]|before-\w+`)
	// Which member survives or fetches depends on who led.
	chosen = regexp.MustCompile(`"seed":\d+`)
)

// Normalize removes the IDs and tokens, who happens to lead, and the copies of the spec.
func Normalize(object *unstructured.Unstructured) {
	for _, annotation := range []string{"etcd.quartet.dev/accepted", member.OrderAnnotation, member.BackupRequestAnnotation, member.ToldAnnotation} {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", annotation)
	}

	normalizeCertificates(object)

	if object.GetKind() == "ConfigMap" && strings.HasSuffix(object.GetName(), "-etcd-records") {
		unstructured.RemoveNestedField(object.Object, "data", "accepted")
		stripIDs(object.Object["data"])
	}

	if kind := object.GetKind(); kind != "Etcd" && kind != "EtcdOpsTask" {
		return
	}

	for _, path := range [][]string{
		{"clusterID"},
		{"bootstrapWithExistingCluster", "joinedAt"},
		{"lastOperation", "runID"},
		{"lastOperation", "type"},
	} {
		unstructured.RemoveNestedField(object.Object, append([]string{"status"}, path...)...)
	}

	for list, keys := range map[string][]string{"members": {"id", "role"}, "lastErrors": {"observedAt"}} {
		items, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", list)
		entries, _ := items.([]any)
		for _, entry := range entries {
			for _, key := range keys {
				delete(entry.(map[string]any), key)
			}
		}
	}

	stripIDs(object.Object)
}

// normalizeCertificates leaves the keys of an issued Secret, and nothing that follows from their content.
func normalizeCertificates(object *unstructured.Unstructured) {
	kind, _, _ := unstructured.NestedString(object.Object, "type")
	if object.GetKind() == "Secret" && (kind == "kubernetes.io/tls" || kind == "etcd.quartet.dev/keyring") {
		data, _, _ := unstructured.NestedMap(object.Object, "data")
		object.Object["data"] = fmt.Sprint(slices.Sorted(maps.Keys(data)))
	}

	for _, pod := range [][]string{{"metadata"}, {"spec", "template", "metadata"}} {
		annotations, _, _ := unstructured.NestedStringMap(object.Object, append(pod, "annotations")...)
		if annotations["etcd.quartet.dev/issued-client"]+annotations["etcd.quartet.dev/issued-peer"] == "" {
			continue
		}

		for _, path := range [][]string{
			append(pod, "annotations", "checksum/etcd-ca"), {"metadata", "labels", appsv1.StatefulSetRevisionLabel}, {"status", "currentRevision"}, {"status", "updateRevision"},
		} {
			unstructured.RemoveNestedField(object.Object, path...)
		}
	}
}

func stripIDs(value any) any {
	switch value := value.(type) {
	case string:
		return chosen.ReplaceAllString(generated.ReplaceAllString(value, ""), "")
	case map[string]any:
		for key, child := range value {
			value[key] = stripIDs(child)
		}
	case []any:
		for i, child := range value {
			value[i] = stripIDs(child)
		}
	}

	return value
}
