package common

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/convert"
)

// Release 0.1.0 wrote the files in testdata/v1, for the DorisCluster released/db. They must never change.

const intentAnnotation = "doris.quartet.dev/cluster"

func releasedFile(t *testing.T, name string) []byte {
	t.Helper()

	content, err := os.ReadFile(filepath.Join("testdata", "v1", name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return content
}

func releasedObject[T any](t *testing.T, name string) *T {
	t.Helper()

	object := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict(releasedFile(t, name), object)).To(Succeed())

	return object
}

// releasedResource returns the resource's metadata, with the record of intent from the given file.
func releasedResource(t *testing.T, recordFile string) client.Object {
	t.Helper()

	return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Namespace:   "released",
		Name:        "db",
		Annotations: map[string]string{intentAnnotation: string(releasedFile(t, recordFile))},
	}}
}

func releasedState() State {
	var state State
	state.Cluster = nodegroup.Cluster{
		Namespace:    "released",
		Name:         "db",
		Kind:         nodegroup.KindDorisCluster,
		Mode:         doris.Classic,
		Groups:       []nodegroup.Group{{Role: doris.FE}},
		RootPassword: new(`second"password`),
	}

	return state
}

// renderOne returns the only child that a component renders.
func renderOne[T any](t *testing.T, render func() ([]runtime.ApplyConfiguration, error)) T {
	t.Helper()

	children, err := render()
	NewWithT(t).Expect(children, err).To(HaveLen(1))

	return convert.Must[T](children[0])
}

func TestReleasedRecordsAreReadWholeAndWrittenUnchanged(t *testing.T) {
	const clusterID = "2034684384"

	tests := map[string]doris.Intent{
		"record-founding.json": {
			Founding: true,
			Sizes:    map[string]int{"db-be": 4, "db-fe": 1},
		},
		"record-at-rest.json": {
			ClusterID: clusterID,
			Sizes:     map[string]int{"db-be": 4, "db-fe": 5},
		},
		"record-leaving.json": {
			ClusterID: clusterID,
			Sizes:     map[string]int{"db-be": 4, "db-fe": 5},
			Leaving:   map[string]string{"db-be-3": "5708b94f-bbb3-40ec-88f1-508bcb644c7b"},
		},
		"record-dropping.json": {
			ClusterID: clusterID,
			Sizes:     map[string]int{"db-be": 3, "db-fe": 5},
			Dropping:  []string{"fe_45556f66"},
		},
		"record-rollout.json": {
			ClusterID: clusterID,
			Sizes:     map[string]int{"db-be": 3, "db-fe": 3},
			Dropped:   []string{"fe_45556f66", "fe_938dc648"},
			Balancing: map[string]string{"disable_balance": "false", "disable_colocate_balance": "false"},
			Restart: &doris.Restart{
				Pod:     "db-be-2",
				UID:     "24ac8d9e-7ec2-42d6-8cb3-63b2f458e976",
				Started: "2026-01-01 00:00:07",
			},
		},
	}

	for file, want := range tests {
		t.Run(file, func(t *testing.T) {
			g := NewWithT(t)
			resource := releasedResource(t, file)

			intent, err := readIntent(resource)
			g.Expect(intent, err).To(Equal(want))

			written := intentRecord.Entry(resource, intent)
			g.Expect(written).To(Equal(resource.GetAnnotations()))
		})
	}
}

func TestAReleasedRootSecretKeepsBothPasswordsOfARotation(t *testing.T) {
	g := NewWithT(t)
	state := releasedState()

	released := releasedObject[corev1.Secret](t, "root-secret.yaml")
	released.Namespace = "released"
	reader := fake.NewClientBuilder().WithObjects(released).Build()

	history, err := readRootHistory(t.Context(), reader, state.Cluster)
	g.Expect(history, err).To(HaveExactElements(`second"password`, "first-password"))

	state.rootHistory = history
	g.Expect(state.loginsToTry()).To(ContainElement(doris.Account{User: "root", Password: "first-password"}))

	rendered := renderOne[corev1.Secret](t, state.RenderRootHistory)
	g.Expect(rendered.Name).To(Equal(released.Name))
	g.Expect(rendered.Data).To(Equal(released.Data))
}

// Pods outlive an upgrade of the operator, and go on reading what it renders.
func TestReleasedPodsFindTheirFilesUnchanged(t *testing.T) {
	g := NewWithT(t)

	intent, err := readIntent(releasedResource(t, "record-rollout.json"))
	g.Expect(err).NotTo(HaveOccurred())

	state := releasedState()
	state.intent = intent

	releasedLogin := releasedObject[corev1.Secret](t, "auth-secret.yaml")
	login := renderOne[corev1.Secret](t, state.RenderLogin)
	g.Expect(login.Name).To(Equal(releasedLogin.Name))
	g.Expect(login.Type).To(Equal(releasedLogin.Type))
	g.Expect(login.Data).To(Equal(releasedLogin.Data))

	releasedOrders := releasedObject[corev1.ConfigMap](t, "guard-configmap.yaml")
	orders := renderOne[corev1.ConfigMap](t, state.RenderGuardOrders)
	g.Expect(orders.Name).To(Equal(releasedOrders.Name))
	g.Expect(orders.Data).To(Equal(releasedOrders.Data))
}
