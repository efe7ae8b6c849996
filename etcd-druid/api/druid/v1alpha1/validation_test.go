package v1alpha1_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const secrets = "{tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: server}}"

func TestAcceptedSpecs(t *testing.T) {
	for _, spec := range []string{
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
		"etcd: {clientUrlTls: {tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: server}, clientTLSSecretRef: {}}}",
		"etcd: {additionalAdvertisePeerURLs: [{memberName: main-0, urls: ['http://10.0.0.1:2380', 'http://[fd00::1]:2380']}]}",
		"etcd: {peerUrlTls: " + secrets + ", additionalAdvertisedURLs: {peerURLs: {members: [{name: main-12, urls: ['https://a:1']}]}}}",
		"memberNamePrefix: eu, etcd: {additionalAdvertisedURLs: {clientURLs: {members: [{name: eu-main-1, urls: ['http://a:1']}]}}}",
		"etcd: {bootstrapWithExistingCluster: {members: [{name: a, peerUrls: ['http://a:2380']}], clientEndpoints: ['http://a']}}",
	} {
		t.Run(spec, func(t *testing.T) { NewWithT(t).Expect(admit(t, manifest(t, "main", spec))).To(Succeed()) })
	}
}

func TestRefusedSpecs(t *testing.T) {
	for _, c := range []struct{ spec, field, remedy string }{
		{"storageCapacity: 10GB", "spec.storageCapacity", "such as 16Gi"},
		{"storageCapacity: 0", "spec.storageCapacity", "positive"},
		{"storageCapacity: -1Gi", "spec.storageCapacity", "positive"},
		{"etcd: {quota: '1e-999999999'}", "spec.etcd.quota", "such as 8Gi"},
		{"etcd: {quota: 1e1.5}", "spec.etcd.quota", "such as 8Gi"},
		{"etcd: {resources: {limits: {memory: 1GB}}}", "spec.etcd.resources.limits.memory", "should match"},
		{"backup: {deltaSnapshotMemoryLimit: ''}", "spec.backup.deltaSnapshotMemoryLimit", "positive"},
		{"etcd: {etcdDefragTimeout: 1d}", "spec.etcd.etcdDefragTimeout", "such as 15m"},
		{"etcd: {heartbeatDuration: -5s}", "spec.etcd.heartbeatDuration", "such as 10s"},
		{"backup: {deltaSnapshotPeriod: '20', garbageCollectionPeriod: 1h}", "spec.backup.deltaSnapshotPeriod", "such as 20s"},
		{"backup: {deltaSnapshotPeriod: 1h, garbageCollectionPeriod: 60m}", "spec.backup.garbageCollectionPeriod", "longer than deltaSnapshotPeriod"},
		{"etcd: {clientPort: 0}", "spec.etcd.clientPort", "1 to 65535"},
		{"backup: {port: 65536}", "spec.backup.port", "1 to 65535"},
		{"etcd: {clientPort: 2380}", "spec.etcd", "must all differ"},
		{"etcd: {serverPort: 9095}", "spec.etcd", "must all differ"},
		{"etcd: {wrapperPort: 2379}", "spec.etcd", "must all differ"},
		{"volumeClaimTemplate: My.Data", "spec.volumeClaimTemplate", "lower-case"},
		{"memberNamePrefix: eu-", "spec.memberNamePrefix", "hyphens only between"},
		{"backup: {store: {prefix: p, provider: minio}}", "spec.backup.store.provider", "must be S3"},
		{"backup: {store: {prefix: p, container: bucket/folder}}", "spec.backup.store.container", "belongs in prefix"},
		{"backup: {store: {prefix: p, endpointOverride: minio}}", "spec.backup.store.endpointOverride", "must be a URL"},
		{"sharedConfig: {autoCompactionRetention: 2d}", "spec.sharedConfig.autoCompactionRetention", "such as 30m"},
		{"sharedConfig: {autoCompactionMode: revision, autoCompactionRetention: 30m}", "spec.sharedConfig.autoCompactionRetention", "number of revisions"},
		{"etcd: {peerUrlTls: {tlsCASecretRef: {}, serverTLSSecretRef: {name: s}}}", "spec.etcd.peerUrlTls.tlsCASecretRef.name", "must name the Secret"},
		{"etcd: {clientUrlTls: {tlsCASecretRef: {name: c}, serverTLSSecretRef: {}}}", "spec.etcd.clientUrlTls.serverTLSSecretRef.name", "must name the Secret"},
		{"etcd: {additionalAdvertisePeerURLs: [{memberName: main-0, urls: ['https://a:1']}]}", "additionalAdvertisePeerURLs", "spec.certificates.peer is set"},
		{"certificates: {}", "spec.certificates", "set client, peer or both"},
		{"certificates: {peer: true, hosts: [a]}", "spec.certificates.hosts", "set client to true"},
		{"certificates: {client: true, validity: 90d}", "spec.certificates.validity", "such as 2160h"},
		{"certificates: {client: true}, etcd: {clientUrlTls: " + secrets + "}", "spec.certificates.client", "remove one of the two"},
		{"etcd: {defragmentationThreshold: -1Gi}", "spec.etcd.defragmentationThreshold", "such as 1Gi"},
		{"etcd: {additionalAdvertisePeerURLs: [{memberName: main-0, urls: ['http://a']}]}", "additionalAdvertisePeerURLs[0].urls", "with a port"},
		{"etcd: {additionalAdvertisePeerURLs: [{memberName: main-b-0, urls: ['http://a:1']}]}", "additionalAdvertisePeerURLs", "a member of this cluster"},
		{"etcd: {clientUrlTls: " + secrets + ", additionalAdvertisedURLs: {clientURLs: {members: [{name: main-0, urls: ['http://a:1']}]}}}", "clientURLs", "spec.certificates.client is set"},
		{"etcd: {additionalAdvertisedURLs: {clientURLs: {members: [{name: other-0, urls: ['http://a:1']}]}}}", "clientURLs.members", "a member of this cluster"},
		{"memberNamePrefix: eu, etcd: {additionalAdvertisedURLs: {peerURLs: {members: [{name: main-0, urls: ['http://a:1']}]}}}", "peerURLs.members", "after <memberNamePrefix>-"},
		{"etcd: {bootstrapWithExistingCluster: {members: [{name: a, peerUrls: ['http://a:1']}], clientEndpoints: ['https://a']}}", "clientEndpoints", "clientUrlTls is set"},
		{"etcd: {bootstrapWithExistingCluster: {members: [{name: a, peerUrls: ['http://a:1']}, {name: a, peerUrls: ['http://b:1']}], clientEndpoints: ['http://a']}}", "bootstrapWithExistingCluster.members", "name once"},
	} {
		t.Run(c.spec, func(t *testing.T) {
			NewWithT(t).Expect(admit(t, manifest(t, "main", c.spec))).To(refusal(c.field, c.remedy))
		})
	}
}

func TestDurationThatOverflowsIsRefused(t *testing.T) {
	NewWithT(t).Expect(admit(t, manifest(t, "main", "etcd: {etcdDefragTimeout: 9999999999h}"))).
		To(MatchError(ContainSubstring("spec.etcd.etcdDefragTimeout")))
}

func TestSpecIsRequired(t *testing.T) {
	object := manifest(t, "main", "")
	unstructured.RemoveNestedField(object.Object, "spec")
	NewWithT(t).Expect(admit(t, object)).To(refusal("give at least spec.replicas"))
}

func TestNameMustSuitTheChildren(t *testing.T) {
	g := NewWithT(t)
	g.Expect(admit(t, manifest(t, strings.Repeat("a", 52), ""))).To(Succeed())
	g.Expect(admit(t, manifest(t, strings.Repeat("a", 53), ""))).To(refusal("metadata.name", "at most 52"))
	g.Expect(admit(t, manifest(t, "1st", ""))).To(refusal("metadata.name", "start with a letter"))
	g.Expect(admit(t, manifest(t, "etcd.main", ""))).To(refusal("metadata.name", "only lower-case letters"))
}

func TestOurExamplesAreAccepted(t *testing.T) { admitFiles(t, "../../../examples/etcd*.yaml") }

func TestUpstreamExamplesAreAccepted(t *testing.T) {
	examples := filepath.Join(testenv.Reference(t), "compat", "examples", "etcd-druid")
	admitFiles(t, filepath.Join(examples, "druid_v1alpha1_etcd[._]*"))
}

func admitFiles(t *testing.T, pattern string) {
	t.Helper()
	g := NewWithT(t)
	files, err := filepath.Glob(pattern)
	g.Expect(files, err).NotTo(BeEmpty())

	for _, file := range files {
		text, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(admit(t, decode(t, text))).To(Succeed(), file)
	}
}
