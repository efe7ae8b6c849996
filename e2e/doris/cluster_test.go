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

const claimSpec = "persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}"

// clusterKind describes one of the two kinds of cluster.
type clusterKind struct {
	apiVersion string
	name       string
	// rootSecret is the Secret in which the operator stores the root password of a cluster called db.
	rootSecret string
}

var (
	classicKind = clusterKind{
		apiVersion: "doris.selectdb.com/v1",
		name:       "DorisCluster",
		rootSecret: "db-dcr-root-password",
	}
	disaggregatedKind = clusterKind{
		apiVersion: "disaggregated.cluster.doris.com/v1",
		name:       "DorisDisaggregatedCluster",
		rootSecret: "db-ddc-root-password",
	}
)

// clusterManifest takes the spec as a YAML mapping in flow style.
const clusterManifest = "{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: db}, spec: %s}"

const classicSpec = `{
  feSpec: {
    image: %q,
    replicas: %d,
    persistentVolumes: [{name: meta, ` + claimSpec + `}]
  },
  beSpec: {
    image: %q,
    replicas: %d,
    skipDefaultSystemInit: true,
    persistentVolumes: [{name: data, ` + claimSpec + `}]
  }
}`

// testCluster is a Doris cluster called db. The specs talk to Doris only in SQL, through the client in its own image.
type testCluster struct {
	*kind.Resource
	rootPassword string
}

// newNamespace creates a namespace and deletes it when the spec ends. If the spec fails, the resources of the given
// kinds are saved first.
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

// createCluster creates a cluster in a new namespace, and waits until it is ready and demands a password. The function
// spec returns the cluster's spec, and can first prepare the namespace.
func createCluster(ctx context.Context, of clusterKind, spec func(namespace string) string) testCluster {
	GinkgoHelper()

	namespace := newNamespace(ctx, of.name)
	specYAML := spec(namespace)
	manifest := fmt.Sprintf(clusterManifest, of.apiVersion, of.name, namespace, specYAML)

	cluster := testCluster{Resource: kind.Create(ctx, api, manifest)}
	cluster.AwaitSettled(ctx)

	generated := &corev1.Secret{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: of.rootSecret}, generated)).To(Succeed())
	cluster.rootPassword = string(generated.Data["password"])

	Eventually(ctx, cluster.Conditions(ctx)).Should(ContainElement(HavePrefix("Closed=True")))

	return cluster
}

// createClassicCluster creates a DorisCluster with a table of 1,000 rows, in 24 tablets of three replicas each.
func createClassicCluster(ctx context.Context, frontends, backends int) testCluster {
	GinkgoHelper()

	cluster := createCluster(ctx, classicKind, func(string) string {
		return fmt.Sprintf(classicSpec, image("fe", older), frontends, image("be", older), backends)
	})

	cluster.rootAt("db-fe-0").StoreRows(ctx, 24, 3)

	return cluster
}

type row = map[string]string

// rootAt returns a client that logs in as root in an FE's pod.
func (c testCluster) rootAt(pod string) kind.DorisClient {
	return kind.DorisClient{Namespace: c.GetNamespace(), Pod: pod, User: "root", Password: c.rootPassword}
}

// query runs a statement on the first FE that answers. If none does, it returns the last one's error.
func (c testCluster) query(ctx context.Context, statement string) ([]row, error) {
	var lastErr error

	for ordinal := range 3 {
		rows, err := c.rootAt(fmt.Sprint("db-fe-", ordinal)).Query(ctx, statement)
		if err == nil {
			return rows, nil
		}

		lastErr = err
	}

	return nil, lastErr
}

// podsWhere runs SHOW FRONTENDS or SHOW BACKENDS, and returns the pods whose rows have the value in that column.
func (c testCluster) podsWhere(ctx context.Context, statement, column, value string) []string {
	GinkgoHelper()

	var rows []row

	Eventually(ctx, func() error {
		var err error
		rows, err = c.query(ctx, statement)

		return err
	}).Should(Succeed())

	var pods []string

	for _, node := range rows {
		if node[column] == value {
			pod, _, _ := strings.Cut(node["Host"], ".")
			pods = append(pods, pod)
		}
	}

	return pods
}

func (c testCluster) master(ctx context.Context) string {
	GinkgoHelper()

	return c.podsWhere(ctx, "SHOW FRONTENDS", "IsMaster", "true")[0]
}

// expectEveryRow checks that the table has all its rows, and waits until its 24 tablets are healthy.
func (c testCluster) expectEveryRow(ctx context.Context) {
	GinkgoHelper()

	Expect(c.query(ctx, "SELECT COUNT(*) FROM test.t")).To(ConsistOf(ConsistOf("1000")))

	tabletHealth := func() ([]row, error) { return c.query(ctx, "SHOW PROC '/cluster_health/tablet_health'") }
	allHealthy := And(HaveKeyWithValue("DbName", HaveSuffix("test")), HaveKeyWithValue("HealthyNum", "24"))
	Eventually(ctx, tabletHealth).Should(ContainElement(allHealthy))
}

// kubectl runs kubectl in the cluster's namespace.
func (c testCluster) kubectl(ctx context.Context, args ...string) {
	GinkgoHelper()

	kind.Kubectl(ctx, c.GetNamespace(), args...)
}

// pods returns the pods in the cluster's namespace, by name.
func (c testCluster) pods(ctx context.Context) map[string]*corev1.Pod {
	GinkgoHelper()

	var list corev1.PodList
	Expect(api.List(ctx, &list, client.InNamespace(c.GetNamespace()))).To(Succeed())

	pods := map[string]*corev1.Pod{}
	for i := range list.Items {
		pods[list.Items[i].Name] = &list.Items[i]
	}

	return pods
}
