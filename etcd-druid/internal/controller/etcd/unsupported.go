package etcd

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

const (
	reasonOpenBackupPort = "the backup port is read-only, and does not ask for a client certificate"
	reasonOwnMembersOnly = "the operator manages only members that it runs itself"

	// noRuntimeAnnotation asked Gardener's operator to create the configuration but no pods.
	noRuntimeAnnotation = "druid.gardener.cloud/disable-etcd-runtime-component-creation"
)

// These two lists are all the fields that the schema accepts and the operator does not act on.
// A test compares them with docs/etcd-druid/compatibility.md.
var (
	// ignoredFields are only reported.
	ignoredFields = []unsupported.Rule{
		{
			Path:   "spec.backup.snapshotCompaction.resources",
			Reason: "there is no compaction Job",
		},
		{
			Path:   "spec.backup.tls.tlsCASecretRef",
			Reason: reasonOpenBackupPort,
		},
		{
			Path:   "spec.backup.tls.clientTLSSecretRef",
			Reason: reasonOpenBackupPort,
		},
		{
			Path:   "spec.etcd.authSecretRef",
			Reason: "the operator and the agent identify themselves by certificate only",
		},
		{
			Path:   "spec.etcd.peerUrlTls.clientTLSSecretRef",
			Reason: "members call each other with the certificate of serverTLSSecretRef",
		},
		{
			Path:   "spec.selector",
			Reason: "the operator selects pods by its own labels",
		},
	}

	// refusedFields also make the spec invalid. Without them, the cluster would not be the one that was asked for.
	refusedFields = []unsupported.Rule{
		{
			Path:   "spec.externallyManagedMemberAddresses",
			Reason: reasonOwnMembersOnly,
		},
	}
)

// unsupportedFields returns the settings of an Etcd that have no effect.
func unsupportedFields(etcd *v1alpha1.Etcd, state State) unsupported.Fields {
	fields := findInSpec(etcd.Spec, slices.Concat(ignoredFields, refusedFields))

	for _, variable := range etcd.Spec.Etcd.Env {
		if strings.HasPrefix(variable.Name, "ETCD_") {
			fields.Add("spec.etcd.env["+variable.Name+"]",
				"etcd takes its settings from the operator's file, not from the environment")
		}
	}

	fields = append(fields, overriddenLabels("spec.labels", etcd.Spec.Labels, state.Desired.statefulSetLabels())...)

	if service := etcd.Spec.Etcd.ClientService; service != nil {
		const at = "spec.etcd.clientService.labels"

		fields = append(fields, overriddenLabels(at, service.Labels, state.Desired.clientServiceLabels())...)
	}

	if metav1.HasAnnotation(etcd.ObjectMeta, noRuntimeAnnotation) {
		fields.Add("the annotation "+noRuntimeAnnotation, reasonOwnMembersOnly)
	}

	return fields
}

// overriddenLabels returns the user's labels to which the operator gives another value.
func overriddenLabels(at string, users, operators map[string]string) unsupported.Fields {
	var fields unsupported.Fields

	for _, key := range slices.Sorted(maps.Keys(operators)) {
		if value, isSet := users[key]; isSet && value != operators[key] {
			fields.Add(at+"["+key+"]", "the operator sets that label itself")
		}
	}

	return fields
}

func checkRefusedFields(next desiredCluster) field.ErrorList {
	var problems field.ErrorList

	for _, refused := range findInSpec(next.Spec, refusedFields) {
		problems = append(problems, invalid.Field(field.NewPath(refused.Path),
			"unsupported, since %s. Remove the field", refused.Reason))
	}

	return problems
}

func findInSpec(spec v1alpha1.EtcdSpec, rules []unsupported.Rule) unsupported.Fields {
	return unsupported.Find(v1alpha1.Etcd{Spec: spec}, rules)
}
