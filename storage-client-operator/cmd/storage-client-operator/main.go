// Command storage-client-operator gives a cluster Ceph storage from a remote provider.
package main

import (
	"cmp"
	"errors"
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

var version = "dev"

func main() { cli.Main(operator()) }

func operator() cli.Operator {
	var namespace, quotaConfiguration string
	var pullSecrets pods.PullSecrets

	return cli.Operator{
		Name:    platform.Operator,
		Version: version,
		Summary: "Use Ceph storage from a remote provider",
		CRDs:    crds.FS,
		AddToScheme: func(known *runtime.Scheme) error {
			return errors.Join(ocs.AddToScheme(known), storage.AddToScheme(known))
		},
		Flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&namespace, "operator-namespace", cmp.Or(os.Getenv("OPERATOR_NAMESPACE"), metav1.NamespaceDefault),
				"where the Secrets, the drivers and their ConfigMaps are")
			flags.StringVar(&quotaConfiguration, "quota-configuration", platform.Operator,
				"the name of the webhook configuration whose quota webhook is kept pointed at the limited classes")
			pullSecrets.Bind(flags)
		},
		Load: func() (cli.Setup, error) { return load(namespace, quotaConfiguration, pullSecrets), nil },
	}
}

func load(namespace, quotaConfiguration string, pullSecrets pods.PullSecrets) cli.Setup {
	clients := storageclient.Define(storageclient.Options{Namespace: namespace})
	sets := driverset.Define(driverset.Options{Namespace: namespace, PullSecrets: pullSecrets})

	claims := storageclaim.Define(storageclaim.Options{
		Namespace: namespace,
		Remote:    remote.Client{Pool: &remote.Pool{}},
	})

	onMasters, _ := strconv.ParseBool(os.Getenv("RUN_CSI_DAEMONSET_ON_MASTER"))

	return cli.Setup{
		Kinds: []component.Blueprint{clients, claims, sets},
		// The operator may read no other namespace's Secrets.
		Configure: func(process *cli.Settings) {
			process.Manager.Cache.DefaultNamespaces = map[string]cache.Config{namespace: {}}
		},
		Register: func(mgr manager.Manager) error {
			config := &driverset.OperatorConfigMapReconciler{
				Client:            mgr.GetClient(),
				Live:              mgr.GetAPIReader(),
				OperatorNamespace: namespace,
				OnMasters:         onMasters,
			}

			return errors.Join(clients.Register(mgr, "storageclient"), claims.Register(mgr, "storageclaim"), sets.Register(mgr, "driverset"), config.SetupWithManager(mgr))
		},
		Webhooks: func(mgr manager.Manager, _ func(metav1.Object) bool) (webhooks.Handlers, error) {
			live := mgr.GetAPIReader()
			handlers := map[string]admission.Handler{
				driverset.WebhookPath: driverset.SubscriptionWebhook(live, namespace),
				webhook.QuotaPath:     &webhook.Quota{Live: live, Writer: mgr.GetClient(), Namespace: namespace},
			}

			scope := &webhook.QuotaRulesReconciler{Live: live, Writer: mgr.GetClient(), Configuration: quotaConfiguration}

			return webhooks.Handlers{Validating: handlers}, scope.SetupWithManager(mgr)
		},
	}
}
