// Command etcd-druid runs etcd clusters on Kubernetes.
package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/copytask"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdbackup"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdcluster"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/opstask"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/internal/webhook"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

var version = "dev"

func main() { cli.Main(operator()) }

func operator() cli.Operator {
	var configFile, namespace string
	var autoReconcile bool
	var pullSecrets pods.PullSecrets

	return cli.Operator{
		Name:        etcd.OperatorName,
		Version:     version,
		Summary:     "Run etcd clusters on Kubernetes",
		AddToScheme: addToScheme,
		CRDs:        crds.FS,
		Flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&configFile, "config", "", "an OperatorConfiguration file")
			flags.StringVar(&namespace, "operator-namespace", ownNamespace(),
				"where the operator's pods are, which the members' NetworkPolicy admits")
			flags.BoolVar(&autoReconcile, "enable-etcd-spec-auto-reconcile", false,
				"apply edits without waiting for the reconcile annotation")
			pullSecrets.Bind(flags)
		},
		Load: func() (cli.Setup, error) { return load(configFile, namespace, autoReconcile, pullSecrets) },
	}
}

func addToScheme(scheme *runtime.Scheme) error {
	return errors.Join(v1alpha1.AddToScheme(scheme), v1beta1.AddToScheme(scheme))
}

// ownNamespace is that of the pod, or the usual one outside a pod.
func ownNamespace() string {
	namespace, _ := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace")

	return cmp.Or(string(namespace), config.Default().Controllers.OperatorNamespace)
}

func load(configFile, namespace string, autoReconcile bool, pullSecrets pods.PullSecrets) (setup cli.Setup, err error) {
	settings := config.Default()
	if configFile != "" {
		settings, err = config.Load(configFile)
		if err != nil {
			return setup, err
		}
	}

	settings.Controllers.OperatorNamespace = namespace
	settings.Controllers.PullSecrets = pullSecrets
	if autoReconcile {
		settings.Controllers.Etcd.EnableEtcdSpecAutoReconcile = true
	}

	vector, err := images.Vector()
	if err != nil {
		return setup, err
	}

	defaults, err := images.DefaultsFrom(vector)
	controllers := settings.Controllers

	tasks := opstask.Define(controllers.EtcdOpsTask)
	copies := copytask.Define(defaults.Agent, controllers.HostPathRoots, pullSecrets, controllers.EtcdCopyBackupsTask.ConcurrentSyncs)
	schedules := etcdbackup.Define(defaults.Agent, controllers.HostPathRoots, pullSecrets)

	return cli.Setup{
		Kinds:     []component.Blueprint{etcd.Define(controllers, defaults, quorum.NewNetwork()), tasks, copies, etcdcluster.Define(), schedules},
		Configure: func(process *cli.Settings) { configure(process, settings) },
		Webhooks:  webhook.Webhooks(settings.Webhooks.EtcdComponentProtection),
		Register: func(mgr manager.Manager) error {
			for _, setting := range settings.Unsupported() {
				mgr.GetLogger().Info("A setting of the configuration file has no effect", "setting", setting)
			}

			reconciler, err := etcd.NewReconciler(mgr, controllers)
			if err == nil && controllers.EtcdCopyBackupsTask.Enabled {
				err = copies.Register(mgr, copytask.ControllerName)
			}

			if err != nil {
				return err
			}

			clusters := &etcdcluster.EtcdClusterReconciler{}

			backups := &etcdbackup.EtcdBackupReconciler{
				AgentImage:  defaults.Agent,
				HostRoots:   controllers.HostPathRoots,
				PullSecrets: pullSecrets,
			}

			return errors.Join(reconciler.RegisterWithManager(mgr, etcd.ControllerName), tasks.Register(mgr, opstask.ControllerName),
				clusters.SetupWithManager(mgr), backups.SetupWithManager(mgr))
		},
	}, err
}
