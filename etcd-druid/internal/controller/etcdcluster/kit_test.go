package etcdcluster

import (
	"encoding/json"
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestKit(t *testing.T) {
	type step = testkit.Step[*cluster, model]
	kit := suite
	kit.Fit = fit
	kit.Scenarios = []testkit.Scenario[*cluster, model]{
		{
			Name:     "own pods",
			Resource: clusterWith(ownPods),
			Steps: []step{
				{Name: "even", Edit: editing("{replicas: 2}"), Stalls: true},
				{Name: "odd", Edit: editing("{replicas: 3}")},
				{Name: "label", Edit: editing("{template: {labels: {tier: gold}}}")},
				{Name: "delete", Delete: true},
			},
		},
		{
			Name:     "managed",
			Resource: clusterWith("{replicas: 3}"),
			Steps: []step{
				{Name: "bad image", Edit: editing("{image: '" + unpullable + "'}"), Stalls: true},
				{Name: "mend and grow", Edit: editing("{image: '', replicas: 5}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	own := func(values ...string) testkit.Field { return testkit.Field{With: ownPods, Values: values} }
	kit.Fields = testkit.Fields[*cluster]{
		Resource: clusterWith("{}"),
		ByPath: map[string]testkit.Field{
			"spec.replicas":             {Values: []string{"3", "0"}},
			"spec.image":                {Values: []string{"example.invalid/etcd:v3.6.20"}},
			"spec.resources":            {Values: []string{"{requests: {cpu: 1}}"}},
			"spec.volumeClaimTemplates": {Values: []string{"[{spec: {resources: {requests: {storage: 16Gi}}}}]"}},

			"spec.template.labels": own("{app: db, tier: gold}"),
			"spec.template.spec": own(
				"{serviceAccountName: etcd, containers: [{name: other, image: example.invalid/etcd}]}"),
			"spec.selector":                             own("{matchExpressions: [{key: app, operator: Exists}]}"),
			"spec.serviceName":                          own("other"),
			"spec.ports":                                own("[{name: peer, port: 2380, targetPort: peer}]"),
			"spec.podManagementPolicy":                  own("Parallel"),
			"spec.updateStrategy":                       own("{type: OnDelete}", "{rollingUpdate: {partition: 1}}"),
			"spec.revisionHistoryLimit":                 own("2"),
			"spec.minReadySeconds":                      own("5"),
			"spec.persistentVolumeClaimRetentionPolicy": own("{whenScaled: Delete}"),
			"spec.ordinals":                             own("{start: 1}"),
		},
	}

	maps.Copy(kit.Fields.ByPath, podsettings.Fields())

	kit.Run(t)

	// Drift is searched in the first scenario alone.
	t.Run("Drift of the Etcd", func(t *testing.T) {
		t.Parallel()
		managed := kit
		managed.Scenarios = kit.Scenarios[1:]
		if _, err := managed.Search(t, testkit.Drift, testkit.Options{}); err != nil {
			t.Fatal(err)
		}
	})
}

// fit also writes the resources into a template's containers, which are the user's own.
func fit(object client.Object) {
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

	template.Spec.Raw, _ = json.Marshal(pod)
}
