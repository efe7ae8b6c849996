package etcdcluster_test

import (
	"encoding/json"
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	scenario = testkit.Scenario[*cluster, model]
	step     = testkit.Step[*cluster, model]
)

func TestKit(t *testing.T) {
	withTemplate := scenario{
		Name:     "own pods",
		Resource: clusterWith(ownPods),
		Steps: []step{
			{Name: "even", Edit: setting("{replicas: 2}"), Stalls: true},
			{Name: "odd", Edit: setting("{replicas: 3}")},
			{Name: "label", Edit: setting("{template: {labels: {tier: gold}}}")},
			{Name: "delete", Delete: true},
		},
	}

	managed := scenario{
		Name:     "managed",
		Resource: clusterWith("{replicas: 3}"),
		Steps: []step{
			{Name: "bad image", Edit: setting("{image: '" + unpullableImage + "'}"), Stalls: true},
			{Name: "mend and grow", Edit: setting("{image: '', replicas: 5}")},
			{Name: "delete", Delete: true},
		},
	}

	kit := suite
	kit.Fit = fitToQuota
	kit.Scenarios = []scenario{withTemplate, managed}
	kit.Fields = everyField()

	kit.Run(t)

	// The kit searches for drift only in the first scenario.
	t.Run("Drift of the Etcd", func(t *testing.T) {
		t.Parallel()

		onlyManaged := kit
		onlyManaged.Scenarios = []scenario{managed}

		if _, err := onlyManaged.Search(t, testkit.Drift, testkit.Options{}); err != nil {
			t.Fatal(err)
		}
	})
}

func everyField() testkit.Fields[*cluster] {
	const otherPod = "{serviceAccountName: etcd, containers: [{name: other, image: example.invalid/etcd}]}"

	managed := func(values ...string) testkit.Field { return testkit.Field{Values: values} }
	withTemplate := func(values ...string) testkit.Field { return testkit.Field{With: ownPods, Values: values} }

	byPath := map[string]testkit.Field{
		"spec.replicas":             managed("3", "0"),
		"spec.image":                managed("example.invalid/etcd:v3.6.20"),
		"spec.resources":            managed("{requests: {cpu: 1}}"),
		"spec.volumeClaimTemplates": managed("[{spec: {resources: {requests: {storage: 16Gi}}}}]"),

		"spec.template.labels":      withTemplate("{app: db, tier: gold}"),
		"spec.template.spec":        withTemplate(otherPod),
		"spec.selector":             withTemplate("{matchExpressions: [{key: app, operator: Exists}]}"),
		"spec.serviceName":          withTemplate("other"),
		"spec.ports":                withTemplate("[{name: peer, port: 2380, targetPort: peer}]"),
		"spec.podManagementPolicy":  withTemplate("Parallel"),
		"spec.updateStrategy":       withTemplate("{type: OnDelete}", "{rollingUpdate: {partition: 1}}"),
		"spec.revisionHistoryLimit": withTemplate("2"),
		"spec.minReadySeconds":      withTemplate("5"),
		"spec.ordinals":             withTemplate("{start: 1}"),

		"spec.persistentVolumeClaimRetentionPolicy": withTemplate("{whenScaled: Delete}"),
	}

	maps.Copy(byPath, podsettings.Fields())

	return testkit.Fields[*cluster]{Resource: clusterWith("{}"), ByPath: byPath}
}

// fitToQuota also writes the resources into a template's containers, as their user would have to.
func fitToQuota(object client.Object) {
	podsettings.Fit(object)

	template := object.(*cluster).Spec.Template
	if template == nil {
		return
	}

	var pod corev1.PodSpec
	decode(&pod, string(template.Spec.Raw))

	for i := range pod.Containers {
		pod.Containers[i].Resources = *podsettings.Resources()
	}

	template.Spec.Raw = convert.Must[json.RawMessage](pod)
}
