// Package integration_test runs the controllers together, behind the real admission webhook.
package integration_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/api/crds"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/quota"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/webhook"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

const chart = "../../../charts/cluster-claim-operator"

type (
	claim          = claimv1.ClusterClaim
	update         = claimv1.ClusterUpdateClaim
	clusterManager = clusterv1.ClusterManager
	claimPolicy    = policyv1.ClusterClaimPolicy
)

var (
	env      *testenv.Env
	release  *testenv.Release
	settings config.Config
	key      = seal.Key("a key for tests")
	// thumbprint is in the spelling of vSphere's client.
	thumbprint = strings.TrimSuffix(strings.Repeat("AB:", 20), ":")
)

// The pods' resources are the administrator's to give, so they meet the kit's quota here and not in Suite.Fit.
const configuration = `
aws: {addOns: [cni], network: {vpc: {id: vpc-1}}}
vsphere:
  vCenters:
    - {server: vcenter.test}
    - {server: other.test, identity: other, thumbprint: "cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd"}
hosted:
  pods:
    resources:
      default: {requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: 500m, memory: 512Mi}}
`

func TestMain(m *testing.M) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	testenv.Main(m, testenv.Options{CRDs: []string{"../../api/crds"}}, func(started *testenv.Env) error {
		env = started
		return prepare(ctx)
	}, claimv1.AddToScheme, clusterv1.AddToScheme, policyv1.AddToScheme)
}

func installForeignKinds(env *testenv.Env) (err error) {
	for _, kind := range append(slices.Clone(capi.Kinds), hosted.Etcd) {
		err = errors.Join(err, env.InstallAnyShape(kind.New().GroupVersionKind(), strings.ToLower(kind.Name)+"s", apiextensionsv1.NamespaceScoped))
	}

	return err
}

func prepare(ctx context.Context) error {
	err := installForeignKinds(env)
	address, failure := testenv.FindFreeAddress()
	if err = errors.Join(err, failure); err != nil {
		return err
	}

	release, err = env.InstallChartWebhooks(chart, address)
	if err != nil {
		return err
	}

	settings, err = config.Parse([]byte(configuration))
	if err != nil {
		return err
	}

	settings.Namespace = release.Namespace
	release.Account.QPS = -1
	operator, err := client.New(release.Account, client.Options{})
	if err != nil {
		return err
	}

	err = ensureNamespace(ctx, operator, "capv-system")
	admit, failure := webhook.New(ctx, settings, key, operator, operator)
	mgr, last := manager.New(env.Config, manager.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	if err = errors.Join(err, failure, last); err != nil {
		return err
	}

	options := webhooks.Options{
		Address:       address,
		Configuration: release.Namespace + "-" + config.Operator + "." + release.Namespace,
		Secret:        client.ObjectKey{Namespace: "default", Name: "webhook"},
	}
	if err := moveWebhookService(ctx, options.Configuration); err != nil {
		return err
	}

	if err := webhooks.Serve(mgr, options, admit.Handlers()); err != nil {
		return err
	}

	go func() { _ = mgr.Start(ctx) }()

	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		return isSealing(ctx, mgr.GetClient()), nil
	})
}

// isSealing looks for the webhook's mark, since an API server that has yet to learn of the webhook admits a claim too.
func isSealing(ctx context.Context, api client.Client) bool {
	claim := claimOf("{metadata: {namespace: default}}")
	err := api.Create(ctx, claim, client.DryRunAll)

	return err == nil && claim.Annotations[seal.RequestAnnotation] != ""
}

// moveWebhookService puts it beside the webhooks' Secret, in the one namespace that the kit does not empty.
func moveWebhookService(ctx context.Context, configuration string) error {
	admin, err := client.New(env.Config, client.Options{})
	if err != nil {
		return err
	}

	service := testkit.FromYAML[corev1.Service](
		"{metadata: {namespace: default, name: webhook}, spec: {type: ExternalName, externalName: 127.0.0.1}}")
	if err := admin.Create(ctx, service); err != nil {
		return err
	}

	patch := client.RawPatch(types.JSONPatchType, []byte(`[
		{"op": "replace", "path": "/webhooks/0/clientConfig/service/namespace", "value": "default"},
		{"op": "replace", "path": "/webhooks/0/clientConfig/service/name", "value": "webhook"}]`))
	name := metav1.ObjectMeta{Name: configuration}

	return errors.Join(
		admin.Patch(ctx, &admissionregistrationv1.MutatingWebhookConfiguration{ObjectMeta: name}, patch),
		admin.Patch(ctx, &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: name}, patch),
	)
}

func definitions(
	m *model, outside testkit.Outside,
) (component.Definition[*claim, claims.State], component.Definition[*update, claims.State], component.Definition[*clusterManager, clustermanager.State]) {
	own := settings
	m.configure(&own)
	loaded := m.key
	operator := claims.Operator{Config: own, Key: &loaded, Ledger: &quota.Ledger{Namespace: own.Namespace}}

	return operator.Claims(), operator.Updates(), clustermanager.Define(own, &loaded, m.hosted.through(outside))
}

// suiteOf has the other controllers run beside one.
func suiteOf[R component.Resource, S any]() testkit.Suite[R, S, *model] {
	return testkit.Suite[R, S, *model]{
		Env:           env,
		Account:       release.Account,
		Namespace:     "team",
		Scheme:        scheme.Scheme,
		CRDs:          crds.FS,
		NewModel:      newModel,
		Normalize:     normalize,
		Irreplaceable: []string{capi.Cluster.Name, capi.AWSCluster.Name, capi.ControlPlane.Name, hosted.Etcd.Name},
		Define: func(m *model, outside testkit.Outside) (own component.Definition[R, S]) {
			requests, updates, managers := definitions(m, outside)
			for _, definition := range []any{requests, updates, managers, policy.Define()} {
				if found, is := definition.(component.Definition[R, S]); is {
					own = found
				}
			}

			return own
		},
		Beside: func(m *model, outside testkit.Outside) []testkit.Companion {
			requests, updates, managers := definitions(m, outside)
			all := []testkit.Companion{testkit.NewCompanion(requests), testkit.NewCompanion(updates), testkit.NewCompanion(managers), testkit.NewCompanion(policy.Define())}

			own := slices.IndexFunc([]any{&claim{}, &update{}, &clusterManager{}, &claimPolicy{}}, func(kind any) bool {
				_, is := kind.(R)
				return is
			})

			return slices.Delete(all, own, own+1)
		},
	}
}

// normalize takes out keys, and whatever follows from a UID or the time.
func normalize(object *unstructured.Unstructured) {
	for _, at := range [][]string{
		{"metadata", "annotations", seal.RequestAnnotation},
		{"metadata", "annotations", seal.GrantAnnotation},
		{"status", "decision"},
		{"metadata", "labels", "claims.quartet.dev/cluster-id"},
		{"spec", "clusterSelector"},
		{"spec", "template", "metadata", "annotations"},
	} {
		unstructured.RemoveNestedField(object.Object, at...)
	}

	if object.GetName() == quota.LedgerName || strings.HasPrefix(object.GetNamespace(), "hosted-") || strings.HasPrefix(object.GetName(), "hosted-") {
		delete(object.Object, "data")
	}
}

const (
	onVSphere = "{provider: vSphere, providerVsphereSpec: {vcenterIp: vcenter.test, vcenterThumbprint: abababababababababababababababababababab, vcenterTemplate: image, vcenterKcpIp: 192.0.2.9}}"
	vouched   = "{metadata: {name: shop, annotations: {" + clusterv1.OverrideAnnotation + ": 'true'}}, spec: {provider: AWS, version: v1.33.0, masterNum: 1, workerNum: 1}}"
	asHosted  = "{spec: {provider: Hosted, workerNum: 0}}"
)

func claimOf(texts ...string) *claim {
	return testkit.FromYAML[claim](append([]string{"{metadata: {name: wish}, spec: {clusterName: shop, provider: AWS, version: v1.33.0, masterNum: 1, workerNum: 1}}"}, texts...)...)
}

func updateOf(name, asked string) *update {
	return testkit.FromYAML[update]("{metadata: {name: "+name+"}, spec: {clusterName: shop}}", "spec: "+asked)
}

func managerOf(texts ...string) *clusterManager {
	return testkit.FromYAML[clusterManager](append([]string{vouched}, texts...)...)
}

func policyOf(name, rules string) *claimPolicy {
	return testkit.FromYAML[claimPolicy]("{metadata: {name: " + name + "}, spec: " + rules + "}")
}

func ensureNamespace(ctx context.Context, api client.Client, name string) error {
	return client.IgnoreAlreadyExists(api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}

// given are the administrator's add-on and vCenter login, and the objects.
func given(objects ...client.Object) []client.Object {
	login := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace: "capv-system",
		Name:      "capv-manager-bootstrap-credentials",
	}}

	login.Data = map[string][]byte{"credentials.yaml": []byte(
		"username: 'ops@vsphere.local'\r\npassword: \"it's: a \\\"long\\\"\\npassword\"\r\n")}

	return append([]client.Object{login, testkit.FromYAML[corev1.ConfigMap]("{metadata: {name: cni, namespace: " + settings.Namespace + "}, data: {cni.yaml: '{}'}}")}, objects...)
}
