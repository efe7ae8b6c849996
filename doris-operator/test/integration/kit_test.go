package integration_test

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// TestKit runs the test kit's searches on each kind. They inject crashes, stale reads and other faults into the
// scenarios below.
func TestKit(t *testing.T) {
	t.Run("DorisCluster", func(t *testing.T) {
		t.Parallel()

		suite := newClassicSuite()
		suite.Scenarios = classicScenarios()
		suite.Fields = classicFields()
		suite.Run(t)
	})

	t.Run("DorisDisaggregatedCluster", func(t *testing.T) {
		t.Parallel()

		suite := newDisaggregatedSuiteWithMetaService()
		suite.Scenarios = disaggregatedScenarios()
		suite.Fields = disaggregatedFields()
		suite.Run(t)
	})

	t.Run("DorisDisaggregatedMetaService", func(t *testing.T) {
		t.Parallel()

		suite := newMetaServiceSuite()
		suite.Scenarios = metaServiceScenarios()
		suite.Fields = metaServiceFields()
		suite.Run(t)
	})
}

// specEdit returns an edit that merges the YAML into the spec.
func specEdit[R client.Object](spec string) func(R) {
	return func(resource R) {
		mergeSpecs(resource, spec)
	}
}

func classicScenarios() []testkit.Scenario[*dorisCluster, *model] {
	type step = testkit.Step[*dorisCluster, *model]

	edit := specEdit[*dorisCluster]

	createTable := func(m *model) {
		m.Must(m.CreateTable("t", 4, 3))
	}

	withEveryGroup := newCluster(replicas{fe: 1, be: 1}, `{
		rootPasswordSecretRef: {name: root},
		brokerSpec: {image: 'broker:1'},
		cnSpec: {image: 'be:1', configMapInfo: {configMapName: cn}, autoScalingPolicy: {maxReplicas: 2}}}`)

	rootPasswords := secret("root", data{"password": "first-password", "next": "second-password"})

	return []testkit.Scenario[*dorisCluster, *model]{
		{
			Name:     "create",
			Resource: withEveryGroup,
			Objects:  []client.Object{rootPasswords, computeOnlyConfigMap()},
		},
		{
			Name:     "BEs in and out",
			Resource: newCluster(replicas{fe: 1, be: 5}),
			Steps: []step{
				{Name: "load", Disturb: createTable},
				{Name: "to 3", Edit: edit("{beSpec: {replicas: 3}}")},
				{Name: "none left", Edit: edit("{beSpec: {replicas: 0}}"), Stalls: true},
				{Name: "to 4", Edit: edit("{beSpec: {replicas: 4}}")},
			},
		},
		{
			Name:     "the pods' account",
			Resource: newCluster(replicas{fe: 1, be: 1}, "{rootPasswordSecretRef: {name: root}, authSecret: login}"),
			Objects:  []client.Object{rootPasswords, loginSecret("doris-ops", "for-the-pods")},
		},
		{
			Name:     "FEs in and out",
			Resource: newCluster(replicas{fe: 4}),
			Steps: []step{
				{Name: "to 2", Edit: edit("{feSpec: {replicas: 2}}")},
				{Name: "to 3", Edit: edit("{feSpec: {replicas: 3}}")},
			},
		},
		{
			Name:     "upgrade",
			Resource: newCluster(replicas{fe: 3, be: 3}),
			Steps: []step{
				{Name: "load", Disturb: createTable},
				{Name: "bad image", Edit: edit("{beSpec: {image: '" + simulator.Unpullable + "'}}"), Stalls: true},
				{Name: "good image", Edit: edit(newImages)},
			},
		},
		{
			Name:     "empty fe-0",
			Resource: newCluster(replicas{fe: 3}),
			Steps: []step{
				{
					Name: "wipe it in an outage",
					Disturb: func(m *model) {
						m.Crash("db-fe-1", "db-fe-2")
						m.Wipe("db-fe-0")
					},
					Stalls: true,
				},
				{
					Name:    "the others return",
					Disturb: func(m *model) { m.Revive("db-fe-1", "db-fe-2") },
				},
			},
		},
		{
			Name:     "rotate, grow, remove and delete",
			Resource: withEveryGroup,
			Objects:  []client.Object{rootPasswords, computeOnlyConfigMap()},
			Steps: []step{
				{Name: "rotate", Edit: edit("{rootPasswordSecretRef: {key: next}}")},
				{
					Name: "grow",
					Edit: edit("{beSpec: {persistentVolumes: [{name: data, persistentVolumeClaimSpec: " +
						largerClaim + "}]}}"),
				},
				{Name: "remove groups", Edit: edit("{cnSpec: null, brokerSpec: null}")},
				{Name: "delete", Delete: true},
			},
		},
	}
}

func disaggregatedScenarios() []testkit.Scenario[*disaggregatedCluster, *model] {
	type step = testkit.Step[*disaggregatedCluster, *model]

	const groupA = "{uniqueId: a, image: 'be:1', replicas: 2}"

	edit := specEdit[*disaggregatedCluster]

	return []testkit.Scenario[*disaggregatedCluster, *model]{
		{
			Name:     "create",
			Resource: newCloudCluster("{computeGroups: [" + groupA + "], authSecret: login}"),
			Objects:  []client.Object{loginSecret("root", "")},
		},
		{
			Name:     "compute groups",
			Resource: newCloudCluster("{enableDecommission: true, computeGroups: [" + groupA + "]}"),
			Steps: []step{
				{Name: "add", Edit: edit("{computeGroups: [" + groupA + ", {uniqueId: b_c, image: 'be:1'}]}")},
				{Name: "shrink and remove", Edit: edit("{computeGroups: [{uniqueId: a, replicas: 1}]}")},
				{
					Name: "upgrade",
					Edit: edit(`{
						metaService: {image: 'ms:2'},
						feSpec: {image: 'fe:2'},
						computeGroups: [{uniqueId: a, image: 'be:2'}]}`),
				},
				{Name: "delete", Delete: true},
			},
		},
		{
			Name:     "create with disMS",
			Resource: newRegisteredCluster("{computeClusters: [{name: a, image: 'be:1'}]}"),
			Objects:  registeredObjects(),
		},
		{
			Name: "keys and clusters with disMS",
			Resource: newRegisteredCluster(
				"{computeClusters: [{name: a, image: 'be:1', replicas: 2}, {name: b, image: 'be:1'}]}"),
			Objects: registeredObjects(),
			Steps: []step{
				{Name: "new keys", Edit: edit("{instanceConfigMap: rotated}")},
				{Name: "shrink and remove", Edit: edit("{computeClusters: [{name: a, replicas: 1}]}")},
				{Name: "delete", Delete: true},
			},
		},
	}
}

func metaServiceScenarios() []testkit.Scenario[*metaService, *model] {
	type step = testkit.Step[*metaService, *model]

	edit := specEdit[*metaService]
	resource := newMetaService("{ms: {image: 'ms:1'}, recycler: {image: 'ms:1'}}")

	return []testkit.Scenario[*metaService, *model]{
		{
			Name:     "create",
			Resource: resource,
		},
		{
			Name:     "upgrade, shrink and delete",
			Resource: resource,
			Steps: []step{
				{Name: "upgrade", Edit: edit("{ms: {image: 'ms:2'}}")},
				{Name: "shrink", Edit: edit("{ms: {replicas: 1}, recycler: null}")},
				{Name: "delete", Delete: true},
			},
		},
	}
}
