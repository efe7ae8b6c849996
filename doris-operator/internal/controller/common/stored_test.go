package common

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// The first release wrote the files in testdata/v1, for the DorisCluster released/db. They never change.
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

func releasedIntent(t *testing.T, name string) doris.Intent {
	t.Helper()

	intent, err := readIntent(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Namespace:   "released",
		Name:        "db",
		Annotations: map[string]string{"doris.quartet.dev/cluster": string(releasedFile(t, name))},
	}})

	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return intent
}

func releasedState() State[struct{}] {
	var s State[struct{}]
	s.Cluster = nodegroup.Cluster{
		Namespace:    "released",
		Name:         "db",
		Kind:         "dcr",
		Mode:         doris.Classic,
		Groups:       []nodegroup.Group{{Role: doris.FE}},
		RootPassword: new(`second"password`),
	}

	return s
}

// renderedObject returns the only child of a component.
func renderedObject[T any](
	t *testing.T, render func(State[struct{}]) ([]runtime.ApplyConfiguration, error), s State[struct{}],
) *T {
	t.Helper()
	g := NewWithT(t)

	children, err := render(s)
	g.Expect(children, err).To(HaveLen(1))

	text, err := json.Marshal(children[0])
	g.Expect(err).NotTo(HaveOccurred())

	object := new(T)
	g.Expect(json.Unmarshal(text, object)).To(Succeed())

	return object
}

func TestReleasedRecordsOpenWhole(t *testing.T) {
	const id = "2034684384"

	for name, want := range map[string]doris.Intent{
		"record-founding.json": {Founding: true, Sizes: map[string]int{"db-be": 4, "db-fe": 1}},
		"record-at-rest.json":  {ClusterID: id, Sizes: map[string]int{"db-be": 4, "db-fe": 5}},
		"record-leaving.json": {
			ClusterID: id,
			Sizes:     map[string]int{"db-be": 4, "db-fe": 5},
			Leaving:   map[string]string{"db-be-3": "5708b94f-bbb3-40ec-88f1-508bcb644c7b"},
		},
		"record-dropping.json": {
			ClusterID: id,
			Sizes:     map[string]int{"db-be": 3, "db-fe": 5},
			Dropping:  []string{"fe_45556f66"},
		},
		"record-rollout.json": {
			ClusterID: id,
			Sizes:     map[string]int{"db-be": 3, "db-fe": 3},
			Dropped:   []string{"fe_45556f66", "fe_938dc648"},
			Balancing: map[string]string{"disable_balance": "false", "disable_colocate_balance": "false"},
			Restart: &doris.Restart{
				Pod:     "db-be-2",
				UID:     "24ac8d9e-7ec2-42d6-8cb3-63b2f458e976",
				Started: "2026-01-01 00:00:07",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			intent := releasedIntent(t, name)
			g.Expect(intent).To(Equal(want))
			g.Expect(json.Marshal(record{For: "released/db", Intent: intent})).To(MatchJSON(releasedFile(t, name)))
		})
	}
}

func TestAReleasedRootSecretKeepsBothPasswordsOfARotation(t *testing.T) {
	g := NewWithT(t)
	s := releasedState()

	released := releasedObject[corev1.Secret](t, "root-secret.yaml")
	released.Namespace = "released"

	var err error
	s.history, err = readHistory(t.Context(), fake.NewClientBuilder().WithObjects(released).Build(), s.Cluster)
	g.Expect(s.history, err).To(HaveExactElements(`second"password`, "first-password"))
	g.Expect(s.logins()).To(ContainElement(doris.Account{User: "root", Password: "first-password"}))

	rendered := renderedObject[corev1.Secret](t, renderRootSecret, s)
	g.Expect(rendered.Name).To(Equal(released.Name))
	g.Expect(rendered.Data).To(Equal(released.Data))
}

// Pods outlive an upgrade of the operator, and go on reading what it renders.
func TestReleasedPodsFindTheirFilesUnchanged(t *testing.T) {
	g := NewWithT(t)
	s := releasedState()
	s.intent = releasedIntent(t, "record-rollout.json")

	releasedLogin := releasedObject[corev1.Secret](t, "auth-secret.yaml")
	login := renderedObject[corev1.Secret](t, renderLogin, s)
	g.Expect(login.Name).To(Equal(releasedLogin.Name))
	g.Expect(login.Type).To(Equal(releasedLogin.Type))
	g.Expect(login.Data).To(Equal(releasedLogin.Data))

	releasedOrders := releasedObject[corev1.ConfigMap](t, "guard-configmap.yaml")
	orders := renderedObject[corev1.ConfigMap](t, renderGuardOrders, s)
	g.Expect(orders.Name).To(Equal(releasedOrders.Name))
	g.Expect(orders.Data).To(Equal(releasedOrders.Data))
}
