package webhook_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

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
	"github.com/quartet-operators/quartet/etcd-druid/internal/webhook"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
)

const exemptUser = "system:serviceaccount:ops:autoscaler"

// release is the chart with the protection turned on, and its operator.
type release struct {
	*WithT
	*testenv.Release

	t *testing.T
	// watchedNamespace is the only one whose Etcds the operator manages.
	watchedNamespace string
	webhookAddress   string
	stopOperator     func()
}

// install returns once the operator has been started.
func install(t *testing.T, watchedNamespace string, helmArgs ...string) *release {
	const protection = "operatorConfig.webhooks.etcdComponentProtection"

	g := NewWithT(t)
	address := testenv.FreeAddress(t)

	helmArgs = append(helmArgs,
		"--set", "crds.enabled=false",
		"--set", "leaderElection=false",
		"--set", "watchNamespace="+watchedNamespace,
		"--set", protection+".enabled=true",
		"--set", protection+".exemptServiceAccounts={"+exemptUser+"}",
	)

	installed, err := env.InstallChartWebhooks("../../../../charts/etcd-druid", address, helmArgs...)
	g.Expect(err).NotTo(HaveOccurred())

	r := &release{WithT: g, Release: installed, t: t, watchedNamespace: watchedNamespace, webhookAddress: address}
	r.startOperator()

	return r
}

// startOperator passes the Deployment's arguments, except for those that name a pod's files and ports.
func (r *release) startOperator() {
	args := slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool {
		return strings.HasPrefix(arg, "--config=")
	})

	args = append(args,
		"--metrics-bind-address=0",
		"--health-probe-bind-address=0",
		"--webhook-bind-address="+r.webhookAddress,
	)

	run := r.command(r.Account, "", args...)
	ctx, cancel := context.WithCancel(context.Background())

	ended := make(chan error)
	go func() { ended <- run(ctx) }()

	r.stopOperator = sync.OnceFunc(func() {
		cancel()
		r.Expect(<-ended).To(Succeed())
	})

	r.t.Cleanup(r.stopOperator)
}

// command returns a function that runs the operator's command line as that account, with that standard input.
func (r *release) command(account *rest.Config, input string, args ...string) func(context.Context) error {
	settings := r.loadConfiguration()

	command := cli.Command(cli.Operator{
		Name:        "etcd-druid",
		AddToScheme: v1alpha1.AddToScheme,
		CRDs:        crds.FS,
		Load:        func() (cli.Setup, error) { return setupFor(settings), nil },
	})

	command.SetArgs(append(args, "--kubeconfig", testenv.Kubeconfig(r.t, account)))
	command.SetIn(strings.NewReader(input))
	command.SetOut(io.Discard)
	command.SetErr(io.Discard)

	return command.ExecuteContext
}

// loadConfiguration reads the file that the chart gives the operator.
func (r *release) loadConfiguration() config.OperatorConfiguration {
	file := filepath.Join(r.t.TempDir(), "config.yaml")
	r.Expect(os.WriteFile(file, []byte(r.Files["config.yaml"]), 0o600)).To(Succeed())

	settings, err := config.Load(file)
	r.Expect(err).NotTo(HaveOccurred())

	return settings
}

// setupFor runs only the Etcd's controller and the webhook.
func setupFor(settings config.OperatorConfiguration) cli.Setup {
	defaultImages := images.Defaults{Etcd: "etcd.invalid/etcd:v3.6.17", Agent: "agent.invalid/agent:1"}
	definition := etcd.Define(settings.Controllers, defaultImages, quorum.NewNetwork())

	return cli.Setup{
		Kinds:    []component.Blueprint{definition},
		Register: func(mgr manager.Manager) error { return definition.Register(mgr, etcd.ControllerName) },
		Webhooks: webhook.Protection(settings.Webhooks.EtcdComponentProtection),
	}
}

// cluster is an Etcd, and the children that the operator has created for it.
type cluster struct {
	etcd           *v1alpha1.Etcd
	statefulSet    *appsv1.StatefulSet
	serviceAccount *corev1.ServiceAccount
	budget         *policyv1.PodDisruptionBudget
	clientService  *corev1.Service
	peerService    *corev1.Service
	configMap      *corev1.ConfigMap
}

func (c cluster) children() []client.Object {
	return []client.Object{c.statefulSet, c.serviceAccount, c.budget, c.clientService, c.peerService, c.configMap}
}

// tryDeleting asks, in a dry run, whether the StatefulSet could be deleted.
func (c cluster) tryDeleting() error {
	return admin.Delete(context.Background(), c.statefulSet, client.DryRunAll)
}

// createCluster returns once the cluster's children exist and are protected.
func (r *release) createCluster(name string, etcdLabels map[string]string) cluster {
	r.t.Helper()

	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: r.watchedNamespace, Name: name}
	}

	created := cluster{
		etcd:           &v1alpha1.Etcd{ObjectMeta: named(name), Spec: v1alpha1.EtcdSpec{Replicas: 3}},
		statefulSet:    &appsv1.StatefulSet{ObjectMeta: named(name)},
		serviceAccount: &corev1.ServiceAccount{ObjectMeta: named(name)},
		budget:         &policyv1.PodDisruptionBudget{ObjectMeta: named(name)},
		clientService:  &corev1.Service{ObjectMeta: named(name + "-client")},
		peerService:    &corev1.Service{ObjectMeta: named(name + "-peer")},
		configMap:      &corev1.ConfigMap{ObjectMeta: named(name + "-config")},
	}

	created.etcd.Labels = etcdLabels
	r.Expect(admin.Create(r.t.Context(), created.etcd)).To(Succeed())

	for _, child := range created.children() {
		r.Eventually(func() error { return r.read(child) }).Should(Succeed())
	}

	r.Eventually(created.tryDeleting).Should(beRefused())

	return created
}

func (r *release) read(object client.Object) error {
	return admin.Get(r.t.Context(), client.ObjectKeyFromObject(object), object)
}

func mergePatch(text string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(text))
}

// patch applies a merge patch as the administrator.
func (r *release) patch(object client.Object, text string) error {
	return admin.Patch(r.t.Context(), object, mergePatch(text))
}

func (r *release) scale(as client.Client, set *appsv1.StatefulSet) error {
	toOne := mergePatch(`{"spec": {"replicas": 1}}`)
	body := client.WithSubResourceBody(&autoscalingv1.Scale{})

	return as.SubResource("scale").Patch(r.t.Context(), set.DeepCopy(), toOne, body)
}

// as returns a client with an administrator's rights and another user name.
func (r *release) as(user string) client.Client {
	connection := rest.CopyConfig(env.Config)
	connection.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: []string{"system:masters"}}

	impersonating, err := client.New(connection, client.Options{})
	r.Expect(err).NotTo(HaveOccurred())

	return impersonating
}
