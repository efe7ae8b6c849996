// Package integration_test runs all controllers of cluster-claim-operator together on a real API server, behind the
// real webhook and under the chart's RBAC.
//
// Most tests use a world (world_test.go), in which the test kit drives the controllers round by round. A few use a
// site (site_test.go), which runs the built program. fixtures_test.go has the resources that both create.
package integration_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/webhook"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

const (
	chart   = "../../../charts/cluster-claim-operator"
	crdsDir = "../../api/crds"
	// released holds what release 0.1.0 stored.
	released = "../../testdata/v1/"
)

// TestMain sets these.
var (
	env      *testenv.Env
	release  *testenv.Release
	settings config.Config
)

var sealKey = seal.Key("a key for tests")

// configuration is the operator's file. The administrator sets the pods' resources, so they meet the kit's quota here,
// and not in Suite.Fit.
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

	setUp := func(started *testenv.Env) error {
		env = started

		return install(ctx)
	}

	options := testenv.Options{CRDs: []string{crdsDir}}
	testenv.Main(m, options, setUp, claimv1.AddToScheme, clusterv1.AddToScheme, policyv1.AddToScheme)
}

// install installs the chart's RBAC and webhook configurations, and serves the webhook from this process.
func install(ctx context.Context) error {
	if err := installForeignKinds(env); err != nil {
		return err
	}

	address, err := testenv.FindFreeAddress()
	if err != nil {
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

	asOperator, err := client.New(release.Account, client.Options{})
	if err != nil {
		return err
	}

	vSphereProvider := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "capv-system"}}
	if err := asOperator.Create(ctx, vSphereProvider); client.IgnoreAlreadyExists(err) != nil {
		return err
	}

	return serveWebhook(ctx, asOperator, address)
}

// installForeignKinds installs the kinds of Cluster API and etcd-druid, with schemas that accept anything.
func installForeignKinds(env *testenv.Env) error {
	for _, kind := range append(slices.Clone(capi.Kinds), hosted.Etcd) {
		plural := strings.ToLower(kind.Name) + "s"

		err := env.InstallAnyShape(kind.New().GroupVersionKind(), plural, apiextensionsv1.NamespaceScoped)
		if err != nil {
			return err
		}
	}

	return nil
}

// serveWebhook returns once the API server calls the webhook.
func serveWebhook(ctx context.Context, asOperator client.Client, address string) error {
	hook, err := webhook.New(ctx, settings, sealKey, asOperator, asOperator)
	if err != nil {
		return err
	}

	mgr, err := manager.New(env.Config, manager.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}

	options := webhooks.Options{
		Address:       address,
		Configuration: releaseName() + "." + release.Namespace,
		Secret:        client.ObjectKey{Namespace: "default", Name: "webhook"},
	}

	if err := moveWebhookService(ctx, options.Configuration); err != nil {
		return err
	}

	if err := webhooks.Serve(mgr, options, hook.Handlers()); err != nil {
		return err
	}

	go func() { _ = mgr.Start(ctx) }()

	isCalled := func(ctx context.Context) (bool, error) {
		return isSealing(ctx, mgr.GetClient()), nil
	}

	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, isCalled)
}

// releaseName is the name of the chart's ServiceAccount, and the prefix of its roles.
func releaseName() string {
	return release.Namespace + "-" + config.Operator
}

// operatorUser is the operator's own user name.
func operatorUser() string {
	return "system:serviceaccount:" + release.Namespace + ":" + releaseName()
}

// isSealing looks for the webhook's seal, since an API server that does not know the webhook yet also admits a claim.
func isSealing(ctx context.Context, api client.Client) bool {
	claim := claimOf("{metadata: {namespace: default}}")
	err := api.Create(ctx, claim, client.DryRunAll)

	return err == nil && claim.Annotations[seal.RequestAnnotation] != ""
}

// moveWebhookService puts the Service beside the webhook's Secret, in the one namespace that the kit does not empty.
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

	metadata := metav1.ObjectMeta{Name: configuration}
	mutating := &admissionregistrationv1.MutatingWebhookConfiguration{ObjectMeta: metadata}
	validating := &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: metadata}

	if err := admin.Patch(ctx, mutating, patch); err != nil {
		return err
	}

	return admin.Patch(ctx, validating, patch)
}
