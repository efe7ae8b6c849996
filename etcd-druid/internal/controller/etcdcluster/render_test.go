package etcdcluster

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// stateOf returns the state of a new EtcdCluster, with the spec in YAML.
func stateOf(spec string) State {
	cluster := &v1beta1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	if err := yaml.UnmarshalStrict([]byte(spec), &cluster.Spec); err != nil {
		panic(err)
	}

	return decodeTemplates(cluster)
}

func TestPodSettingsReachTheEtcdAndRestartItsMembers(t *testing.T) {
	g := NewWithT(t)
	state := stateOf("{podLabels: {a: b}, podAnnotations: {c: d}, priorityClassName: high}")

	spec := etcdSpec(state)
	g.Expect(spec.Labels).To(HaveKey("a"))
	g.Expect(spec.Annotations).To(HaveKey("c"))

	state.Etcd = &v1alpha1.Etcd{Spec: spec}
	g.Expect(plan(state)).To(BeEmpty())

	state.Cluster.Spec.PriorityClassName = "low"
	g.Expect(plan(state)).To(ConsistOf("restarts the members one at a time"))
}

func TestATemplateTakesOnlyTheAnnotations(t *testing.T) {
	g := NewWithT(t)

	state := stateOf(`{
		serviceName: peers,
		selector: {matchLabels: {app: db}},
		template: {labels: {app: db}, spec: {containers: [{name: etcd, image: example.invalid/etcd}]}},
		podAnnotations: {c: d},
		imagePullSecrets: [{name: a}]}`)

	g.Expect(renderStatefulSet(state)).To(ConsistOf(HaveField("Spec.Template.Annotations", HaveKey("c"))))
	g.Expect(unsupportedFields(state.Cluster, state)).To(ConsistOf(HaveField("Path", "spec.imagePullSecrets")))
}

func TestAClaimThatCannotBeConvertedIsAnError(t *testing.T) {
	g := NewWithT(t)

	// In UTC this time is in the year 10000, which can be written but not read back.
	state := stateOf(`{
		template: {spec: {containers: [{name: etcd}]}},
		volumeClaimTemplates: [{metadata: {name: data, creationTimestamp: "9999-12-31T23:59:59-10:00"}}]}`)
	g.Expect(state.TemplateError).NotTo(HaveOccurred())

	_, err := renderStatefulSet(state)

	g.Expect(err).To(MatchError(HavePrefix("spec.volumeClaimTemplates[0]: ")))
}

func TestASmallVolumeGetsAQuotaThatFits(t *testing.T) {
	g := NewWithT(t)

	state := stateOf(`{volumeClaimTemplates: [
		{metadata: {name: data}, spec: {storageClassName: fast, resources: {requests: {storage: 3Gi}}}}]}`)

	spec := etcdSpec(state).WithDefaults()
	g.Expect(*spec.VolumeClaimTemplate).To(Equal("data"))
	g.Expect(*spec.StorageClass).To(Equal("fast"))
	g.Expect(spec.StorageCapacity.String()).To(Equal("3Gi"))
	g.Expect(spec.Etcd.Quota.String()).To(Equal("1Gi"))

	state.Etcd = &v1alpha1.Etcd{}
	state.Etcd.Spec.Etcd.Quota = new(resource.MustParse("1536Mi"))
	g.Expect(etcdSpec(state).Etcd.Quota.String()).To(Equal("1536Mi"), "the quota of release 0.1.0 stays")
}
