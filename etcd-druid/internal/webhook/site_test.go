package webhook

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
)

const (
	values     = "operatorConfig.webhooks.etcdComponentProtection."
	exemptUser = "system:serviceaccount:ops:autoscaler"
)

var (
	env   *testenv.Env
	admin client.Client
)

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)

	testenv.Main(m, testenv.Options{CRDs: []string{"../../api/crds/druid.gardener.cloud_etcds.yaml"}}, func(started *testenv.Env) (err error) {
		env = started
		admin, err = client.New(env.Config, client.Options{})

		return err
	}, v1alpha1.AddToScheme)
}

// release is the chart with the protection on, confined to one namespace, and its operator running.
type release struct {
	*WithT
	*testenv.Release

	t                *testing.T
	watched, address string
	stop             func()
}

func install(t *testing.T, watched string, helmArgs ...string) *release {
	r := &release{WithT: NewWithT(t), t: t, watched: watched, address: testenv.FreeAddress(t)}
	var err error
	r.Release, err = env.InstallChartWebhooks("../../../charts/etcd-druid", r.address, append(helmArgs, "--set",
		"crds.enabled=false,leaderElection=false,watchNamespace="+watched+","+values+"enabled=true,"+values+"exemptServiceAccounts={"+exemptUser+"}")...)
	r.Expect(err).NotTo(HaveOccurred())
	r.start()

	return r
}

// start passes the Deployment's arguments, except for those that name ports and files of a pod.
func (r *release) start() {
	args := slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool { return strings.HasPrefix(arg, "--config=") })
	args = append(args, "--metrics-bind-address=0", "--health-probe-bind-address=0", "--webhook-bind-address", r.address)
	ctx, cancel := context.WithCancel(context.Background())
	run := r.command(r.Account, "", args...)
	ended := make(chan error)
	go func() { ended <- run(ctx) }()

	r.stop = sync.OnceFunc(func() {
		cancel()
		r.Expect(<-ended).To(Succeed())
	})

	r.t.Cleanup(r.stop)
}

func (r *release) command(account *rest.Config, input string, args ...string) func(context.Context) error {
	file := filepath.Join(r.t.TempDir(), "config.yaml")
	r.Expect(os.WriteFile(file, []byte(r.Files["config.yaml"]), 0o600)).To(Succeed())
	settings, err := config.Load(file)
	r.Expect(err).NotTo(HaveOccurred())

	command := cli.Command(cli.Operator{
		Name:        etcd.OperatorName,
		AddToScheme: v1alpha1.AddToScheme,
		CRDs:        crds.FS,
		Load: func() (cli.Setup, error) {
			definition := etcd.Define(settings.Controllers, images.Defaults{
				Etcd:  "etcd.invalid/etcd:v3.6.17",
				Agent: "agent.invalid/agent:1",
			}, quorum.NewNetwork())

			return cli.Setup{
				Kinds:    []component.Blueprint{definition},
				Register: func(mgr manager.Manager) error { return definition.Register(mgr, etcd.ControllerName) },
				Webhooks: Webhooks(settings.Webhooks.EtcdComponentProtection),
			}, nil
		},
	})

	command.SetArgs(append(args, "--kubeconfig", testenv.Kubeconfig(r.t, account)))
	command.SetIn(strings.NewReader(input))
	command.SetOut(io.Discard)
	command.SetErr(io.Discard)

	return command.ExecuteContext
}

// cluster is an Etcd and the children that the operator has made for it.
type cluster struct {
	*v1alpha1.Etcd
	set      *appsv1.StatefulSet
	children []client.Object
}

// create returns once the cluster is protected.
func (r *release) create(name string, labels map[string]string) cluster {
	r.t.Helper()
	named := func(suffix string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: r.watched, Name: name + suffix}
	}
	c := cluster{
		Etcd: &v1alpha1.Etcd{ObjectMeta: named(""), Spec: v1alpha1.EtcdSpec{Replicas: 3}},
		set:  &appsv1.StatefulSet{ObjectMeta: named("")},
	}

	c.Labels, c.children = labels, []client.Object{
		c.set, &corev1.ServiceAccount{ObjectMeta: named("")}, &policyv1.PodDisruptionBudget{ObjectMeta: named("")},
		&corev1.Service{ObjectMeta: named("-client")}, &corev1.Service{ObjectMeta: named("-peer")}, &corev1.ConfigMap{ObjectMeta: named("-config")},
	}

	r.Expect(admin.Create(r.t.Context(), c.Etcd)).To(Succeed())

	for _, child := range c.children {
		r.Eventually(func() error { return admin.Get(r.t.Context(), client.ObjectKeyFromObject(child), child) }).Should(Succeed())
	}

	r.Eventually(c.probe).Should(beRefused())

	return c
}

// probe asks whether the StatefulSet could be deleted.
func (c cluster) probe() error {
	return admin.Delete(context.Background(), c.set, client.DryRunAll)
}

func (r *release) patch(as client.Client, object client.Object, patch string) error {
	return as.Patch(r.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch)))
}

func (r *release) scale(as client.Client, set *appsv1.StatefulSet) error {
	return as.SubResource("scale").Patch(r.t.Context(), set.DeepCopy(),
		client.RawPatch(types.MergePatchType, []byte(`{"spec": {"replicas": 1}}`)), client.WithSubResourceBody(&autoscalingv1.Scale{}))
}

// as is a client with an administrator's rights and another name.
func (r *release) as(user string) client.Client {
	connection := rest.CopyConfig(env.Config)
	connection.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: []string{"system:masters"}}
	impersonating, err := client.New(connection, client.Options{})
	r.Expect(err).NotTo(HaveOccurred())

	return impersonating
}

func beRefused() OmegaMatcher { return MatchError(ContainSubstring("belongs to Etcd")) }
