// Package charts_test installs the charts with Helm on a real API server.
package charts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const (
	charts    = "../../charts/"
	etcdChart = charts + "etcd-druid"
	crdName   = "etcds.druid.gardener.cloud"

	admissionTimeout = time.Minute
)

var operators = []string{"etcd-druid", "doris-operator", "storage-client-operator", "cluster-claim-operator"}

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	m.Run()
}

// testServer is an API server with a namespace to install charts in. Each test has its own, because CRDs are
// cluster-wide.
type testServer struct {
	*WithT
	client.Client
	*testenv.Env

	t         *testing.T
	namespace string
	// helmProgram is the path of the release of Helm to run.
	helmProgram string
}

func newServer(t *testing.T, crds ...string) *testServer {
	t.Helper()

	return newServerWith(t, "helm", testenv.Options{APIServer: "kube-apiserver", CRDs: crds})
}

// newServerWith starts an API server with those options, for the named release of Helm. It skips the test if either
// program is missing.
func newServerWith(t *testing.T, helm string, options testenv.Options) *testServer {
	t.Helper()

	testenv.Program(t, options.APIServer)

	server := &testServer{
		WithT:       NewWithT(t),
		t:           t,
		helmProgram: testenv.Program(t, helm),
		Env:         testenv.StartFor(t, options),
	}

	known := runtime.NewScheme()
	server.Expect(scheme.AddToScheme(known)).To(Succeed())
	server.Expect(apiextensionsv1.AddToScheme(known)).To(Succeed())

	var err error
	server.Client, err = client.New(server.Config, client.Options{Scheme: known})
	server.Expect(err).NotTo(HaveOccurred())

	server.namespace = server.Namespace(t)

	return server
}

func (s *testServer) helm(args ...string) {
	s.t.Helper()

	args = append(args, "--namespace", s.namespace, "--kubeconfig", testenv.Kubeconfig(s.t, s.Config))
	cmd := exec.CommandContext(s.t.Context(), s.helmProgram, args...)
	cmd.Env = append(os.Environ(), "KUBECACHEDIR="+s.t.TempDir())

	output, err := cmd.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), "%s", output)
}

func (s *testServer) etcdCRD() *apiextensionsv1.CustomResourceDefinition {
	s.t.Helper()

	crd := &apiextensionsv1.CustomResourceDefinition{}
	s.Expect(s.Get(s.t.Context(), client.ObjectKey{Name: crdName}, crd)).To(Succeed())

	return crd
}

// Helm keeps a release in one Secret, which the API server limits to 1 MiB.
func TestEachReleaseIsSmallAndLeavesItsCRDs(t *testing.T) {
	server := newServer(t)

	for _, operator := range operators {
		server.helm("install", operator, charts+operator, "--set", "networkPolicy.enabled=true")

		var releases corev1.SecretList
		ownedByHelm := client.MatchingLabels{"owner": "helm"}
		server.Expect(server.List(t.Context(), &releases, client.InNamespace(server.namespace), ownedByHelm)).
			To(Succeed())
		server.Expect(releases.Items).To(HaveLen(1))
		server.Expect(len(releases.Items[0].Data["release"])).
			To(And(BeNumerically(">", 0), BeNumerically("<", 700_000)), operator)

		before := server.releaseCRDs(operator)
		server.helm("uninstall", operator)
		server.Expect(server.releaseCRDs(operator)).To(And(Not(BeEmpty()), Equal(before)), operator)
	}
}

// releaseCRDs returns the names of a release's CRDs that are not being deleted.
func (s *testServer) releaseCRDs(release string) []string {
	var all apiextensionsv1.CustomResourceDefinitionList
	s.Expect(s.List(s.t.Context(), &all)).To(Succeed())

	var names []string

	for _, crd := range all.Items {
		if crd.Annotations["meta.helm.sh/release-name"] == release && crd.DeletionTimestamp == nil {
			names = append(names, crd.Name)
		}
	}

	return names
}

func TestTheOtherChartsInstallOverUpstreamsCRDs(t *testing.T) {
	schemas := filepath.Join(testenv.Reference(t), "compat/schemas")
	server := newServer(t)

	// The first operator, etcd-druid, is covered by TestInstallsOverExistingCRDs.
	for _, operator := range operators[1:] {
		files, err := filepath.Glob(filepath.Join(schemas, operator, "*.json"))
		server.Expect(err).NotTo(HaveOccurred())
		server.Expect(files).NotTo(BeEmpty())

		for _, file := range files {
			options := envtest.CRDInstallOptions{Paths: []string{file}, MaxTime: time.Minute}
			_, err := envtest.InstallCRDs(server.Config, options)
			server.Expect(err).NotTo(HaveOccurred(), file)
		}

		server.helm("install", operator, charts+operator, "--take-ownership", "--force-conflicts")

		own, err := filepath.Glob("../../" + operator + "/api/crds/*.yaml")
		server.Expect(err).NotTo(HaveOccurred())
		server.Expect(server.releaseCRDs(operator)).To(HaveLen(len(own)))
	}
}

func TestInstallsOverExistingCRDs(t *testing.T) {
	t.Run("a stand-in", func(t *testing.T) { installOver(t, "testdata/foreign-crd.yaml") })

	for _, release := range []string{"0.38", "0.39"} {
		t.Run("upstream "+release, func(t *testing.T) {
			installOver(t, filepath.Join(testenv.Reference(t), "compat/schemas/etcd-druid/etcd-"+release+".json"))
		})
	}
}

const existingEtcd = `
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata: {name: old}
spec:
  replicas: 3
  labels: {app: old}
  etcd: {}
  backup: {}
`

// installOver checks that the chart takes over a CRD that somebody else has installed, and keeps its resources.
func installOver(t *testing.T, crd string) {
	server := newServer(t, crd)
	etcd := &unstructured.Unstructured{}
	server.Expect(yaml.Unmarshal([]byte(existingEtcd), etcd)).To(Succeed())
	etcd.SetNamespace(server.namespace)
	server.Expect(server.Create(t.Context(), etcd)).To(Succeed())

	before := server.etcdCRD()

	// Helm 4 uses server-side apply, so it conflicts with the field manager that installed the schema.
	server.helm("install", "etcd-druid", etcdChart, "--take-ownership", "--force-conflicts")

	after := server.etcdCRD()
	server.Expect(after.UID).To(Equal(before.UID))
	server.Expect(after.Annotations).To(HaveKeyWithValue("meta.helm.sh/release-name", "etcd-druid"))
	server.Expect(after.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["status"].Properties).
		To(HaveKey("clusterID"))

	server.Expect(server.Get(t.Context(), client.ObjectKeyFromObject(etcd), etcd)).To(Succeed())
	server.Expect(etcd.Object["spec"]).To(HaveKeyWithValue("replicas", BeEquivalentTo(3)))
}
