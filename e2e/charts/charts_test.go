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
	charts  = "../../charts/"
	chart   = charts + "etcd-druid"
	crdName = "etcds.druid.gardener.cloud"

	patience = time.Minute
)

var operators = []string{"etcd-druid", "doris-operator", "storage-client-operator", "cluster-claim-operator"}

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	m.Run()
}

// site is an API server of one test's own, since CRDs are cluster-wide.
type site struct {
	*WithT
	client.Client
	*testenv.Env

	t         *testing.T
	namespace string
	// program is the release of Helm to run.
	program string
}

func newSite(t *testing.T, crds ...string) *site {
	t.Helper()

	return newSiteOf(t, "helm", testenv.Options{APIServer: "kube-apiserver", CRDs: crds})
}

func newSiteOf(t *testing.T, helm string, options testenv.Options) *site {
	t.Helper()
	testenv.Program(t, options.APIServer)

	s := &site{WithT: NewWithT(t), t: t, program: testenv.Program(t, helm), Env: testenv.StartFor(t, options)}
	known := runtime.NewScheme()
	s.Expect(scheme.AddToScheme(known)).To(Succeed())
	s.Expect(apiextensionsv1.AddToScheme(known)).To(Succeed())
	var err error
	s.Client, err = client.New(s.Config, client.Options{Scheme: known})
	s.Expect(err).NotTo(HaveOccurred())
	s.namespace = s.Namespace(t)

	return s
}

func (s *site) helm(args ...string) {
	s.t.Helper()
	args = append(args, "--namespace", s.namespace, "--kubeconfig", testenv.Kubeconfig(s.t, s.Config))
	cmd := exec.CommandContext(s.t.Context(), s.program, args...)
	cmd.Env = append(os.Environ(), "KUBECACHEDIR="+s.t.TempDir())
	output, err := cmd.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), "%s", output)
}

func (s *site) crd() *apiextensionsv1.CustomResourceDefinition {
	s.t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{}
	s.Expect(s.Get(s.t.Context(), client.ObjectKey{Name: crdName}, crd)).To(Succeed())

	return crd
}

// Helm keeps a release in one Secret, which the API server limits to 1 MiB.
func TestEachReleaseIsSmallAndLeavesItsCRDs(t *testing.T) {
	s := newSite(t)
	for _, operator := range operators {
		s.helm("install", operator, charts+operator, "--set", "networkPolicy.enabled=true")
		var releases corev1.SecretList
		s.Expect(s.List(t.Context(), &releases, client.InNamespace(s.namespace), client.MatchingLabels{"owner": "helm"})).
			To(Succeed())
		s.Expect(releases.Items).To(HaveLen(1))
		s.Expect(len(releases.Items[0].Data["release"])).
			To(And(BeNumerically(">", 0), BeNumerically("<", 700_000)), operator)

		before := s.definitions(operator)
		s.helm("uninstall", operator)
		s.Expect(s.definitions(operator)).To(And(Not(BeEmpty()), Equal(before)), operator)
	}
}

// definitions are the names of a release's CRDs that are not being deleted.
func (s *site) definitions(release string) (names []string) {
	var all apiextensionsv1.CustomResourceDefinitionList
	s.Expect(s.List(s.t.Context(), &all)).To(Succeed())

	for _, crd := range all.Items {
		if crd.Annotations["meta.helm.sh/release-name"] == release && crd.DeletionTimestamp == nil {
			names = append(names, crd.Name)
		}
	}

	return names
}

func TestTheOtherChartsInstallOverUpstreamsCRDs(t *testing.T) {
	schemas := filepath.Join(testenv.Reference(t), "compat/schemas")
	s := newSite(t)
	for _, operator := range operators[1:] {
		files, err := filepath.Glob(filepath.Join(schemas, operator, "*.json"))
		s.Expect(files, err).NotTo(BeEmpty())

		for _, file := range files {
			_, err := envtest.InstallCRDs(s.Config, envtest.CRDInstallOptions{Paths: []string{file}, MaxTime: time.Minute})
			s.Expect(err).NotTo(HaveOccurred(), file)
		}

		s.helm("install", operator, charts+operator, "--take-ownership", "--force-conflicts")
		own, err := filepath.Glob("../../" + operator + "/api/crds/*.yaml")
		s.Expect(s.definitions(operator), err).To(HaveLen(len(own)))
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

func installOver(t *testing.T, crd string) {
	s := newSite(t, crd)
	etcd := &unstructured.Unstructured{}
	s.Expect(yaml.Unmarshal([]byte(`{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: old},
  spec: {replicas: 3, labels: {app: old}, etcd: {}, backup: {}}}`), etcd)).To(Succeed())
	etcd.SetNamespace(s.namespace)
	s.Expect(s.Create(t.Context(), etcd)).To(Succeed())
	before := s.crd()

	// Helm 4 applies on the server, where the schema belongs to whoever installed it.
	s.helm("install", "etcd-druid", chart, "--take-ownership", "--force-conflicts")

	after := s.crd()
	s.Expect(after.UID).To(Equal(before.UID))
	s.Expect(after.Annotations).To(HaveKeyWithValue("meta.helm.sh/release-name", "etcd-druid"))
	s.Expect(after.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["status"].Properties).To(HaveKey("clusterID"))
	s.Expect(s.Get(t.Context(), client.ObjectKeyFromObject(etcd), etcd)).To(Succeed())
	s.Expect(etcd.Object["spec"]).To(HaveKeyWithValue("replicas", BeEquivalentTo(3)))
}
