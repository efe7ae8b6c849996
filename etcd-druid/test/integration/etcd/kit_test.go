package etcd_test

import (
	"slices"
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

func TestKit(t *testing.T) {
	kit := suite
	kit.Fields = everyField(t)
	kit.Fit = podsettings.Fit
	kit.Scenarios = scenarios(t)

	kit.Run(t)
}

func editStep(spec string) step {
	return step{Name: spec, Edit: setting(spec)}
}

func wipeStep(name, pod string) step {
	return step{Name: name, Disturb: func(members *model) { members.Wipe(members.VolumeOf(pod)) }}
}

func scenarios(t *testing.T) []scenario {
	// A plain peer URL, here for a member that never runs, turns off the default of peer TLS.
	const plainPeers = "etcd: {additionalAdvertisePeerURLs: [{memberName: db-4, urls: ['http://a:1']}]}"

	three := etcdWith("{replicas: 3}")
	threeWithTLS := etcdWith("{replicas: 3, etcd: {clientUrlTls: " + tlsOf("a") + ", peerUrlTls: " + tlsOf("b") + "}}")
	secrets := slices.Concat(tlsSecrets(t, "a"), tlsSecrets(t, "b"))

	badImage := editStep("{etcd: {image: " + kitmodel.Unpullable + "}}")
	badImage.Stalls = true

	return []scenario{
		{
			Name:     "create",
			Resource: threeWithTLS,
			Objects:  secrets,
		},
		{
			Name:     "scale out",
			Resource: etcdWith("{replicas: 1}"),
			Steps:    []step{editStep("{replicas: 3}")},
		},
		{
			Name:     "scale in and out again",
			Resource: three,
			Steps:    []step{editStep("{replicas: 1}"), editStep("{replicas: 2}")},
		},
		{
			Name:     "hibernate",
			Resource: three,
			Steps:    []step{editStep("{replicas: 0}"), editStep("{replicas: 3}")},
		},
		{
			Name:     "roll",
			Resource: three,
			Steps:    []step{badImage, editStep("{" + etcdVersion("3.6.2") + "}")},
		},
		{
			Name:     "change Secrets and grow",
			Resource: etcdWith("{replicas: 1, etcd: {quota: 4Gi, clientUrlTls: " + tlsOf("a") + "}}"),
			Objects:  slices.Concat(secrets, tlsSecrets(t, "c")),
			Steps: []step{
				{Name: "other Secrets", Edit: setting("{etcd: {clientUrlTls: " + tlsOf("c") + "}}")},
				editStep("{storageCapacity: 20Gi}"),
			},
		},
		{
			Name:     "replace a member",
			Resource: three,
			Steps: []step{
				wipeStep("wipe", "db-0"),
				{Name: "corrupt", Disturb: func(members *model) { members.Corrupt(members.VolumeOf("db-2")) }},
			},
		},
		{
			Name:     "come back from the store",
			Resource: etcdWith(oneWithBackup),
			Objects:  []client.Object{storeSecret("s3")},
			Steps:    []step{wipeStep("wipe all", "db-0")},
		},
		{
			Name:     "issue and rotate",
			Resource: etcdWith("{replicas: 1, certificates: {client: true, overlap: 0s}}"),
			Steps:    []step{{Name: "rotate", Edit: annotating(v1alpha1.RotateCAAnnotation, "now")}},
		},
		{
			Name:     "secure the peers",
			Resource: etcdWith("{replicas: 2, " + plainPeers + "}"),
			Steps:    []step{editStep("{certificates: {peer: true}, etcd: {additionalAdvertisePeerURLs: null}}")},
		},
		{
			Name:     "upgrade and heal",
			Resource: etcdWith("{replicas: 1, " + etcdVersion("3.6.11") + "}"),
			Steps: []step{
				editStep("{" + etcdVersion("3.7.0") + "}"),
				{Name: "fill", Disturb: func(members *model) { members.Grow(0, 8<<30) }},
			},
		},
		{
			Name:     "move in",
			Given:    startOldCluster,
			Resource: etcdWith("{replicas: 1, " + joinOldCluster + "}"),
		},
		{
			Name:     "take over",
			Given:    startOldCluster,
			Resource: etcdWith("{replicas: 1, " + joinOldCluster + "}"),
			Steps: []step{
				{Name: "drop", Edit: func(db *v1alpha1.Etcd) { db.Spec.Etcd.BootstrapWithExistingCluster = nil }},
			},
		},
		{
			Name:     "delete",
			Resource: threeWithTLS,
			Objects:  secrets,
			Steps:    []step{{Name: "delete", Delete: true}},
		},
	}
}
