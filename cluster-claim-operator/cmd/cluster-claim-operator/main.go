// Command cluster-claim-operator makes clusters on request, once they are approved.
//
// This package only connects the parts. main.go has the flags, and setup.go starts the controllers and the webhook.
// The other files hold the commands for approvers and owners.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/api/crds"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/pods"
)

var version = "dev"

func main() {
	cli.Main(operator())
}

// options are the operator's own flags.
type options struct {
	configFile  string
	namespace   string
	autoAdmit   bool
	pullSecrets pods.PullSecrets
}

func operator() cli.Operator {
	given := &options{}
	schemes := runtime.NewSchemeBuilder(claimv1.AddToScheme, clusterv1.AddToScheme, policyv1.AddToScheme)

	return cli.Operator{
		Name:        config.Operator,
		Version:     version,
		Summary:     "Make clusters on request, once they are approved",
		CRDs:        crds.FS,
		AddToScheme: schemes.AddToScheme,
		Flags:       given.bind,
		Load:        given.load,
		Commands: []cli.Subcommand{
			decideCommand("approve", claimv1.Approved),
			decideCommand("reject", claimv1.Rejected),
			kubeconfigCommand(),
			joinCommand(),
		},
	}
}

func (o *options) bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.configFile, "config", "", "a file with the providers' settings")
	flags.StringVar(&o.namespace, "operator-namespace", metav1.NamespaceDefault,
		"where the operator keeps its key, and finds add-ons")
	flags.BoolVar(&o.autoAdmit, "auto-admit", false, "approve every valid claim that no policy refuses")
	o.pullSecrets.Bind(flags)
}

func (o *options) load() (cli.Setup, error) {
	settings, err := readConfig(o.configFile)
	if err != nil {
		return cli.Setup{}, fmt.Errorf("--config: %w", err)
	}

	settings.Namespace = o.namespace
	settings.AutoAdmit = o.autoAdmit

	settings.Hosted.Pods.ImagePullSecrets = o.pullSecrets.Or(settings.Hosted.Pods.ImagePullSecrets)
	if err := settings.Hosted.Pods.Check(); err != nil {
		return cli.Setup{}, fmt.Errorf("--image-pull-secrets: %w", err)
	}

	return newSetup(settings), nil
}

// readConfig returns the defaults if no file is named.
func readConfig(file string) (config.Config, error) {
	if file == "" {
		return config.Parse(nil)
	}

	text, err := os.ReadFile(file)
	if err != nil {
		return config.Config{}, err
	}

	return config.Parse(text)
}
