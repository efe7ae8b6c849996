// Command storage-client-operator gives a cluster Ceph storage from a remote provider.
//
// This file only wires the packages below internal/client together. The program never imports internal/provider.
package main

import (
	"cmp"
	"os"
	"strconv"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/webhooks"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclaim"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclient"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/webhook"
)

// version is set at build time.
var version = "dev"

// options are the program's own flags.
type options struct {
	namespace          string
	quotaConfiguration string
	pullSecrets        pods.PullSecrets
}

func main() {
	opts := &options{}

	cli.Main(cli.Operator{
		Name:        platform.Operator,
		Version:     version,
		Summary:     "Use Ceph storage from a remote provider",
		CRDs:        crds.FS,
		AddToScheme: addToScheme,
		Flags:       opts.bind,
		Load:        func() (cli.Setup, error) { return opts.setup(), nil },
	})
}

func addToScheme(scheme *runtime.Scheme) error {
	if err := ocs.AddToScheme(scheme); err != nil {
		return err
	}

	return storage.AddToScheme(scheme)
}

func (o *options) bind(flags *pflag.FlagSet) {
	defaultNamespace := cmp.Or(os.Getenv("OPERATOR_NAMESPACE"), metav1.NamespaceDefault)

	flags.StringVar(&o.namespace, "operator-namespace", defaultNamespace,
		"the namespace of the Secrets, the CSI drivers and their ConfigMaps")
	flags.StringVar(&o.quotaConfiguration, "quota-configuration", platform.Operator,
		"the ValidatingWebhookConfiguration in which the operator maintains the rules of the quota webhook")
	o.pullSecrets.Bind(flags)
}

func (o *options) setup() cli.Setup {
	clients := storageclient.Define(storageclient.Options{Namespace: o.namespace})
	driverSets := driverset.Define(driverset.Options{Namespace: o.namespace, PullSecrets: o.pullSecrets})

	// There may be many claims for one provider, so they share connections.
	claims := storageclaim.Define(storageclaim.Options{
		Namespace: o.namespace,
		Remote:    remote.Client{Pool: &remote.Pool{}},
	})

	register := func(mgr manager.Manager) error {
		if err := clients.Register(mgr, "storageclient"); err != nil {
			return err
		}

		if err := claims.Register(mgr, "storageclaim"); err != nil {
			return err
		}

		if err := driverSets.Register(mgr, "driverset"); err != nil {
			return err
		}

		return o.registerConfigMapController(mgr)
	}

	return cli.Setup{
		Kinds:     []component.Blueprint{clients, claims, driverSets},
		Configure: o.confineCache,
		Register:  register,
		Webhooks:  o.webhooks,
	}
}

// confineCache keeps the cache to the operator's namespace, because it may not read other namespaces' Secrets.
func (o *options) confineCache(settings *cli.Settings) {
	settings.Manager.Cache.DefaultNamespaces = map[string]cache.Config{o.namespace: {}}
}

func (o *options) registerConfigMapController(mgr manager.Manager) error {
	// The variable comes from Red Hat's operator. If it is unset or invalid, it counts as false.
	onMasters, _ := strconv.ParseBool(os.Getenv("RUN_CSI_DAEMONSET_ON_MASTER"))

	reconciler := &driverset.OperatorConfigMapReconciler{
		Client:            mgr.GetClient(),
		Live:              mgr.GetAPIReader(),
		OperatorNamespace: o.namespace,
		OnMasters:         onMasters,
	}

	return reconciler.SetupWithManager(mgr)
}

func (o *options) webhooks(mgr manager.Manager, _ func(metav1.Object) bool) (webhooks.Handlers, error) {
	live := mgr.GetAPIReader()

	rules := &webhook.QuotaRulesReconciler{Live: live, Writer: mgr.GetClient(), Configuration: o.quotaConfiguration}
	if err := rules.SetupWithManager(mgr); err != nil {
		return webhooks.Handlers{}, err
	}

	return webhooks.Handlers{Validating: map[string]admission.Handler{
		webhook.SubscriptionPath: &webhook.Subscription{Live: live, Namespace: o.namespace},
		webhook.QuotaPath:        &webhook.Quota{Live: live, Writer: mgr.GetClient(), Namespace: o.namespace},
	}}, nil
}
