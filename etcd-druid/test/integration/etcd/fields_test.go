package etcd_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const (
	smallResources = "{requests: {cpu: 10m}}"
	largeResources = "{limits: {memory: 1Gi}}"
)

// everyField gives the kit values for each field of the spec. The kit checks that each value has an effect.
func everyField(t *testing.T) testkit.Fields[*v1alpha1.Etcd] {
	table := fieldTable{byPath: map[string]testkit.Field{}}

	addClusterFields(table)
	addPodFields(table)
	addServerFields(table)
	addTLSFields(table)
	addAddressFields(table)
	addBackupFields(table)

	objects := tlsSecrets(t, "a")
	ca := objects[0].(*corev1.Secret)
	objects = append(objects, secret("a-ca-copy", ca.Data), storeSecret("s3"), storeSecret("other"))

	return testkit.Fields[*v1alpha1.Etcd]{Resource: etcdWith("{replicas: 1}"), Objects: objects, ByPath: table.byPath}
}

// fieldTable adds fields to a map. Its copies share the map, and differ in the settings that they give a field.
type fieldTable struct {
	byPath   map[string]testkit.Field
	settings testkit.Field
}

// with returns a table whose fields are tried on top of this spec.
func (f fieldTable) with(spec string) fieldTable {
	f.settings.With = spec

	return f
}

// announced returns a table whose fields may show their effect only in a condition or an event.
func (f fieldTable) announced() fieldTable {
	f.settings.Announced = true

	return f
}

// refused returns a table whose values the operator must refuse.
func (f fieldTable) refused() fieldTable {
	f.settings.Refused = true

	return f
}

// add takes a path below spec, and values in YAML.
func (f fieldTable) add(path string, values ...string) {
	entry := f.settings
	entry.Values = values

	f.byPath["spec."+path] = entry
}

func addClusterFields(table fieldTable) {
	table.add("replicas", "2", "0")
	table.announced().add("recoverQuorumAfter", "1h", "2h")
	table.add("networkPolicy.disabled", "true", "false")
	table.add("networkPolicy.clientsFrom", "[{namespaceSelector: {}}]", "[{ipBlock: {cidr: 192.0.2.0/24}}]")
	table.add("storageCapacity", "20Gi", "30Gi")
	table.add("storageClass", "fast", "slow")
	table.add("volumeClaimTemplate", "data", "main")
	table.add("memberNamePrefix", "east", "west")
	table.add("externallyManagedMemberAddresses", "[192.0.2.1]", "[192.0.2.2]")
	table.add("sharedConfig.autoCompactionMode", "revision", "periodic")
	table.add("sharedConfig.autoCompactionRetention", "1h", "5m")
}

func addPodFields(table fieldTable) {
	table.add("labels", "{a: b}", "{c: d}")
	table.add("annotations", "{a: b}", "{c: d}")
	table.add("imagePullSecrets", "[{name: a}]", "[{name: b}]")
	table.add("serviceAccountAnnotations", "{a: b}", "{c: d}")
	table.add("selector", "{matchLabels: {a: b}}", "{matchLabels: {c: d}}")
	table.add("priorityClassName", "system-cluster-critical", "system-node-critical")
	table.add("runAsRoot", "true", "false")
	table.add("volumes", "[{name: a, emptyDir: {}}]", "[{name: b, emptyDir: {}}]")
	table.add("schedulingConstraints.nodeSelector", "{a: b}", "{c: d}")
	table.add("schedulingConstraints.affinity", requireNodeLabel("a"), requireNodeLabel("b"))
	table.add("schedulingConstraints.tolerations", "[{key: a, operator: Exists}]", "[{key: b, operator: Exists}]")
	table.add("schedulingConstraints.topologySpreadConstraints", spreadOver("a"), spreadOver("b"))
}

func requireNodeLabel(key string) string {
	return "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"{nodeSelectorTerms: [{matchExpressions: [{key: " + key + ", operator: Exists}]}]}}}"
}

func addServerFields(table fieldTable) {
	table.add("etcd.image", "example.invalid/etcd:v3.6.2", "example.invalid/etcd:v3.6.3")
	table.add("etcd.resources", smallResources, largeResources)
	table.add("etcd.env", "[{name: A, value: a}]", "[{name: B, value: b}]")
	table.add("etcd.clientPort", "3379", "4379")
	table.add("etcd.serverPort", "3380", "4380")
	table.add("etcd.wrapperPort", "9096", "9097")
	table.add("etcd.quota", "1Gi", "2Gi")
	table.add("etcd.snapshotCount", "100", "200")
	table.add("etcd.metrics", "extensive", "basic")
	table.add("etcd.enableGRPCGateway", "true", "false")
	table.add("etcd.backendBboltFreelistType", "map", "array")
	table.add("etcd.heartbeatDuration", "5s", "20s")
	table.add("etcd.authSecretRef", "{name: a}", "{name: b}")
	table.add("etcd.clientService.labels", "{a: b}", "{c: d}")
	table.add("etcd.clientService.annotations", "{a: b}", "{c: d}")
	table.add("etcd.clientService.trafficDistribution", "PreferClose", "PreferSameNode")

	withVolume := table.with("{volumes: [{name: a, emptyDir: {}}]}")
	withVolume.add("etcd.volumeMounts", "[{name: a, mountPath: /a}]", "[{name: a, mountPath: /b}]")

	upkeep := table.announced()
	upkeep.add("etcd.defragmentationSchedule", "'0 1 29 2 *'", "'0,30 1 29 2 *'")
	upkeep.add("etcd.defragmentationThreshold", "1Gi", "0")
	upkeep.add("etcd.etcdDefragTimeout", "1m", "2m")
}

func addTLSFields(table fieldTable) {
	table.with("{certificates: {peer: true}}").add("certificates.client", "true", "false")

	issued := table.with("{certificates: {client: true}}").announced()
	issued.add("certificates.peer", "true", "false")
	issued.add("certificates.hosts", "[a.example]", "[192.0.2.1]")
	issued.add("certificates.validity", "100h", "200h")
	issued.add("certificates.caValidity", "100h", "200h")
	issued.add("certificates.overlap", "100h", "200h")

	const secrets = "{tlsCASecretRef: {name: a-ca}, serverTLSSecretRef: {name: a-server}}"

	tableByPort := map[string]fieldTable{
		"etcd.clientUrlTls": table.with("{etcd: {clientUrlTls: " + secrets + "}}"),
		"etcd.peerUrlTls":   table.with("{etcd: {peerUrlTls: " + secrets + "}}"),
		"backup.tls":        table.with("{backup: {tls: " + secrets + ", " + s3Store + "}}"),
	}

	for port, secured := range tableByPort {
		secured.add(port+".tlsCASecretRef.name", "a-ca-copy")
		secured.add(port+".tlsCASecretRef.dataKey", "bundle.crt", "ca.crt")
		secured.add(port+".serverTLSSecretRef", "{name: a-client}")
		secured.add(port+".clientTLSSecretRef", "{name: a-client}", "{name: a-server}")
	}

	// The backup port's CA is unsupported, so its namespace is only reported.
	tableByPort["etcd.clientUrlTls"].refused().add("etcd.clientUrlTls.tlsCASecretRef.namespace", "elsewhere")
	tableByPort["etcd.peerUrlTls"].refused().add("etcd.peerUrlTls.tlsCASecretRef.namespace", "elsewhere")
	tableByPort["backup.tls"].add("backup.tls.tlsCASecretRef.namespace", "elsewhere")

	withPeerTLS := table.with("{etcd: {peerUrlTls: " + tlsOf("a") + "}}")
	withPeerTLS.add("etcd.peerUrlTls.skipClientSANVerification", "true", "false")
}

func addAddressFields(table fieldTable) {
	const oneMember = "{members: [{name: db-0, urls: ['http://a:1']}]}"

	for _, list := range []string{"clientURLs", "peerURLs"} {
		at := "etcd.additionalAdvertisedURLs." + list

		advertised := table.with("{etcd: {additionalAdvertisedURLs: {" + list + ": " + oneMember + "}}}")
		advertised.add(at+".members[].name", "db-1")
		advertised.add(at+".members[].urls", "['http://b:1']")
		advertised.add(at+".overrideDefaultURL", "true", "false")
	}

	olderForm := table.with("{etcd: {additionalAdvertisePeerURLs: [{memberName: db-0, urls: ['http://a:1']}]}}")
	olderForm.add("etcd.additionalAdvertisePeerURLs[].memberName", "db-1")
	olderForm.add("etcd.additionalAdvertisePeerURLs[].urls", "['http://b:1']")

	joining := table.announced().with(`{etcd: {bootstrapWithExistingCluster: {
		clientEndpoints: ['http://a:1'], members: [{name: a, peerUrls: ['http://a:2']}]}}}`)
	joining.add("etcd.bootstrapWithExistingCluster.clientEndpoints", "['http://b:1']")
	joining.add("etcd.bootstrapWithExistingCluster.members[].name", "b")
	joining.add("etcd.bootstrapWithExistingCluster.members[].peerUrls", "['http://b:2']")
}

func addBackupFields(table fieldTable) {
	table.add("backup.image", "example.invalid/agent:2", "example.invalid/agent:3")
	table.add("backup.resources", smallResources, largeResources)

	withVolume := table.with("{volumes: [{name: a, emptyDir: {}}], backup: {" + s3Store + "}}")
	withVolume.add("backup.volumeMounts", "[{name: a, mountPath: /a}]", "[{name: a, mountPath: /b}]")

	withStore := table.with("{backup: {" + s3Store + "}}")
	withStore.add("backup.env", "[{name: A, value: a}]", "[{name: B, value: b}]")
	withStore.add("backup.port", "8081", "8082")
	withStore.add("backup.enableProfiling", "true", "false")
	withStore.add("backup.fullSnapshotSchedule", "'0 1 * * 0'", "'0,30 1 * * *'")
	withStore.add("backup.etcdSnapshotTimeout", "1m", "2m")
	withStore.add("backup.deltaSnapshotPeriod", "10s", "30s")
	withStore.add("backup.deltaSnapshotMemoryLimit", "1Mi", "2Mi")
	withStore.add("backup.deltaSnapshotRetentionPeriod", "1h", "2h")
	withStore.add("backup.garbageCollectionPolicy", "Exponential", "LimitBased")
	withStore.add("backup.garbageCollectionPeriod", "1h", "2h")
	withStore.add("backup.maxBackupsLimitBasedGC", "3", "4")
	withStore.add("backup.compression.enabled", "false", "true")
	withStore.add("backup.compression.policy", "lzw", "zlib")
	withStore.add("backup.leaderElection.reelectionPeriod", "1s", "2s")
	withStore.add("backup.leaderElection.etcdConnectionTimeout", "1s", "2s")
	withStore.add("backup.snapshotCompaction.eventsThreshold", "10", "20")
	withStore.add("backup.snapshotCompaction.triggerFullSnapshotThreshold", "10", "20")
	withStore.add("backup.snapshotCompaction.resources", smallResources, largeResources)
	withStore.add("backup.store.prefix", "b")
	withStore.add("backup.store.provider", "local", "S3")
	withStore.add("backup.store.container", "one", "two")
	withStore.add("backup.store.endpointOverride", "'http://a:1'", "'http://b:1'")
	withStore.add("backup.store.secretRef", "{name: other}")
}
