package integration_test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func foundationDBOf(w metaServiceWorld) *unstructured.Unstructured {
	w.t.Helper()

	fdb := &unstructured.Unstructured{}
	fdb.SetGroupVersionKind(simulator.FoundationDB)
	w.get("db-foundationdb", fdb)

	return fdb
}

// metaServiceSuiteOnOwnServer starts another API server, which has the operator's CRDs and the given ones.
func metaServiceSuiteOnOwnServer(t *testing.T, otherCRDs ...string) metaServiceSuite {
	t.Helper()

	server := testenv.StartFor(t, testenv.Options{CRDs: append([]string{crdDir}, otherCRDs...)})

	suite := newMetaServiceSuite()
	suite.Env = server
	suite.Account = server.Config

	return suite
}

func TestAMetaServiceWaitsForFoundationDB(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newMetaServiceSuite())
	w.Model.PlayFoundationDB(false)

	w.create(newMetaService("{ms: {image: 'ms:1'}}"))
	w.settle()
	w.Expect(w.condition(conditionReady)).To(ContainSubstring("FoundationDBCluster db-foundationdb"))

	w.Model.PlayFoundationDB(true)
	w.expectReady()

	container := w.statefulSet("db-metaservice").Spec.Template.Spec.Containers[0]
	w.Expect(container.Env).To(ContainElement(HaveField("Value", HavePrefix("simulated:1@"))))
}

func TestAMetaServiceSaysThatFoundationDBsCRDIsMissing(t *testing.T) {
	t.Parallel()

	suite := metaServiceSuiteOnOwnServer(t)
	suite.NewModel = simulator.New
	w := newWorld(t, suite)

	w.create(newMetaService("{ms: {image: 'ms:1'}}"))

	w.expectStalled(component.ReasonCRDMissing, "FoundationDBCluster")
}

func TestFoundationDBGetsTheImageTypeThatItsImageNeeds(t *testing.T) {
	tests := map[string]struct {
		fdb string
		// crdDefault is what FoundationDB's CRD fills in. It is empty if the CRD lacks the field.
		crdDefault string
		want       string
	}{
		"a split image": {
			fdb:        "{image: 'foundationdb/foundationdb:7.1.38'}",
			crdDefault: "unified",
			want:       "split",
		},
		"a unified image": {
			fdb:        "{image: 'foundationdb/fdb-kubernetes-monitor:7.3.63'}",
			crdDefault: "split",
			want:       "unified",
		},
		"only a sidecar": {
			fdb:        "{sidecarImage: 'foundationdb/foundationdb-kubernetes-sidecar'}",
			crdDefault: "unified",
			want:       "split",
		},
		"no image, and version 2 of the operator": {fdb: "{}", crdDefault: "unified", want: "unified"},
		"no image, and version 1 of the operator": {fdb: "{}", crdDefault: "split", want: "split"},
		"a CRD without the field":                 {fdb: "{image: 'foundationdb/foundationdb:7.1.38'}"},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			w := newWorld(t, newMetaServiceSuite())
			w.Model.DefaultImageType = test.crdDefault

			w.start(newMetaService("{ms: {image: 'ms:1', replicas: 1}, fdb: " + test.fdb + "}"))

			imageType, _, err := unstructured.NestedString(foundationDBOf(w).Object, "spec", "imageType")
			w.Expect(imageType, err).To(Equal(test.want))
		})
	}
}

// Server-side apply refuses a field that the CRD lacks, as well as a value that it does not allow.
func TestFoundationDBsOwnCRDAcceptsOurCluster(t *testing.T) {
	t.Parallel()

	crd := filepath.Join(testenv.Reference(t), "compat/foreign-crds/foundationdbclusters.json")

	w := newWorld(t, metaServiceSuiteOnOwnServer(t, crd))
	w.start(newMetaService("{ms: {image: 'ms:1', replicas: 1}}"))

	w.edit(`{fdb: {
		image: 'foundationdb/foundationdb:7.1.38',
		sidecarImage: 'foundationdb/foundationdb-kubernetes-sidecar:7.1.36-1',
		requests: {cpu: 1, memory: 4Gi},
		limits: {memory: 8Gi},
		labels: {team: data},
		annotations: {note: kept},
		nodeSelector: {disk: ssd},
		tolerations: [{key: dedicated, operator: Exists}],
		imagePullSecrets: [{name: pull}],
		affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}},
		volumeClaimTemplate: {metadata: {name: data}, spec: {resources: {requests: {storage: 200Gi}}}}}}`)
	w.expectReady()

	w.Expect(foundationDBOf(w).Object["spec"]).To(HaveKey("sidecarContainer"))
}
