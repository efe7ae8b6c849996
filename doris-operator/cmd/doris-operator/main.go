// Command doris-operator runs Apache Doris on Kubernetes.
package main

import (
	"errors"
	"fmt"
	"path"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/doris-operator/api/crds"
	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

var version = "dev"

func main() { cli.Main(operator()) }

func operator() cli.Operator {
	options := common.Options{Admin: doris.Network{}}
	return cli.Operator{
		Name:    nodegroup.OperatorName,
		Version: version,
		Summary: "Run Apache Doris on Kubernetes",
		CRDs:    crds.FS,
		AddToScheme: func(scheme *runtime.Scheme) error {
			return errors.Join(dorisv1.AddToScheme(scheme), disaggregatedv1.AddToScheme(scheme), metaservicev1.AddToScheme(scheme))
		},
		Flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&options.GuardImage, "guard-image", "ghcr.io/quartet-operators/doris-operator:"+version,
				"the operator's own image, from which FE pods get doris-guard")
			options.PullSecrets.Bind(flags)
			flags.StringVar(&options.Namespace, "operator-namespace", nodegroup.OperatorName,
				"where the operator's pods are, which a shared meta service's NetworkPolicy admits")
			flags.StringSliceVar(&options.AllowedFEHosts, "allowed-fe-hosts", nil,
				"the external FEs that the operator may log in to, as host names or patterns such as *.doris.example")
		},
		Load: func() (cli.Setup, error) { return load(options) },
	}
}

func load(options common.Options) (cli.Setup, error) {
	for _, pattern := range options.AllowedFEHosts {
		if _, err := path.Match(pattern, ""); err != nil {
			return cli.Setup{}, fmt.Errorf(
				"--allowed-fe-hosts: %q is no host name, and no pattern such as *.doris.example", pattern)
		}
	}

	classic := common.Define(doriscluster.Kind(), options)
	cloud := common.Define(disaggregated.Kind(nil), options)
	metaService := common.Define(metaservice.Kind(), options)

	return cli.Setup{
		Kinds: []component.Blueprint{classic, cloud, metaService},
		Register: func(mgr manager.Manager) error {
			return errors.Join(classic.Register(mgr, "doriscluster"), cloud.Register(mgr, "dorisdisaggregatedcluster"), metaService.Register(mgr, "dorisdisaggregatedmetaservice"))
		},
		Webhooks: func(mgr manager.Manager, manages func(metav1.Object) bool) (webhooks.Handlers, error) {
			return webhooks.Handlers{Validating: map[string]admission.Handler{
				doriscluster.WebhookPath:  doriscluster.Webhook(mgr.GetAPIReader(), manages),
				disaggregated.WebhookPath: disaggregated.Webhook(mgr.GetAPIReader(), manages),
			}}, nil
		},
	}, nil
}
