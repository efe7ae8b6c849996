package main

import (
	"encoding/base64"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

// These tests are about the kinds of the group cluster.etcd.io.

func clusterManifest(kind, spec string) string {
	return "{apiVersion: cluster.etcd.io/v1beta1, kind: " + kind + ", metadata: {name: db}, spec: " + spec + "}\n"
}

func TestUpstreamsEtcdClusterAndEtcdBackupRender(t *testing.T) {
	g := NewWithT(t)

	result := render(t, "",
		"-f", upstreamExample(t, "cluster_v1beta1_etcdcluster.yaml"),
		"-f", upstreamExample(t, "cluster_v1beta1_etcdbackup.yaml"),
	)

	g.Expect(result.err).NotTo(HaveOccurred())
	g.Expect(result.warnings).To(BeEmpty())
	g.Expect(result.children).To(And(
		ContainSubstring("name: etcdcluster-sample-etcd\n"),
		ContainSubstring("name: my-etcd\n"),
		ContainSubstring("kind: CronJob"),
	))
}

func TestInlineKeysAreNeverPrinted(t *testing.T) {
	const (
		key = "the-inline-key"
		cos = "bucket: b-1, region: r, secretId: me, secretKey: " + key
	)

	specs := map[string]string{
		"valid":              "{cos: {" + cos + "}, endpoints: a}",
		"no endpoints":       "{cos: {" + cos + "}}",
		"keys and secretRef": "{cos: {" + cos + ", secretRef: {name: keys}}, endpoints: a}",
		"cos and store":      "{cos: {" + cos + "}, endpoints: a, store: {prefix: a}}",
	}

	for name, spec := range specs {
		g := NewWithT(t)
		result := renderManifest(t, clusterManifest("EtcdBackup", spec))

		printed := result.children + result.warnings
		if result.err != nil {
			printed += result.err.Error()
		}

		g.Expect(printed).NotTo(BeEmpty(), name)
		g.Expect(printed).NotTo(ContainSubstring(key), name)
		g.Expect(printed).NotTo(ContainSubstring(base64.StdEncoding.EncodeToString([]byte(key))), name)
	}
}

// withTemplate returns the spec of an EtcdCluster whose one container has those fields.
func withTemplate(replicas int, containerFields string) string {
	return fmt.Sprintf(`{
		replicas: %d,
		serviceName: s,
		selector: {matchLabels: {a: b}},
		template: {labels: {a: b}, spec: {containers: [{name: etcd, %s}]}}}`, replicas, containerFields)
}

func TestRenderRefusesABadEtcdCluster(t *testing.T) {
	cases := []struct{ spec, message string }{
		{spec: withTemplate(2, "image: i"), message: "spec.replicas: must be odd"},
		{
			spec:    withTemplate(3, "env: [{name: INITIAL_CLUSTER_SIZE, value: '5'}]"),
			message: "spec.replicas: cannot be below INITIAL_CLUSTER_SIZE",
		},
		{spec: withTemplate(3, "env: [{name: INITIAL_CLUSTER_SIZE, value: x}]"), message: "must be a whole number"},
		{spec: withTemplate(3, "imag: i"), message: `spec.template.spec: unknown field "containers[0].imag"`},
		{spec: withTemplate(3, "ports: 2379"), message: "spec.template.spec.containers[0].ports: must be a list"},
		{spec: "{template: {}}", message: "spec.selector"},
		{spec: "{replicas: -1}", message: "spec.replicas"},
		{spec: "{volumeClaimTemplates: [{}, {}]}", message: "spec.volumeClaimTemplates"},
		{spec: "{volumeClaimTemplates: [{spec: {resources: {requests: {storage: 5}}}}]}", message: "at least 256Mi"},
	}

	for _, c := range cases {
		result := renderManifest(t, clusterManifest("EtcdCluster", c.spec))

		NewWithT(t).Expect(result.err).To(MatchError(ContainSubstring(c.message)), c.spec)
	}
}
