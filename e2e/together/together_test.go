// Package together_test runs all four operators in one kind cluster (together_test.go), and installs them from
// outside the checkout, as users do (installs_test.go).
package together_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const (
	etcdOperator   = kind.Operator("etcd-druid")
	dorisOperator  = kind.Operator("doris-operator")
	claimsOperator = kind.Operator("cluster-claim-operator")
)

var (
	api       client.WithWatch
	operators = []kind.Operator{etcdOperator, dorisOperator, kind.Storage, claimsOperator}
)

// backupSetting is an argument for Helm's --set-json.
const backupSetting = `config.hosted.etcd.backup={"deltaSnapshotPeriod": "2s", "store": {` +
	`"provider": "S3", "container": %q, "prefix": "hosted", "endpointOverride": %q, "secretRef": {"name": %q}}}`

const storageClientManifest = `
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClient
metadata: {name: %s}
spec:
  storageProviderEndpoint: "storage-provider:50051"
  onboardingTicket: %q
`

const flushTask = `
apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata: {namespace: %s, name: flush}
spec:
  etcdName: etcd
  config: {onDemandSnapshot: {type: delta}}
`

func TestTogether(t *testing.T) { kind.RunSuite(t, "together", 6*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

// testScenario has one resource of each operator. The Etcd is the one behind the hosted cluster.
type testScenario struct {
	// namespace is the team's. It holds the claim and the DorisCluster.
	namespace string
	// hostedNamespace holds the hosted cluster's control plane and its Etcd.
	hostedNamespace string

	// alice owns the hosted cluster, and inside is alice inside it.
	alice, inside  kind.User
	doris, storage *kind.Resource
}

// kubectl runs kubectl. The command is split at spaces; the further arguments are passed as they are.
func kubectl(ctx context.Context, command string, more ...string) string {
	GinkgoHelper()

	return kind.Run(ctx, "kubectl", append(strings.Fields(command), more...)...)
}

// runningVersion returns what the operator's program prints for --version in its pod.
func runningVersion(ctx context.Context, operator kind.Operator) string {
	GinkgoHelper()

	name := string(operator)

	return kubectl(ctx, "exec -n", name, "deployment/"+name, "--", "/"+name, "--version")
}

// createScenario creates the resources and waits until all are ready. The hosted cluster is backed up to an S3.
func createScenario(ctx context.Context) testScenario {
	team := kind.NewTeam(ctx, api)
	scenario := testScenario{namespace: team.Namespace, alice: team.User("alice")}
	store := kind.StartS3(ctx, api, team.Namespace)
	kubectl(ctx, "label --overwrite namespace", scenario.namespace, "pod-security.kubernetes.io/enforce=privileged")

	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: string(claimsOperator), Name: scenario.namespace},
		StringData: store.Secret,
	}

	Expect(api.Create(ctx, secret)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, secret)).To(Succeed()) })

	backup := fmt.Sprintf(backupSetting, kind.S3Bucket, store.Endpoint, secret.Name)
	claimsOperator.Reconfigure(ctx, "--set-json", backup)

	scenario.alice.Run(ctx, "kubectl apply -f", claimsOperator.Example("claim.yaml"))
	team.User("bob").Run(ctx, "cluster-claim-operator approve sandbox")

	scenario.doris = createDoris(ctx, scenario.namespace)

	ticket := kind.Run(ctx, "storage-provider", "-n", "storage-client-operator",
		"ticket", scenario.namespace, "--quota", "1Gi")
	scenario.storage = kind.Create(ctx, api, fmt.Sprintf(storageClientManifest, scenario.namespace, ticket))

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			claimsOperator.Dump(ctx, scenario.namespace, "clustermanagers,dorisclusters")
			etcdOperator.Dump(ctx, scenario.hostedNamespace, "etcds")
		}

		kubectl(ctx, "delete --timeout=4m -n", scenario.namespace, "storageclient/"+scenario.namespace,
			"clustermanager/sandbox", "doriscluster/db")
	})

	scenario.awaitReady(ctx)
	scenario.hostedNamespace = scenario.alice.HostedNamespace(ctx, "sandbox")
	scenario.inside = scenario.alice.ConnectByNodePort(ctx, "sandbox")

	return scenario
}

func (s testScenario) awaitReady(ctx context.Context) {
	GinkgoHelper()

	s.doris.AwaitSettled(ctx)
	s.storage.AwaitSettled(ctx)
	kubectl(ctx, "wait clustermanager/sandbox --for=condition=Ready --timeout=4m -n", s.namespace)
}

// loseEveryEtcdVolume checks that the hosted cluster comes back from its backup, and that a watch from before sees
// later changes.
func (s testScenario) loseEveryEtcdVolume(ctx context.Context) {
	owner, err := kubernetes.NewForConfig(s.inside.Config())
	Expect(err).NotTo(HaveOccurred())

	factory := informers.NewSharedInformerFactoryWithOptions(owner, 0, informers.WithNamespace("default"))
	lister := factory.Core().V1().ConfigMaps().Lister()
	factory.Start(ctx.Done())

	informerHas := func(name string) func() error {
		return func() error {
			_, err := lister.ConfigMaps("default").Get(name)
			return err
		}
	}

	s.inside.Run(ctx, "kubectl create configmap before")
	Eventually(ctx, informerHas("before")).Should(Succeed())

	flush := kind.Create(ctx, api, fmt.Sprintf(flushTask, s.hostedNamespace))
	flush.AwaitSettled(ctx)

	kubectl(ctx, "delete pvc --all --wait=false -n", s.hostedNamespace)
	kubectl(ctx, "delete pod/etcd-0 -n", s.hostedNamespace)
	kubectl(ctx, "wait etcd/etcd --for=condition=Recovered --timeout=4m -n", s.hostedNamespace)

	Eventually(ctx, func() (string, error) {
		return s.inside.Try(ctx, "kubectl create configmap --request-timeout=10s after")
	}).ShouldNot(BeEmpty())
	Expect(s.inside.Run(ctx, "kubectl get configmap/before -o name")).To(Equal("configmap/before"))
	Eventually(ctx, informerHas("after")).Should(Succeed(), "the watch that was open")
}

// dataPods returns the UIDs and restart counts of the pods that hold or serve data.
func (s testScenario) dataPods(ctx context.Context) string {
	const list = "get pods -o jsonpath={..metadata.uid}{..restartCount} -n"

	teamPods := kubectl(ctx, list, s.namespace)
	etcdPod := kubectl(ctx, list, s.hostedNamespace, "--field-selector=metadata.name=etcd-0")

	return teamPods + etcdPod
}

func (s testScenario) upgradeEveryChart(ctx context.Context) {
	const version = "99.0.0"
	s.awaitReady(ctx)
	before := s.dataPods(ctx)

	for _, operator := range operators {
		stem := filepath.Join(GinkgoT().TempDir(), "image")
		kind.Run(ctx, "env", "GOWORK=off", "QUARTET_VERSION="+version,
			kind.Path("hack/package"), "image", string(operator), stem)
		kind.Run(ctx, "kind", "load", "image-archive", "--name", kind.Name(), stem+".tar")
		operator.Reconfigure(ctx, "--set", "replicas=2,image.tag="+version)
		Expect(runningVersion(ctx, operator)).To(HaveSuffix(version))
	}

	Consistently(ctx, s.dataPods).WithTimeout(30 * time.Second).WithPolling(3 * time.Second).Should(Equal(before))
	s.awaitReady(ctx)
}

func (s testScenario) killTheLeader(ctx context.Context) {
	leader := func() string {
		holder := kubectl(ctx, "get lease/doris-operator -n doris-operator -o jsonpath={.spec.holderIdentity}")
		pod, _, _ := strings.Cut(holder, "_")

		return pod
	}

	first := leader()
	pods := dorisOperator.Pods(ctx, api)
	killed := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name == first })

	kind.KillContainer(ctx, &pods[killed], "operator")
	kubectl(ctx, "delete -n doris-operator pod", first)

	Expect(s.doris.Patch(ctx, "{spec: {beSpec: {replicas: 2}}}")).To(Succeed())
	s.doris.AwaitSettled(ctx)
	Expect(leader()).NotTo(Equal(first))
}

func (s testScenario) uninstallEveryChart(ctx context.Context) {
	before := s.dataPods(ctx)

	for _, operator := range operators {
		operator.Uninstall(ctx)
	}

	Consistently(ctx, s.dataPods).WithTimeout(10 * time.Second).WithPolling(3 * time.Second).Should(Equal(before))
	kubectl(ctx, "get -n", s.namespace, "doriscluster/db", "clustermanager/sandbox",
		"storageclass/"+s.namespace+"-ceph-rbd", "pvc/data-db-be-0")
	s.inside.Run(ctx, "kubectl get configmap/before")
}

var _ = It("The four operators run one story together", Serial, func(ctx SpecContext) {
	scenario := createScenario(ctx)

	By("destroying every volume of the hosted cluster's etcd")
	scenario.loseEveryEtcdVolume(ctx)

	By("running the dashboard's queries on the operators' metrics")
	scenario.checkDashboard(ctx)

	By("upgrading every chart to another image")
	scenario.upgradeEveryChart(ctx)

	By("killing a leader")
	scenario.killTheLeader(ctx)

	By("uninstalling every chart")
	scenario.uninstallEveryChart(ctx)
})
