package main

import (
	"encoding/base64"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/testenv"
)

func shortManifest(kind, spec string) string {
	return "{apiVersion: cluster.etcd.io/v1beta1, kind: " + kind + ", metadata: {name: db}, spec: " + spec + "}\n"
}

func TestTheSecondAPIsExamplesRender(t *testing.T) {
	g := NewWithT(t)
	examples := filepath.Join(testenv.Reference(t), "compat/examples/etcd-druid")
	children, warnings, err := render(t, "", "-f", filepath.Join(examples, "cluster_v1beta1_etcdcluster.yaml"), "-f", filepath.Join(examples, "cluster_v1beta1_etcdbackup.yaml"))
	g.Expect(children, err).To(And(ContainSubstring("name: etcdcluster-sample-etcd\n"), ContainSubstring("name: my-etcd\n"), ContainSubstring("kind: CronJob")))
	g.Expect(warnings).To(BeEmpty())
}

func TestInlineKeysAreNeverPrinted(t *testing.T) {
	const key = "the-inline-key"
	for _, rest := range []string{"}, endpoints: a", "}", ", secretRef: {name: keys}}, endpoints: a", "}, endpoints: a, store: {prefix: a}"} {
		children, warnings, err := render(t, shortManifest("EtcdBackup", "{cos: {bucket: b-1, region: r, secretId: me, secretKey: "+key+rest+"}"), "-f", "-")
		if err != nil {
			warnings += err.Error()
		}

		NewWithT(t).Expect(children+warnings).To(And(Not(BeEmpty()), Not(ContainSubstring(key)), Not(ContainSubstring(base64.StdEncoding.EncodeToString([]byte(key))))), rest)
	}
}

func TestRenderRefusesABadEtcdCluster(t *testing.T) {
	own := func(replicas, container string) string {
		return "{replicas: " + replicas + ", serviceName: s, selector: {matchLabels: {a: b}}, template: {labels: {a: b}, spec: {containers: [{name: etcd, " + container + "}]}}}"
	}
	for spec, complaint := range map[string]string{
		own("2", "image: i"): "spec.replicas: must be odd",
		own("3",
			"env: [{name: INITIAL_CLUSTER_SIZE, value: '5'}]"): "spec.replicas: cannot be below INITIAL_CLUSTER_SIZE",
		own("3", "env: [{name: INITIAL_CLUSTER_SIZE, value: x}]"): "must be a whole number",
		own("3", "imag: i"):                `spec.template.spec: unknown field "containers[0].imag"`,
		own("3", "ports: 2379"):            "spec.template.spec.containers[0].ports: must be a list",
		"{template: {}}":                   "spec.selector",
		"{replicas: -1}":                   "spec.replicas",
		"{volumeClaimTemplates: [{}, {}]}": "spec.volumeClaimTemplates",
		"{volumeClaimTemplates: [{spec: {resources: {requests: {storage: 5}}}}]}": "at least 256Mi",
	} {
		_, _, err := render(t, shortManifest("EtcdCluster", spec), "-f", "-")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(complaint)), spec)
	}
}
