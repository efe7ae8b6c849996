package doris_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const volume = "persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}"

// cluster is a resource called db. Doris is asked only by SQL, through its image's own client.
type cluster struct {
	*kind.Resource
	rootPassword string
}

// newNamespace lasts as long as the spec. If that fails, the given kinds in it are saved.
func newNamespace(ctx context.Context, kinds string) string {
	GinkgoHelper()

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	Expect(api.Create(ctx, namespace)).To(Succeed())

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			operator.Dump(ctx, namespace.Name, kinds)
		}

		Expect(api.Delete(ctx, namespace)).To(Succeed())
	})

	return namespace.Name
}

func create(ctx context.Context, apiVersion, kindName string, spec func(namespace string) string) cluster {
	GinkgoHelper()

	const manifest = "{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: db}, spec: %s}"
	namespace := newNamespace(ctx, kindName)
	c := cluster{Resource: kind.Create(ctx, api, fmt.Sprintf(manifest, apiVersion, kindName, namespace, spec(namespace)))}
	c.Settles(ctx)

	name := map[string]string{
		"DorisCluster":              "db-dcr-root-password",
		"DorisDisaggregatedCluster": "db-ddc-root-password",
	}[kindName]

	generated := &corev1.Secret{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, generated)).To(Succeed())
	c.rootPassword = string(generated.Data["password"])

	Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(HavePrefix("Closed=True")))

	return c
}

// classic has a table of 1,000 rows, with three replicas of each tablet.
func classic(ctx context.Context, frontends, backends int) cluster {
	GinkgoHelper()

	c := create(ctx, "doris.selectdb.com/v1", "DorisCluster", func(string) string {
		return fmt.Sprintf(`{feSpec: {image: %q, replicas: %d, persistentVolumes: [{name: meta, %s}]},
			beSpec: {image: %q, replicas: %d, skipDefaultSystemInit: true, persistentVolumes: [{name: data, %[3]s}]}}`, image("fe", 0), frontends, volume, image("be", 0), backends)
	})

	c.rootAt("db-fe-0").StoreRows(ctx, 24, 3)

	return c
}

type row = map[string]string

func (c cluster) rootAt(pod string) kind.DorisClient {
	return kind.DorisClient{Namespace: c.GetNamespace(), Pod: pod, User: "root", Password: c.rootPassword}
}

// query takes the first FE that answers.
func (c cluster) query(ctx context.Context, statement string) (rows []row, err error) {
	for ordinal := range 3 {
		rows, err = c.rootAt(fmt.Sprint("db-fe-", ordinal)).Query(ctx, statement)
		if err == nil {
			break
		}
	}

	return rows, err
}

// listed are the pods of a statement's rows that have the value in that column.
func (c cluster) listed(ctx context.Context, statement, column, value string) (pods []string) {
	GinkgoHelper()
	var rows []row
	Eventually(ctx, func() (err error) {
		rows, err = c.query(ctx, statement)
		return err
	}).Should(Succeed())

	for _, r := range rows {
		if pod, _, _ := strings.Cut(r["Host"], "."); r[column] == value {
			pods = append(pods, pod)
		}
	}

	return pods
}

func (c cluster) master(ctx context.Context) string {
	GinkgoHelper()
	return c.listed(ctx, "SHOW FRONTENDS", "IsMaster", "true")[0]
}

func (c cluster) hasEveryRow(ctx context.Context) {
	GinkgoHelper()
	Expect(c.query(ctx, "SELECT COUNT(*) FROM test.t")).To(ConsistOf(ConsistOf("1000")))
	Eventually(ctx, func() ([]row, error) { return c.query(ctx, "SHOW PROC '/cluster_health/tablet_health'") }).
		Should(ContainElement(And(HaveKeyWithValue("DbName", HaveSuffix("test")), HaveKeyWithValue("HealthyNum", "24"))))
}

func (c cluster) pods(ctx context.Context) map[string]*corev1.Pod {
	GinkgoHelper()
	var list corev1.PodList
	Expect(api.List(ctx, &list, client.InNamespace(c.GetNamespace()))).To(Succeed())

	pods := map[string]*corev1.Pod{}
	for i := range list.Items {
		pods[list.Items[i].Name] = &list.Items[i]
	}

	return pods
}
