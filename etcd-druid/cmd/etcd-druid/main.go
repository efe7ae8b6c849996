// Command etcd-druid is the operator that runs etcd clusters on Kubernetes.
//
// It only wires things together. The controllers are in internal/controller, and the command line comes from the
// library's package cli. The program that runs inside the members' pods is etcd-agent.
package main

import (
	"os"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/webhook"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/pods"
)

// namespaceFile holds the namespace of the pod that reads it.
const namespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

// version is set when a release is built.
var version = "dev"

func main() {
	cli.Main(newOperator())
}

func newOperator() cli.Operator {
	flags := &options{}

	return cli.Operator{
		Name:        operator.Name,
		Version:     version,
		Summary:     "Run etcd clusters on Kubernetes",
		AddToScheme: addToScheme,
		CRDs:        crds.FS,
		Flags:       flags.bind,
		Load:        flags.load,
	}
}

func addToScheme(scheme *runtime.Scheme) error {
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return err
	}

	return v1beta1.AddToScheme(scheme)
}

// options are the flags of this operator, beside those that every operator has.
type options struct {
	configFile        string
	operatorNamespace string
	autoReconcile     bool
	pullSecrets       pods.PullSecrets
}

func (o *options) bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.configFile, "config", "", "the path of an OperatorConfiguration file")
	flags.StringVar(&o.operatorNamespace, "operator-namespace", ownNamespace(),
		"the namespace of the operator's pods, which the members' NetworkPolicy admits")
	flags.BoolVar(&o.autoReconcile, "enable-etcd-spec-auto-reconcile", false,
		"apply edits without waiting for the reconcile annotation")

	o.pullSecrets.Bind(flags)
}

// ownNamespace returns the namespace of the operator's pod. Outside a pod, it returns the usual one.
func ownNamespace() string {
	namespace, err := os.ReadFile(namespaceFile)
	if err != nil || len(namespace) == 0 {
		return config.Default().Controllers.OperatorNamespace
	}

	return string(namespace)
}

// configuration returns the settings from the file, with the flags applied.
func (o *options) configuration() (config.OperatorConfiguration, error) {
	settings := config.Default()

	if o.configFile != "" {
		loaded, err := config.Load(o.configFile)
		if err != nil {
			return config.OperatorConfiguration{}, err
		}

		settings = loaded
	}

	settings.Controllers.OperatorNamespace = o.operatorNamespace
	settings.Controllers.PullSecrets = o.pullSecrets

	if o.autoReconcile {
		settings.Controllers.Etcd.EnableEtcdSpecAutoReconcile = true
	}

	return settings, nil
}

// load runs after the flags have been parsed.
func (o *options) load() (cli.Setup, error) {
	settings, err := o.configuration()
	if err != nil {
		return cli.Setup{}, err
	}

	vector, err := images.Vector()
	if err != nil {
		return cli.Setup{}, err
	}

	defaultImages, err := images.DefaultsFrom(vector)
	if err != nil {
		return cli.Setup{}, err
	}

	return cli.Setup{
		Kinds:     kinds(settings.Controllers, defaultImages),
		Configure: func(process *cli.Settings) { configure(process, settings) },
		Webhooks:  webhook.Protection(settings.Webhooks.EtcdComponentProtection),
		Register:  func(mgr manager.Manager) error { return registerControllers(mgr, settings, defaultImages) },
	}, nil
}
