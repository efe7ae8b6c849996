package integration_test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func foundationDBOf(w world[*metaService, metaservice.State]) *unstructured.Unstructured {
	w.t.Helper()

	fdb := &unstructured.Unstructured{}
	fdb.SetGroupVersionKind(simulator.FoundationDB)
	key := client.ObjectKey{Namespace: w.Namespace, Name: "db-foundationdb"}
	w.Expect(w.Client.Get(w.t.Context(), key, fdb)).To(Succeed())

	return fdb
}

func TestFoundationDBGetsTheImageTypeThatItsImageNeeds(t *testing.T) {
	for name, test := range map[string]struct{ fdb, byDefault, want string }{
		"a split image":     {"{image: 'foundationdb/foundationdb:7.1.38'}", "unified", "split"},
		"a unified image":   {"{image: 'foundationdb/fdb-kubernetes-monitor:7.3.63'}", "split", "unified"},
		"only a sidecar":    {"{sidecarImage: 'foundationdb/foundationdb-kubernetes-sidecar'}", "unified", "split"},
		"no image, and v2":  {"{}", "unified", "unified"},
		"no image, and v1":  {"{}", "split", "split"},
		"without the field": {"{image: 'foundationdb/foundationdb:7.1.38'}", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			w := newWorld(t, metaServiceSuite())
			w.Model.DefaultImageType = test.byDefault
			w.start(named[metaService]("{ms: {image: 'ms:1', replicas: 1}, fdb: " + test.fdb + "}"))

			imageType, _, err := unstructured.NestedString(foundationDBOf(w).Object, "spec", "imageType")
			w.Expect(imageType, err).To(Equal(test.want))
		})
	}
}

// Server-side apply refuses a field that the CRD lacks, as well as a value that it does not allow.
func TestFoundationDBsOwnCRDAcceptsOurCluster(t *testing.T) {
	t.Parallel()

	crd := filepath.Join(testenv.Reference(t), "compat/foreign-crds/foundationdbclusters.json")
	server := testenv.StartFor(t, testenv.Options{CRDs: []string{"../../api/crds", crd}})

	suite := metaServiceSuite()
	suite.Env = server
	suite.Account = server.Config
	w := newWorld(t, suite)
	w.start(named[metaService]("{ms: {image: 'ms:1', replicas: 1}}"))

	w.edit(`{fdb: {
		image: 'foundationdb/foundationdb:7.1.38', sidecarImage: 'foundationdb/foundationdb-kubernetes-sidecar:7.1.36-1',
		requests: {cpu: 1, memory: 4Gi}, limits: {memory: 8Gi}, labels: {team: data}, annotations: {note: kept},
		nodeSelector: {disk: ssd}, tolerations: [{key: dedicated, operator: Exists}], imagePullSecrets: [{name: pull}],
		affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}},
		volumeClaimTemplate: {metadata: {name: data}, spec: {resources: {requests: {storage: 200Gi}}}}}}`)

	w.becomesReady()
	w.Expect(foundationDBOf(w).Object["spec"]).To(HaveKey("sidecarContainer"))
}
