package etcd

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// everyField gives the kit values for each field of the spec.
func everyField(t *testing.T) testkit.Fields[*v1alpha1.Etcd] {
	fields := map[string]testkit.Field{}
	with := func(yaml, path string, values ...string) {
		fields["spec."+path] = testkit.Field{With: yaml, Values: values}
	}
	set := func(path string, values ...string) { with("", path, values...) }
	announced := func(yaml, path string, values ...string) {
		fields["spec."+path] = testkit.Field{With: yaml, Values: values, Announced: true}
	}

	const (
		small = "{requests: {cpu: 10m}}"
		large = "{limits: {memory: 1Gi}}"
	)

	set("replicas", "2", "0")
	announced("", "recoverQuorumAfter", "1h", "2h")
	with("{certificates: {peer: true}}", "certificates.client", "true", "false")
	announced("{certificates: {client: true}}", "certificates.peer", "true", "false")
	announced("{certificates: {client: true}}", "certificates.hosts", "[a.example]", "[192.0.2.1]")

	for _, duration := range []string{"validity", "caValidity", "overlap"} {
		announced("{certificates: {client: true}}", "certificates."+duration, "100h", "200h")
	}

	set("networkPolicy.disabled", "true", "false")
	set("networkPolicy.clientsFrom", "[{namespaceSelector: {}}]", "[{ipBlock: {cidr: 192.0.2.0/24}}]")
	set("labels", "{a: b}", "{c: d}")
	set("annotations", "{a: b}", "{c: d}")
	set("imagePullSecrets", "[{name: a}]", "[{name: b}]")
	set("serviceAccountAnnotations", "{a: b}", "{c: d}")
	set("schedulingConstraints.nodeSelector", "{a: b}", "{c: d}")
	set("selector", "{matchLabels: {a: b}}", "{matchLabels: {c: d}}")
	set("priorityClassName", "system-cluster-critical", "system-node-critical")
	set("runAsRoot", "true", "false")
	set("storageCapacity", "20Gi", "30Gi")
	set("storageClass", "fast", "slow")
	set("volumeClaimTemplate", "data", "main")
	set("volumes", "[{name: a, emptyDir: {}}]", "[{name: b, emptyDir: {}}]")
	set("memberNamePrefix", "east", "west")
	set("externallyManagedMemberAddresses", "[192.0.2.1]", "[192.0.2.2]")
	set("schedulingConstraints.affinity", nodeAffinity("a"), nodeAffinity("b"))
	set("schedulingConstraints.tolerations", "[{key: a, operator: Exists}]", "[{key: b, operator: Exists}]")
	set("schedulingConstraints.topologySpreadConstraints", spread("a"), spread("b"))
	set("sharedConfig.autoCompactionMode", "revision", "periodic")
	set("sharedConfig.autoCompactionRetention", "1h", "5m")

	set("etcd.image", "example.invalid/etcd:v3.6.2", "example.invalid/etcd:v3.6.3")
	set("etcd.resources", small, large)
	set("etcd.env", "[{name: A, value: a}]", "[{name: B, value: b}]")
	with("{volumes: [{name: a, emptyDir: {}}]}", "etcd.volumeMounts", "[{name: a, mountPath: /a}]", "[{name: a, mountPath: /b}]")
	set("etcd.clientPort", "3379", "4379")
	set("etcd.serverPort", "3380", "4380")
	set("etcd.wrapperPort", "9096", "9097")
	set("etcd.quota", "1Gi", "2Gi")
	set("etcd.snapshotCount", "100", "200")
	set("etcd.metrics", "extensive", "basic")
	set("etcd.enableGRPCGateway", "true", "false")
	set("etcd.backendBboltFreelistType", "map", "array")
	set("etcd.heartbeatDuration", "5s", "20s")
	announced("", "etcd.defragmentationSchedule", "'0 1 29 2 *'", "'0,30 1 29 2 *'")
	announced("", "etcd.defragmentationThreshold", "1Gi", "0")
	announced("", "etcd.etcdDefragTimeout", "1m", "2m")
	set("etcd.authSecretRef", "{name: a}", "{name: b}")
	set("etcd.clientService.labels", "{a: b}", "{c: d}")
	set("etcd.clientService.annotations", "{a: b}", "{c: d}")
	set("etcd.clientService.trafficDistribution", "PreferClose", "PreferSameNode")

	for listener, yaml := range map[string]string{
		"etcd.clientUrlTls": "{etcd: {clientUrlTls: %s}}",
		"etcd.peerUrlTls":   "{etcd: {peerUrlTls: %s}}",
		"backup.tls":        "{backup: {tls: %s, " + s3Store + "}}",
	} {
		secured := fmt.Sprintf(yaml, "{tlsCASecretRef: {name: a-ca}, serverTLSSecretRef: {name: a-server}}")
		with(secured, listener+".tlsCASecretRef.name", "a-ca-copy")

		fields["spec."+listener+".tlsCASecretRef.namespace"] = testkit.Field{
			With:    secured,
			Values:  []string{"elsewhere"},
			Refused: listener != "backup.tls",
		}

		with(secured, listener+".tlsCASecretRef.dataKey", "bundle.crt", "ca.crt")
		with(secured, listener+".serverTLSSecretRef", "{name: a-client}")
		with(secured, listener+".clientTLSSecretRef", "{name: a-client}", "{name: a-server}")
	}

	with("{etcd: {peerUrlTls: "+tlsOf("a")+"}}", "etcd.peerUrlTls.skipClientSANVerification", "true", "false")

	for _, list := range []string{"clientURLs", "peerURLs"} {
		advertised := "{etcd: {additionalAdvertisedURLs: {" + list + ": {members: [{name: db-0, urls: ['http://a:1']}]}}}}"
		path := "etcd.additionalAdvertisedURLs." + list
		with(advertised, path+".members[].name", "db-1")
		with(advertised, path+".members[].urls", "['http://b:1']")
		with(advertised, path+".overrideDefaultURL", "true", "false")
	}

	const advertised = "{etcd: {additionalAdvertisePeerURLs: [{memberName: db-0, urls: ['http://a:1']}]}}"
	with(advertised, "etcd.additionalAdvertisePeerURLs[].memberName", "db-1")
	with(advertised, "etcd.additionalAdvertisePeerURLs[].urls", "['http://b:1']")
	const joining = "{etcd: {bootstrapWithExistingCluster: {clientEndpoints: ['http://a:1'], members: [{name: a, peerUrls: ['http://a:2']}]}}}"
	announced(joining, "etcd.bootstrapWithExistingCluster.clientEndpoints", "['http://b:1']")
	announced(joining, "etcd.bootstrapWithExistingCluster.members[].name", "b")
	announced(joining, "etcd.bootstrapWithExistingCluster.members[].peerUrls", "['http://b:2']")

	set("backup.image", "example.invalid/agent:2", "example.invalid/agent:3")
	set("backup.resources", small, large)
	const stored = "{backup: {" + s3Store + "}}"
	with(stored, "backup.env", "[{name: A, value: a}]", "[{name: B, value: b}]")
	with("{volumes: [{name: a, emptyDir: {}}], backup: {"+s3Store+"}}", "backup.volumeMounts", "[{name: a, mountPath: /a}]", "[{name: a, mountPath: /b}]")
	with(stored, "backup.port", "8081", "8082")
	with(stored, "backup.enableProfiling", "true", "false")
	with(stored, "backup.fullSnapshotSchedule", "'0 1 * * 0'", "'0,30 1 * * *'")
	with(stored, "backup.etcdSnapshotTimeout", "1m", "2m")
	with(stored, "backup.deltaSnapshotPeriod", "10s", "30s")
	with(stored, "backup.deltaSnapshotMemoryLimit", "1Mi", "2Mi")
	with(stored, "backup.deltaSnapshotRetentionPeriod", "1h", "2h")
	with(stored, "backup.garbageCollectionPolicy", "Exponential", "LimitBased")
	with(stored, "backup.garbageCollectionPeriod", "1h", "2h")
	with(stored, "backup.maxBackupsLimitBasedGC", "3", "4")
	with(stored, "backup.compression.enabled", "false", "true")
	with(stored, "backup.compression.policy", "lzw", "zlib")
	with(stored, "backup.leaderElection.reelectionPeriod", "1s", "2s")
	with(stored, "backup.leaderElection.etcdConnectionTimeout", "1s", "2s")
	with(stored, "backup.snapshotCompaction.eventsThreshold", "10", "20")
	with(stored, "backup.snapshotCompaction.triggerFullSnapshotThreshold", "10", "20")
	with(stored, "backup.snapshotCompaction.resources", small, large)
	with(stored, "backup.store.prefix", "b")
	with(stored, "backup.store.provider", "local", "S3")
	with(stored, "backup.store.container", "one", "two")
	with(stored, "backup.store.endpointOverride", "'http://a:1'", "'http://b:1'")
	with(stored, "backup.store.secretRef", "{name: other}")

	objects := tlsSecrets(t, "a")
	objects = append(objects, secret("a-ca-copy", objects[0].(*corev1.Secret).Data), storeSecret("s3"), storeSecret("other"))

	return testkit.Fields[*v1alpha1.Etcd]{Resource: etcdWith("{replicas: 1}"), Objects: objects, ByPath: fields}
}

func nodeAffinity(key string) string {
	return "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: " + key + ", operator: Exists}]}]}}}"
}

func spread(key string) string {
	return "[{maxSkew: 1, topologyKey: " + key + ", whenUnsatisfiable: ScheduleAnyway}]"
}
