package etcd

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const (
	openBackupPort = "the backup port only tells, and asks callers for no certificate"
	ownMembersOnly = "the operator manages only members that it runs itself"

	// noRuntimeAnnotation asked Gardener's operator for the configuration alone.
	noRuntimeAnnotation = "druid.gardener.cloud/disable-etcd-runtime-component-creation"
)

// unsupportedField is a field that the schema accepts and the operator does not act on.
type unsupportedField struct {
	path, reason string
	// refuse is for a field without which the cluster would not be the one that was asked for.
	refuse bool
}

// unsupportedFields is the whole list. A test holds docs/etcd-druid/compatibility.md to it.
var unsupportedFields = []unsupportedField{
	{path: "spec.backup.snapshotCompaction.resources", reason: "there is no compaction Job"},
	{path: "spec.backup.tls.tlsCASecretRef", reason: openBackupPort},
	{path: "spec.backup.tls.clientTLSSecretRef", reason: openBackupPort},
	{path: "spec.etcd.authSecretRef", reason: "the operator and the agent identify themselves by certificate only"},
	{
		path:   "spec.etcd.peerUrlTls.clientTLSSecretRef",
		reason: "members call each other with the certificate of serverTLSSecretRef",
	},
	{path: "spec.selector", reason: "the operator selects pods by its own labels"},
	{path: "spec.externallyManagedMemberAddresses", reason: ownMembersOnly, refuse: true},
}

func (f unsupportedField) isSet(spec v1alpha1.EtcdSpec) bool {
	return f.isSetIn(*convert[map[string]any](spec))
}

func (f unsupportedField) isSetIn(spec map[string]any) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(spec, strings.Split(f.path, ".")[1:]...)
	return found
}

// unsupportedIn says which of an Etcd's settings have no effect, in one sentence for each reason.
func unsupportedIn(etcd *v1alpha1.Etcd) (sentences []string) {
	var reasons []string
	paths := map[string][]string{}
	add := func(path, reason string) {
		if paths[reason] == nil {
			reasons = append(reasons, reason)
		}

		paths[reason] = append(paths[reason], path)
	}

	spec := *convert[map[string]any](etcd.Spec)
	for _, field := range unsupportedFields {
		if field.isSetIn(spec) {
			add(field.path, field.reason)
		}
	}

	for _, variable := range etcd.Spec.Etcd.Env {
		if strings.HasPrefix(variable.Name, "ETCD_") {
			add("spec.etcd.env["+variable.Name+"]",
				"etcd takes its settings from the operator's file, not from the environment")
		}
	}

	overridden := func(path string, given, own map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(own)) {
			if value, set := given[key]; set && value != own[key] {
				add(path+"["+key+"]", "the operator sets that label itself")
			}
		}
	}

	d := design{Name: etcd.Name}
	overridden("spec.labels", etcd.Spec.Labels, d.childLabels(d.Name, memberComponent))

	if service := etcd.Spec.Etcd.ClientService; service != nil {
		overridden("spec.etcd.clientService.labels", service.Labels, d.clientServiceLabels())
	}

	if _, set := etcd.Annotations[noRuntimeAnnotation]; set {
		add("the annotation "+noRuntimeAnnotation, ownMembersOnly)
	}

	for _, reason := range reasons {
		sentences = append(sentences, fmt.Sprintf("unsupported, since %s: %s", reason, strings.Join(paths[reason], ", ")))
	}

	return sentences
}
