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
	// generatedValues matches the times and IDs in records and messages. The IDs of a recovery and of its cluster are
	// derived from UIDs and tokens.
	generatedValues = regexp.MustCompile(
		`"(clusterID|id|task|etcd|uid|startedAt|endedAt)":"[^"]+"|"former":\[[^]]*]|before-\w+`)

	// seedOrdinal matches the member that starts a recovery's new cluster. It depends on which member was the leader.
	seedOrdinal = regexp.MustCompile(`"seed":\d+`)
)

// Normalize removes from an object what may differ between two correct runs: IDs, tokens, times, certificates, which
// member is the leader, and the operator's copies of the spec.
func Normalize(object *unstructured.Unstructured) {
	annotations := []string{
		"etcd.quartet.dev/accepted",
		member.OrderAnnotation,
		member.BackupRequestAnnotation,
		member.OrderTimeAnnotation,
	}

	for _, annotation := range annotations {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", annotation)
	}

	normalizeTrustChecksum(object, "metadata", "annotations")
	normalizeTrustChecksum(object, "spec", "template", "metadata", "annotations")

	switch object.GetKind() {
	case "Secret":
		normalizeSecret(object)
	case "ConfigMap":
		normalizeRecords(object)
	case "Etcd", "EtcdOpsTask":
		normalizeStatus(object)
		removeGeneratedValues(object.Object)
	}
}

// normalizeTrustChecksum is for a pod or a pod template with issued certificates, whose annotations are at the path. It
// removes the checksum of the CA, and the StatefulSet's revisions, which depend on that checksum.
func normalizeTrustChecksum(object *unstructured.Unstructured, annotationsPath ...string) {
	annotations, _, _ := unstructured.NestedStringMap(object.Object, annotationsPath...)
	if annotations["etcd.quartet.dev/issued-client"] == "" && annotations["etcd.quartet.dev/issued-peer"] == "" {
		return
	}

	checksumPath := append(slices.Clone(annotationsPath), "checksum/etcd-ca")

	unstructured.RemoveNestedField(object.Object, checksumPath...)
	unstructured.RemoveNestedField(object.Object, "metadata", "labels", appsv1.StatefulSetRevisionLabel)
	unstructured.RemoveNestedField(object.Object, "status", "currentRevision")
	unstructured.RemoveNestedField(object.Object, "status", "updateRevision")
}

// normalizeSecret replaces the data of an issued Secret with the list of its keys.
func normalizeSecret(secret *unstructured.Unstructured) {
	secretType, _, _ := unstructured.NestedString(secret.Object, "type")
	if secretType != "kubernetes.io/tls" && secretType != "etcd.quartet.dev/keyring" {
		return
	}

	data, _, _ := unstructured.NestedMap(secret.Object, "data")
	keys := slices.Sorted(maps.Keys(data))

	secret.Object["data"] = fmt.Sprint(keys)
}

// normalizeRecords changes only the ConfigMap that holds an Etcd's records.
func normalizeRecords(configMap *unstructured.Unstructured) {
	if !strings.HasSuffix(configMap.GetName(), "-etcd-records") {
		return
	}

	unstructured.RemoveNestedField(configMap.Object, "data", "accepted")
	removeGeneratedValues(configMap.Object["data"])
}

func normalizeStatus(object *unstructured.Unstructured) {
	unstructured.RemoveNestedField(object.Object, "status", "clusterID")
	unstructured.RemoveNestedField(object.Object, "status", "bootstrapWithExistingCluster", "joinedAt")
	unstructured.RemoveNestedField(object.Object, "status", "lastOperation", "runID")
	unstructured.RemoveNestedField(object.Object, "status", "lastOperation", "type")

	removeFromStatusList(object, "members", "id", "role")
	removeFromStatusList(object, "lastErrors", "observedAt")
}

// removeFromStatusList removes fields from every item of a list in the object's status.
func removeFromStatusList(object *unstructured.Unstructured, list string, fields ...string) {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", list)
	items, _ := value.([]any)

	for _, item := range items {
		for _, field := range fields {
			delete(item.(map[string]any), field)
		}
	}
}

// removeGeneratedValues cleans every string in a JSON value, and returns the value. It changes maps and lists in place.
func removeGeneratedValues(value any) any {
	switch value := value.(type) {
	case string:
		withoutIDs := generatedValues.ReplaceAllString(value, "")

		return seedOrdinal.ReplaceAllString(withoutIDs, "")

	case map[string]any:
		for key, child := range value {
			value[key] = removeGeneratedValues(child)
		}

	case []any:
		for i, child := range value {
			value[i] = removeGeneratedValues(child)
		}
	}

	return value
}
