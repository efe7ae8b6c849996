package api_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const tlsSecrets = "{tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: server}}"

func TestAcceptedSpecs(t *testing.T) {
	specs := []string{
		"",
		"labels: {}, etcd: {}, backup: {}",
		"storageCapacity: 34359738368, etcd: {quota: 8589934592}",
		"storageCapacity: 1.5Gi, etcd: {quota: 1073741824}, backup: {deltaSnapshotMemoryLimit: 1e8}",
		"etcd: {clientPort: 2380, serverPort: 2379, wrapperPort: 65535}",
		"etcd: {etcdDefragTimeout: 1h30m, heartbeatDuration: 0.5s}",
		"backup: {deltaSnapshotPeriod: 0s, garbageCollectionPeriod: 12h}",
		"backup: {deltaSnapshotPeriod: 5m}",
		"backup: {store: {prefix: p, provider: S3, container: my.bucket, endpointOverride: 'http://minio:9000'}}",
		"backup: {store: {prefix: p, provider: s3}}",
		"backup: {store: {prefix: p, provider: OpenStack}}",
		"sharedConfig: {autoCompactionRetention: '12'}",
		"sharedConfig: {autoCompactionMode: periodic, autoCompactionRetention: 1h30m}",
		"sharedConfig: {autoCompactionMode: revision, autoCompactionRetention: '50000000'}",
		"sharedConfig: {autoCompactionMode: revision}",
		"etcd: {clientUrlTls: {tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: server}, " +
			"clientTLSSecretRef: {}}}",
		"etcd: {additionalAdvertisePeerURLs: [{memberName: main-0, urls: ['http://10.0.0.1:2380', " +
			"'http://[fd00::1]:2380']}]}",
		"etcd: {peerUrlTls: " + tlsSecrets + ", additionalAdvertisedURLs: {peerURLs: " +
			"{members: [{name: main-12, urls: ['https://a:1']}]}}}",
		"memberNamePrefix: eu, etcd: {additionalAdvertisedURLs: {clientURLs: " +
			"{members: [{name: eu-main-1, urls: ['http://a:1']}]}}}",
		"etcd: {bootstrapWithExistingCluster: {members: [{name: a, peerUrls: ['http://a:2380']}], " +
			"clientEndpoints: ['http://a']}}",
	}

	for _, spec := range specs {
		t.Run(spec, func(t *testing.T) {
			NewWithT(t).Expect(dryRunSpec(t, spec)).To(Succeed())
		})
	}
}

func TestRefusedSpecs(t *testing.T) {
	tests := []struct {
		spec   string
		field  string
		remedy string
	}{
		{
			spec:   "storageCapacity: 10GB",
			field:  "spec.storageCapacity",
			remedy: "such as 16Gi",
		},
		{
			spec:   "storageCapacity: 0",
			field:  "spec.storageCapacity",
			remedy: "positive",
		},
		{
			spec:   "storageCapacity: -1Gi",
			field:  "spec.storageCapacity",
			remedy: "positive",
		},
		{
			spec:   "etcd: {quota: '1e-999999999'}",
			field:  "spec.etcd.quota",
			remedy: "such as 8Gi",
		},
		{
			spec:   "etcd: {quota: 1e1.5}",
			field:  "spec.etcd.quota",
			remedy: "such as 8Gi",
		},
		{
			spec:   "etcd: {resources: {limits: {memory: 1GB}}}",
			field:  "spec.etcd.resources.limits.memory",
			remedy: "should match",
		},
		{
			spec:   "backup: {deltaSnapshotMemoryLimit: ''}",
			field:  "spec.backup.deltaSnapshotMemoryLimit",
			remedy: "positive",
		},
		{
			spec:   "etcd: {etcdDefragTimeout: 1d}",
			field:  "spec.etcd.etcdDefragTimeout",
			remedy: "such as 15m",
		},
		{
			spec:   "etcd: {heartbeatDuration: -5s}",
			field:  "spec.etcd.heartbeatDuration",
			remedy: "such as 10s",
		},
		{
			spec:   "backup: {deltaSnapshotPeriod: '20', garbageCollectionPeriod: 1h}",
			field:  "spec.backup.deltaSnapshotPeriod",
			remedy: "such as 20s",
		},
		{
			spec:   "backup: {deltaSnapshotPeriod: 1h, garbageCollectionPeriod: 60m}",
			field:  "spec.backup.garbageCollectionPeriod",
			remedy: "longer than deltaSnapshotPeriod",
		},
		{
			spec:   "etcd: {clientPort: 0}",
			field:  "spec.etcd.clientPort",
			remedy: "1 to 65535",
		},
		{
			spec:   "backup: {port: 65536}",
			field:  "spec.backup.port",
			remedy: "1 to 65535",
		},
		{
			spec:   "etcd: {clientPort: 2380}",
			field:  "spec.etcd",
			remedy: "must all differ",
		},
		{
			spec:   "etcd: {serverPort: 9095}",
			field:  "spec.etcd",
			remedy: "must all differ",
		},
		{
			spec:   "etcd: {wrapperPort: 2379}",
			field:  "spec.etcd",
			remedy: "must all differ",
		},
		{
			spec:   "volumeClaimTemplate: My.Data",
			field:  "spec.volumeClaimTemplate",
			remedy: "lower-case",
		},
		{
			spec:   "memberNamePrefix: eu-",
			field:  "spec.memberNamePrefix",
			remedy: "hyphens only between",
		},
		{
			spec:   "backup: {store: {prefix: p, provider: minio}}",
			field:  "spec.backup.store.provider",
			remedy: "must be S3",
		},
		{
			spec:   "backup: {store: {prefix: p, container: bucket/folder}}",
			field:  "spec.backup.store.container",
			remedy: "belongs in prefix",
		},
		{
			spec:   "backup: {store: {prefix: p, endpointOverride: minio}}",
			field:  "spec.backup.store.endpointOverride",
			remedy: "must be a URL",
		},
		{
			spec:   "sharedConfig: {autoCompactionRetention: 2d}",
			field:  "spec.sharedConfig.autoCompactionRetention",
			remedy: "such as 30m",
		},
		{
			spec:   "sharedConfig: {autoCompactionMode: revision, autoCompactionRetention: 30m}",
			field:  "spec.sharedConfig.autoCompactionRetention",
			remedy: "number of revisions",
		},
		{
			spec:   "etcd: {peerUrlTls: {tlsCASecretRef: {}, serverTLSSecretRef: {name: s}}}",
			field:  "spec.etcd.peerUrlTls.tlsCASecretRef.name",
			remedy: "must name the Secret",
		},
		{
			spec:   "etcd: {clientUrlTls: {tlsCASecretRef: {name: c}, serverTLSSecretRef: {}}}",
			field:  "spec.etcd.clientUrlTls.serverTLSSecretRef.name",
			remedy: "must name the Secret",
		},
		{
			spec:   "etcd: {additionalAdvertisePeerURLs: [{memberName: main-0, urls: ['https://a:1']}]}",
			field:  "additionalAdvertisePeerURLs",
			remedy: "spec.certificates.peer is set",
		},
		{
			spec:   "certificates: {}",
			field:  "spec.certificates",
			remedy: "set client, peer or both",
		},
		{
			spec:   "certificates: {peer: true, hosts: [a]}",
			field:  "spec.certificates.hosts",
			remedy: "set client to true",
		},
		{
			spec:   "certificates: {client: true, validity: 90d}",
			field:  "spec.certificates.validity",
			remedy: "such as 2160h",
		},
		{
			spec:   "certificates: {client: true}, etcd: {clientUrlTls: " + tlsSecrets + "}",
			field:  "spec.certificates.client",
			remedy: "remove one of the two",
		},
		{
			spec:   "etcd: {defragmentationThreshold: -1Gi}",
			field:  "spec.etcd.defragmentationThreshold",
			remedy: "such as 1Gi",
		},
		{
			spec:   "etcd: {additionalAdvertisePeerURLs: [{memberName: main-0, urls: ['http://a']}]}",
			field:  "additionalAdvertisePeerURLs[0].urls",
			remedy: "with a port",
		},
		{
			spec:   "etcd: {additionalAdvertisePeerURLs: [{memberName: main-b-0, urls: ['http://a:1']}]}",
			field:  "additionalAdvertisePeerURLs",
			remedy: "a member of this cluster",
		},
		{
			spec: "etcd: {clientUrlTls: " + tlsSecrets + ", additionalAdvertisedURLs: {clientURLs: " +
				"{members: [{name: main-0, urls: ['http://a:1']}]}}}",
			field:  "clientURLs",
			remedy: "spec.certificates.client is set",
		},
		{
			spec: "etcd: {additionalAdvertisedURLs: {clientURLs: " +
				"{members: [{name: other-0, urls: ['http://a:1']}]}}}",
			field:  "clientURLs.members",
			remedy: "a member of this cluster",
		},
		{
			spec: "memberNamePrefix: eu, etcd: {additionalAdvertisedURLs: {peerURLs: " +
				"{members: [{name: main-0, urls: ['http://a:1']}]}}}",
			field:  "peerURLs.members",
			remedy: "after <memberNamePrefix>-",
		},
		{
			spec: "etcd: {bootstrapWithExistingCluster: " +
				"{members: [{name: a, peerUrls: ['http://a:1']}], clientEndpoints: ['https://a']}}",
			field:  "clientEndpoints",
			remedy: "clientUrlTls is set",
		},
		{
			spec: "etcd: {bootstrapWithExistingCluster: " +
				"{members: [{name: a, peerUrls: ['http://a:1']}, {name: a, peerUrls: ['http://b:1']}], " +
				"clientEndpoints: ['http://a']}}",
			field:  "bootstrapWithExistingCluster.members",
			remedy: "name once",
		},
	}

	for _, test := range tests {
		t.Run(test.spec, func(t *testing.T) {
			NewWithT(t).Expect(dryRunSpec(t, test.spec)).To(beRefusedWith(test.field, test.remedy))
		})
	}
}

func TestDurationThatOverflowsIsRefused(t *testing.T) {
	err := dryRunSpec(t, "etcd: {etcdDefragTimeout: 9999999999h}")

	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("spec.etcd.etcdDefragTimeout")))
}

func TestSpecIsRequired(t *testing.T) {
	object := manifest(t, "main", "")
	unstructured.RemoveNestedField(object.Object, "spec")

	NewWithT(t).Expect(dryRun(t, object)).To(beRefusedWith("give at least spec.replicas"))
}

func TestNameMustSuitTheChildren(t *testing.T) {
	g := NewWithT(t)
	dryRunName := func(name string) error {
		return dryRun(t, manifest(t, name, ""))
	}

	g.Expect(dryRunName(strings.Repeat("a", 52))).To(Succeed())
	g.Expect(dryRunName(strings.Repeat("a", 53))).To(beRefusedWith("metadata.name", "at most 52"))
	g.Expect(dryRunName("1st")).To(beRefusedWith("metadata.name", "start with a letter"))
	g.Expect(dryRunName("etcd.main")).To(beRefusedWith("metadata.name", "only lower-case letters"))
}

func TestOurExamplesAreAccepted(t *testing.T) {
	expectFilesAccepted(t, "../../../examples/etcd*.yaml")
}

func TestUpstreamExamplesAreAccepted(t *testing.T) {
	examples := filepath.Join(testenv.Reference(t), "compat", "examples", "etcd-druid")

	expectFilesAccepted(t, filepath.Join(examples, "druid_v1alpha1_etcd[._]*"))
}

func expectFilesAccepted(t *testing.T, pattern string) {
	t.Helper()
	g := NewWithT(t)

	files, err := filepath.Glob(pattern)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(files).NotTo(BeEmpty())

	for _, file := range files {
		text, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(dryRun(t, decode(t, text))).To(Succeed(), file)
	}
}
