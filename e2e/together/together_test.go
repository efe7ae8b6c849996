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

var (
	api       client.WithWatch
	operators = []kind.Operator{"etcd-druid", "doris-operator", "storage-client-operator", claims}
)

const claims = kind.Operator("cluster-claim-operator")

func TestTogether(t *testing.T) { kind.RunSuite(t, "together", 6*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

// story has one resource of each operator.
type story struct {
	namespace, home string
	alice, inside   kind.User
	doris, storage  *kind.Resource
}

func kubectl(ctx context.Context, command string, more ...string) string {
	GinkgoHelper()
	return kind.Run(ctx, "kubectl", append(strings.Fields(command), more...)...)
}

func begin(ctx context.Context) story {
	team := kind.NewTeam(ctx, api)
	s := story{namespace: team.Namespace, alice: team.User("alice")}
	store := kind.StartS3(ctx, api, team.Namespace)
	kubectl(ctx, "label --overwrite namespace", s.namespace, "pod-security.kubernetes.io/enforce=privileged")

	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: string(claims), Name: s.namespace},
		StringData: store.Secret,
	}

	Expect(api.Create(ctx, secret)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, secret)).To(Succeed()) })
	claims.Reconfigure(ctx, "--set-json", fmt.Sprintf(`config.hosted.etcd.backup={"deltaSnapshotPeriod": "2s", "store": {"provider": "S3", "container": %q, "prefix": "hosted", "endpointOverride": %q, "secretRef": {"name": %q}}}`,
		kind.S3Bucket, store.Endpoint, secret.Name))

	s.alice.Run(ctx, "kubectl apply -f", claims.Example("claim.yaml"))
	team.User("bob").Run(ctx, "cluster-claim-operator approve sandbox")
	s.doris = createDoris(ctx, s.namespace)
	s.storage = kind.Create(ctx, api, fmt.Sprintf(`{apiVersion: ocs.openshift.io/v1alpha1, kind: StorageClient, metadata: {name: %s}, spec: {storageProviderEndpoint: "storage-provider:50051", onboardingTicket: %q}}`,
		s.namespace, kind.Run(ctx, "storage-provider", "-n", "storage-client-operator", "ticket", s.namespace,
			"--quota", "1Gi")))
	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			claims.Dump(ctx, s.namespace, "clustermanagers,dorisclusters")
			operators[0].Dump(ctx, s.home, "etcds")
		}

		kubectl(ctx, "delete --timeout=4m -n", s.namespace, "storageclient/"+s.namespace,
			"clustermanager/sandbox", "doriscluster/db")
	})

	s.allAreReady(ctx)
	s.home = s.alice.Home(ctx, "sandbox")
	s.inside = s.alice.Enter(ctx, "sandbox")

	return s
}

func (s story) allAreReady(ctx context.Context) {
	GinkgoHelper()
	s.doris.Settles(ctx)
	s.storage.Settles(ctx)
	kubectl(ctx, "wait clustermanager/sandbox --for=condition=Ready --timeout=4m -n", s.namespace)
}

func (s story) loseEveryEtcdVolume(ctx context.Context) {
	owner, err := kubernetes.NewForConfig(s.inside.Config())
	Expect(err).NotTo(HaveOccurred())
	watching := informers.NewSharedInformerFactoryWithOptions(owner, 0, informers.WithNamespace("default"))
	seen := watching.Core().V1().ConfigMaps().Lister()
	watching.Start(ctx.Done())

	has := func(name string) func() error {
		return func() error {
			_, err := seen.ConfigMaps("default").Get(name)
			return err
		}
	}

	s.inside.Run(ctx, "kubectl create configmap before")
	Eventually(ctx, has("before")).Should(Succeed())
	flush := kind.Create(ctx, api,
		"{apiVersion: druid.gardener.cloud/v1alpha1, kind: EtcdOpsTask, metadata: {namespace: "+s.home+", name: flush}, spec: {etcdName: etcd, config: {onDemandSnapshot: {type: delta}}}}")
	flush.Settles(ctx)

	kubectl(ctx, "delete pvc --all --wait=false -n", s.home)
	kubectl(ctx, "delete pod/etcd-0 -n", s.home)
	kubectl(ctx, "wait etcd/etcd --for=condition=Recovered --timeout=4m -n", s.home)
	Eventually(ctx, func() (string, error) {
		return s.inside.Try(ctx, "kubectl create configmap --request-timeout=10s after")
	}).ShouldNot(BeEmpty())
	Expect(s.inside.Run(ctx, "kubectl get configmap/before -o name")).To(Equal("configmap/before"))
	Eventually(ctx, has("after")).Should(Succeed(), "the watch that was open")
}

// dataPods are the UIDs and restarts of all that holds data or serves it.
func (s story) dataPods(ctx context.Context) string {
	const list = "get pods -o jsonpath={..metadata.uid}{..restartCount} -n"
	return kubectl(ctx, list, s.namespace) + kubectl(ctx, list, s.home, "--field-selector=metadata.name=etcd-0")
}

func (s story) upgradeEveryChart(ctx context.Context) {
	const version = "99.0.0"
	s.allAreReady(ctx)
	before := s.dataPods(ctx)

	for _, o := range operators {
		stem := filepath.Join(GinkgoT().TempDir(), "image")
		kind.Run(ctx, "env", "GOWORK=off", "QUARTET_VERSION="+version, kind.Path("hack/package"), "image", string(o), stem)
		kind.Run(ctx, "kind", "load", "image-archive", "--name", kind.Name(), stem+".tar")
		o.Reconfigure(ctx, "--set", "replicas=2,image.tag="+version)
		Expect(kubectl(ctx, "exec -n", string(o), "deployment/"+string(o), "--", "/"+string(o), "--version")).
			To(HaveSuffix(version))
	}

	Consistently(ctx, s.dataPods).WithTimeout(30 * time.Second).WithPolling(3 * time.Second).Should(Equal(before))
	s.allAreReady(ctx)
}

func (s story) killTheLeader(ctx context.Context) {
	leader := func() string {
		pod, _, _ := strings.Cut(kubectl(ctx,
			"get lease/doris-operator -n doris-operator -o jsonpath={.spec.holderIdentity}"), "_")
		return pod
	}

	first := leader()
	pods := operators[1].Pods(ctx, api)
	killed := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name == first })
	kind.Kill(ctx, &pods[killed], "operator")
	kubectl(ctx, "delete -n doris-operator pod", first)
	Expect(s.doris.Patch(ctx, "{spec: {beSpec: {replicas: 2}}}")).To(Succeed())
	s.doris.Settles(ctx)
	Expect(leader()).NotTo(Equal(first))
}

func (s story) uninstallEveryChart(ctx context.Context) {
	before := s.dataPods(ctx)

	for _, o := range operators {
		o.Uninstall(ctx)
	}

	Consistently(ctx, s.dataPods).WithTimeout(10 * time.Second).WithPolling(3 * time.Second).Should(Equal(before))
	kubectl(ctx, "get -n", s.namespace, "doriscluster/db", "clustermanager/sandbox",
		"storageclass/"+s.namespace+"-ceph-rbd", "pvc/data-db-be-0")
	s.inside.Run(ctx, "kubectl get configmap/before")
}

var _ = It("The four operators run one story together", Serial, func(ctx SpecContext) {
	s := begin(ctx)
	By("destroying every volume of the hosted cluster's etcd")
	s.loseEveryEtcdVolume(ctx)
	By("running the dashboard's queries on the operators' metrics")
	s.checkDashboard(ctx)
	By("upgrading every chart to another image")
	s.upgradeEveryChart(ctx)
	By("killing a leader")
	s.killTheLeader(ctx)
	By("uninstalling every chart")
	s.uninstallEveryChart(ctx)
})
