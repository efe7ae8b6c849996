package etcd

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	scenario = testkit.Scenario[*v1alpha1.Etcd, *model]
	step     = testkit.Step[*v1alpha1.Etcd, *model]
)

// plainPeers gives a member that never runs an address of its own, which keeps the default of peer TLS away.
const plainPeers = "etcd: {additionalAdvertisePeerURLs: [{memberName: db-4, urls: ['http://a:1']}]}"

func TestKit(t *testing.T) {
	edit := func(spec string) step { return step{Name: spec, Edit: setting(spec)} }
	secured := etcdWith("{replicas: 3, etcd: {clientUrlTls: " + tlsOf("a") + ", peerUrlTls: " + tlsOf("b") + "}}")
	plain := etcdWith("{replicas: 3}")
	secrets := tlsSecrets(t, "a", "b", "c")
	badImage := edit("{etcd: {image: " + kitmodel.Unpullable + "}}")
	badImage.Stalls = true

	kit := suite
	kit.Fields = everyField(t)
	kit.Fit = podsettings.Fit
	kit.Scenarios = []scenario{
		{Name: "create", Resource: secured, Objects: secrets[:6]},
		{Name: "scale out", Resource: etcdWith("{replicas: 1}"), Steps: []step{edit("{replicas: 3}")}},
		{Name: "scale in and out again", Resource: plain, Steps: []step{edit("{replicas: 1}"), edit("{replicas: 2}")}},
		{Name: "hibernate", Resource: plain, Steps: []step{edit("{replicas: 0}"), edit("{replicas: 3}")}},
		{
			Name:     "roll",
			Resource: plain,
			Steps:    []step{badImage, edit("{etcd: {image: 'example.invalid/etcd:v3.6.2'}}")},
		},
		{
			Name:     "change Secrets and grow",
			Resource: etcdWith("{replicas: 1, etcd: {quota: 4Gi, clientUrlTls: " + tlsOf("a") + "}}"),
			Objects:  secrets,
			Steps: []step{
				edit("{etcd: {clientUrlTls: " + tlsOf("c") + "}}"), edit("{storageCapacity: 20Gi}"),
			},
		},
		{
			Name:     "replace a member",
			Resource: plain,
			Steps: []step{
				{Name: "wipe", Disturb: func(m *model) { m.Wipe(m.VolumeOf("db-0")) }},
				{Name: "corrupt", Disturb: func(m *model) { m.Corrupt(m.VolumeOf("db-2")) }},
			},
		},
		{
			Name:     "come back from the store",
			Resource: etcdWith("{replicas: 1, backup: {" + s3Store + "}}"),
			Objects:  []client.Object{storeSecret("s3")},
			Steps: []step{
				{Name: "wipe all", Disturb: func(m *model) { m.Wipe(m.VolumeOf("db-0")) }},
			},
		},
		{
			Name:     "issue and rotate",
			Resource: etcdWith("{replicas: 1, certificates: {client: true, overlap: 0s}}"),
			Steps: []step{
				{Name: "rotate", Edit: annotating(v1alpha1.RotateCAAnnotation, "now")},
			},
		},
		{
			Name:     "secure the peers",
			Resource: etcdWith("{replicas: 2, " + plainPeers + "}"),
			Steps: []step{
				edit("{certificates: {peer: true}, etcd: {additionalAdvertisePeerURLs: null}}"),
			},
		},
		{
			Name:     "upgrade and heal",
			Resource: etcdWith("{replicas: 1, etcd: {image: 'example.invalid/etcd:v3.6.11'}}"),
			Steps: []step{
				edit("{etcd: {image: 'example.invalid/etcd:v3.7.0'}}"), {
					Name:    "fill",
					Disturb: func(m *model) { m.Grow(0, 8<<30) },
				},
			},
		},
		{Name: "move in", Given: startHost, Resource: etcdWith("{replicas: 1, " + joinHost + "}")},
		{
			Name:     "take over",
			Given:    startHost,
			Resource: etcdWith("{replicas: 1, " + joinHost + "}"),
			Steps:    []step{{Name: "drop", Edit: dropHost}},
		},
		{Name: "delete", Resource: secured, Objects: secrets[:6], Steps: []step{{Name: "delete", Delete: true}}},
	}

	kit.Run(t)
}
