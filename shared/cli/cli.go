// Package cli is every operator's command line. An operator's main function hands an Operator to Main, and gets
// the commands run, render, plan and status, each in a file of that name.
//
// Only run, which sets up the controller-runtime manager, changes anything in a cluster. The others read with the
// user's own credentials, and render needs no cluster at all.
package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

// Operator describes a program.
type Operator struct {
	// Name is the program's name. It must equal the Operator field of its Definitions.
	Name    string
	Version string
	Summary string
	// AddToScheme registers the operator's kinds. Kubernetes' own are always there.
	AddToScheme func(*runtime.Scheme) error
	// CRDs holds the operator's CRDs as *.yaml, for render to validate against.
	CRDs fs.FS
	// Flags, if set, adds flags that every command takes.
	Flags func(*pflag.FlagSet)
	// Load is called once the flags have been parsed.
	Load func() (Setup, error)
	// Commands are added to run, render, plan and status.
	Commands []Subcommand
}

// Subcommand is an operator's own command. It works on a cluster with the credentials of the user who calls it.
type Subcommand struct {
	// Command has the name, the help and the flags.
	Command *cobra.Command
	Run     func(ctx context.Context, cluster client.Client, namespace string, args []string) error
}

// Setup is what an operator makes of its flags and configuration.
type Setup struct {
	// Kinds are the definitions that render, plan and status know.
	Kinds []component.Blueprint
	// Register adds the controllers to the manager.
	Register func(manager.Manager) error
	// Webhooks, if set, is called when --enable-webhooks is given. manages reports whether a resource is
	// within --namespace and --label-selector; the API server also asks about other releases' resources.
	Webhooks func(mgr manager.Manager, manages func(metav1.Object) bool) (webhooks.Handlers, error)
	// Configure, if set, applies a configuration file's settings. Flags that the user gave win over them.
	Configure func(*Settings)
}

// Main runs the command line and exits.
func Main(operator Operator) {
	// An operator's heap is mostly its caches. With Go's default setting, garbage would double that memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}

	command := Command(operator)
	if plugin, ok := strings.CutPrefix(filepath.Base(os.Args[0]), "kubectl-"); ok {
		displayName := "kubectl " + strings.ReplaceAll(plugin, "_", "-")
		command.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: displayName}

		// With no arguments, a plugin prints its help. It must not start a controller on the user's laptop.
		command.RunE = nil
	}

	if err := command.ExecuteContext(contextFor(command, os.Args[1:])); err != nil {
		os.Exit(1)
	}
}

// contextFor returns a context that ends at a signal. For render and plan, the signal ends the process instead,
// since neither parsing nor waiting for standard input can be cancelled.
func contextFor(root *cobra.Command, args []string) context.Context {
	chosen, _, err := root.Find(args)
	if err == nil && (chosen.Name() == "render" || chosen.Name() == "plan") {
		return context.Background()
	}

	return signals.SetupSignalHandler()
}

// Command returns the command line, whose root runs the controller.
func Command(operator Operator) *cobra.Command {
	app := &app{Operator: operator, loading: clientcmd.NewDefaultClientConfigLoadingRules()}
	root := app.runCommand()
	root.Use = operator.Name
	root.Short = operator.Summary
	root.Version = operator.Version
	root.SilenceUsage = true
	root.AddCommand(app.runCommand(), app.renderCommand(), app.planCommand(), app.statusCommand())

	for _, own := range operator.Commands {
		own.Command.RunE = app.loaded(func(ctx context.Context, _ *cobra.Command, args []string) error {
			cluster, namespace, err := app.connect()
			if err != nil {
				return err
			}

			return own.Run(ctx, cluster, namespace, args)
		})

		root.AddCommand(own.Command)
	}

	flags := root.PersistentFlags()
	flags.StringVar(&app.loading.ExplicitPath, "kubeconfig", "",
		"the kubeconfig file (default: $KUBECONFIG, ~/.kube/config, or the pod's account)")
	flags.StringVar(&app.overrides.CurrentContext, "context", "", "the kubeconfig context")
	flags.StringVarP(&app.overrides.Context.Namespace, "namespace", "n", "",
		"the namespace; for run, a comma-separated list (default: all for run, otherwise the context's namespace)")

	if operator.Flags != nil {
		operator.Flags(flags)
	}

	return root
}

type app struct {
	Operator
	Setup
	scheme    *runtime.Scheme
	loading   *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
}

// loaded wraps a command's function, so that the scheme and the Setup are ready when it runs.
func (a *app) loaded(run func(context.Context, *cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.scheme = runtime.NewScheme()
		builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, a.AddToScheme)
		if err := builder.AddToScheme(a.scheme); err != nil {
			return err
		}

		setup, err := a.Load()
		if err != nil {
			return err
		}

		a.Setup = setup

		return run(command.Context(), command, args)
	}
}

// connection returns how to reach the cluster, and the namespace that the user works in.
func (a *app) connection() (*rest.Config, string, error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(a.loading, &a.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster is configured; set KUBECONFIG or pass --kubeconfig")
	}

	if err != nil {
		return nil, "", err
	}

	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, "", err
	}

	// The API server's own priority and fairness is a better limit than the client's.
	config.QPS = -1
	config.UserAgent = a.Name + "/" + a.Version

	return component.Tolerant(config, a.scheme), namespace, nil
}
