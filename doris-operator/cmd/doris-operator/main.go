// Command doris-operator runs Apache Doris on Kubernetes.
//
// This file only wires the parts together. What the operator does for each kind is in the registry.go of its package
// below internal/controller.
package main

import (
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
	"github.com/quartet-operators/quartet/doris-operator/internal/webhook"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

// version is set by the linker in a release.
var version = "dev"

func main() {
	cli.Main(operator())
}

func operator() cli.Operator {
	options := common.Options{Admin: doris.MySQLClient{}}
	schemeBuilder := runtime.NewSchemeBuilder(
		dorisv1.AddToScheme,
		disaggregatedv1.AddToScheme,
		metaservicev1.AddToScheme,
	)

	return cli.Operator{
		Name:        nodegroup.OperatorName,
		Version:     version,
		Summary:     "Run Apache Doris on Kubernetes",
		CRDs:        crds.FS,
		AddToScheme: schemeBuilder.AddToScheme,
		Flags:       func(flags *pflag.FlagSet) { bindFlags(flags, &options) },
		Load:        func() (cli.Setup, error) { return load(options) },
	}
}

func bindFlags(flags *pflag.FlagSet, options *common.Options) {
	flags.StringVar(&options.GuardImage, "guard-image", "ghcr.io/quartet-operators/doris-operator:"+version,
		"the operator's own image, from which FE pods get doris-guard")
	flags.StringVar(&options.Namespace, "operator-namespace", nodegroup.OperatorName,
		"the namespace of the operator's pods, so that a shared meta service's NetworkPolicy can admit them")
	flags.StringSliceVar(&options.AllowedFEHosts, "allowed-fe-hosts", nil,
		"the external FEs that the operator may log in to, as host names or patterns such as *.doris.example")

	options.PullSecrets.Bind(flags)
}

func load(options common.Options) (cli.Setup, error) {
	if err := checkHostPatterns(options.AllowedFEHosts); err != nil {
		return cli.Setup{}, err
	}

	dorisCluster := doriscluster.Define(options)
	disaggregatedCluster := disaggregated.Define(options, nil) // With no dialer, it uses the system's network.
	metaService := metaservice.Define(options)

	register := func(mgr manager.Manager) error {
		if err := dorisCluster.Register(mgr, "doriscluster"); err != nil {
			return err
		}

		if err := disaggregatedCluster.Register(mgr, "dorisdisaggregatedcluster"); err != nil {
			return err
		}

		return metaService.Register(mgr, "dorisdisaggregatedmetaservice")
	}

	handlers := func(mgr manager.Manager, manages func(metav1.Object) bool) (webhooks.Handlers, error) {
		validating := map[string]admission.Handler{
			webhook.DorisClusterPath: webhook.Validator[*doriscluster.Resource]{
				New:     dorisCluster.New,
				Resolve: doriscluster.Resolve,
				Live:    mgr.GetAPIReader(),
				Manages: manages,
			},
			webhook.DisaggregatedClusterPath: webhook.Validator[*disaggregated.Resource]{
				New:     disaggregatedCluster.New,
				Resolve: disaggregated.Resolve,
				Live:    mgr.GetAPIReader(),
				Manages: manages,
			},
		}

		return webhooks.Handlers{Validating: validating}, nil
	}

	return cli.Setup{
		Kinds:    []component.Blueprint{dorisCluster, disaggregatedCluster, metaService},
		Register: register,
		Webhooks: handlers,
	}, nil
}

func checkHostPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf(
				"--allowed-fe-hosts: %q is not a host name or a pattern such as *.doris.example", pattern)
		}
	}

	return nil
}
