package integration_test

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestKit(t *testing.T) {
	for name, run := range map[string]func(*testing.T){
		"DorisCluster":                  classicKit,
		"DorisDisaggregatedCluster":     disaggregatedKit,
		"DorisDisaggregatedMetaService": metaServiceKit,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t)
		})
	}
}

func edit[R component.Resource](name, spec string) testkit.Step[R, *model] {
	return testkit.Step[R, *model]{Name: name, Edit: editing[R](spec)}
}

func stalling[R component.Resource](step testkit.Step[R, *model]) testkit.Step[R, *model] {
	step.Stalls = true
	return step
}

func load(m *model) { m.Must(m.CreateTable("t", 4, 3)) }

func classicKit(t *testing.T) {
	type steps = []testkit.Step[*classic, *model]
	edit := edit[*classic]
	kit := classicSuite()
	everything := cluster(1, 1, `{rootPasswordSecretRef: {name: root}, brokerSpec: {image: 'broker:1'},
		cnSpec: {image: 'be:1', configMapInfo: {configMapName: cn}, autoScalingPolicy: {maxReplicas: 2}}}`)
	objects := []client.Object{secret("root", "password", "first-password", "next", "second-password"), configMap("cn", "be.conf", "be_node_role = computation")}
	kit.Scenarios = []testkit.Scenario[*classic, *model]{
		{Name: "create", Resource: everything, Objects: objects},
		{
			Name:     "BEs in and out",
			Resource: cluster(1, 5),
			Steps: steps{
				{Name: "load", Disturb: load},
				edit("to 3", "{beSpec: {replicas: 3}}"),
				stalling(edit("none left", "{beSpec: {replicas: 0}}")),
				edit("to 4", "{beSpec: {replicas: 4}}"),
			},
		},
		{
			Name:     "the pods' account",
			Resource: cluster(1, 1, "{rootPasswordSecretRef: {name: root}, authSecret: login}"),
			Objects:  []client.Object{objects[0], secret("login", "username", "doris-ops", "password", "for-the-pods")},
		},
		{
			Name:     "FEs in and out",
			Resource: cluster(4, 0),
			Steps:    steps{edit("to 2", "{feSpec: {replicas: 2}}"), edit("to 3", "{feSpec: {replicas: 3}}")},
		},
		{
			Name:     "upgrade",
			Resource: cluster(3, 3),
			Steps: steps{
				{Name: "load", Disturb: load},
				stalling(edit("bad image", "{beSpec: {image: '"+simulator.Unpullable+"'}}")),
				edit("good image", "{beSpec: {image: 'be:2'}, feSpec: {image: 'fe:2'}}"),
			},
		},
		{
			Name:     "empty fe-0",
			Resource: cluster(3, 0),
			Steps: steps{
				{
					Name: "wipe it in an outage",
					Disturb: func(m *model) {
						m.Crash("db-fe-1", "db-fe-2")
						m.Wipe("db-fe-0")
					},
					Stalls: true,
				},
				{Name: "the others return", Disturb: func(m *model) { m.Revive("db-fe-1", "db-fe-2") }},
			},
		},
		{
			Name:     "rotate, grow, remove and delete",
			Resource: everything,
			Objects:  objects,
			Steps: steps{
				edit("rotate", "{rootPasswordSecretRef: {key: next}}"),
				edit("grow",
					"{beSpec: {persistentVolumes: [{name: data, persistentVolumeClaimSpec: {resources: {requests: "+
						"{storage: 2Gi}}}}]}}"),
				edit("remove groups", "{cnSpec: null, brokerSpec: null}"), {Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = classicFields()
	kit.Run(t)
}

func disaggregatedKit(t *testing.T) {
	type steps = []testkit.Step[*disaggregatedCluster, *model]
	edit := edit[*disaggregatedCluster]
	kit := withMetaService(disaggregatedSuite())
	const group = "{uniqueId: a, image: 'be:1', replicas: 2}"
	kit.Scenarios = []testkit.Scenario[*disaggregatedCluster, *model]{
		{
			Name:     "create",
			Resource: cloud("{computeGroups: [" + group + "], authSecret: login}"),
			Objects:  []client.Object{secret("login", "username", "root", "password", "")},
		},
		{
			Name:     "compute groups",
			Resource: cloud("{enableDecommission: true, computeGroups: [" + group + "]}"),
			Steps: steps{
				edit("add", "{computeGroups: ["+group+", {uniqueId: b_c, image: 'be:1'}]}"),
				edit("shrink and remove", "{computeGroups: [{uniqueId: a, replicas: 1}]}"),
				edit("upgrade",
					"{metaService: {image: 'ms:2'}, feSpec: {image: 'fe:2'}, computeGroups: [{uniqueId: a, "+
						"image: 'be:2'}]}"),
				{Name: "delete", Delete: true},
			},
		},
		{
			Name:     "create with disMS",
			Resource: registered("{computeClusters: [{name: a, image: 'be:1'}]}"),
			Objects:  registeredObjects(),
		},
		{
			Name: "keys and clusters with disMS",
			Resource: registered(
				"{computeClusters: [{name: a, image: 'be:1', replicas: 2}, {name: b, image: 'be:1'}]}"),
			Objects: registeredObjects(),
			Steps: steps{
				edit("new keys", "{instanceConfigMap: rotated}"), edit("shrink and remove",
					"{computeClusters: [{name: a, replicas: 1}]}"), {Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = disaggregatedFields()
	kit.Run(t)
}

func metaServiceKit(t *testing.T) {
	edit := edit[*metaService]
	kit := metaServiceSuite()
	resource := named[metaService]("{ms: {image: 'ms:1'}, recycler: {image: 'ms:1'}}")
	kit.Scenarios = []testkit.Scenario[*metaService, *model]{
		{Name: "create", Resource: resource},
		{
			Name:     "upgrade, shrink and delete",
			Resource: resource,
			Steps: []testkit.Step[*metaService, *model]{
				edit("upgrade", "{ms: {image: 'ms:2'}}"), edit("shrink", "{ms: {replicas: 1}, recycler: null}"), {Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = metaServiceFields()
	kit.Run(t)
}
