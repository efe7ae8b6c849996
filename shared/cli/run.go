package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/redact"
)

// Settings are what Setup.Configure may change.
type Settings struct {
	Client  *rest.Config
	Manager *manager.Options
	// Log takes effect where no --zap flag says otherwise.
	Log *zap.Options
	// WebhookAddress is where the webhooks listen.
	WebhookAddress string
}

type runFlags struct {
	metricsAddress  string
	probesAddress   string
	profilesAddress string
	selector        string
	leaderElect     bool
	log             zap.Options
	webhooks        webhookFlags
}

func (a *app) runCommand() *cobra.Command {
	var given runFlags
	command := &cobra.Command{Use: "run", Short: "Run the controller", Args: cobra.NoArgs}
	command.RunE = a.loaded(func(ctx context.Context, command *cobra.Command, _ []string) error {
		mgr, err := a.newManager(command, given)
		if meta.IsNoMatchError(err) {
			return fmt.Errorf("%w; install %s's CRDs first", err, a.Name)
		}
		if err != nil {
			return err
		}

		mgr.GetLogger().Info("Starting", "operator", a.Name, "version", a.Version)

		return mgr.Start(ctx)
	})

	flags := command.Flags()
	flags.StringVar(&given.metricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics; 0 turns it off")
	flags.StringVar(&given.probesAddress, "health-probe-bind-address", ":8081",
		"where to serve /healthz and /readyz; 0 turns them off")
	flags.StringVar(&given.profilesAddress, "pprof-bind-address", "0",
		"where to serve Go's profiles under /debug/pprof; 0 turns them off")
	flags.BoolVar(&given.leaderElect, "leader-elect", false,
		"use leader election, so that only one replica is active at a time")
	flags.StringVar(&given.selector, "label-selector", "",
		"manage only the resources with these labels, so that several operators can share a fleet")
	given.webhooks.bind(flags, a.Name)
	logFlags := flag.NewFlagSet("zap", flag.ContinueOnError)
	given.log.BindFlags(logFlags)
	flags.AddGoFlagSet(logFlags)

	return command
}

func (a *app) newManager(command *cobra.Command, given runFlags) (manager.Manager, error) {
	shard, err := labels.Parse(given.selector)
	if err != nil {
		return nil, fmt.Errorf("--label-selector: %w", err)
	}

	connection, defaultNamespace, err := a.connection()
	if err != nil {
		return nil, err
	}

	if namespaces := a.watchedNamespaces(); len(namespaces) > 0 {
		defaultNamespace = namespaces[0]
	}

	options := a.managerOptions(shard, given)
	settings := Settings{
		Client:         connection,
		Manager:        &options,
		Log:            &zap.Options{},
		WebhookAddress: given.webhooks.address,
	}

	if a.Configure != nil {
		a.Configure(&settings)
	}

	given.override(command.Flags(), settings)

	options.LeaderElectionID += shardSuffix(strings.Join(a.watchedNamespaces(), ","), shard)

	// In a pod the lease goes in the pod's own namespace, which the manager finds by itself.
	if os.Getenv("KUBERNETES_SERVICE_HOST") == "" {
		options.LeaderElectionNamespace = cmp.Or(options.LeaderElectionNamespace, defaultNamespace)
	}

	options.Logger = redact.Logger(zap.New(zap.UseFlagOptions(&given.log), zap.WriteTo(command.ErrOrStderr())))
	log.SetLogger(options.Logger)
	klog.SetLogger(options.Logger)

	mgr, err := manager.New(connection, options)
	if err != nil {
		return nil, err
	}

	if err := mgr.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return nil, err
	}

	if err := mgr.AddReadyzCheck("ping", healthz.Ping); err != nil {
		return nil, err
	}

	if err := a.serveWebhooks(mgr, given.webhooks, defaultNamespace, shard); err != nil {
		return nil, err
	}

	if err := a.Register(mgr); err != nil {
		return nil, err
	}

	return mgr, nil
}

func (a *app) managerOptions(shard labels.Selector, given runFlags) manager.Options {
	var resources []client.Object
	for _, kind := range a.Kinds {
		resources = append(resources, kind.NewResource())
	}

	options := manager.Options{
		Scheme:                        a.scheme,
		NewCache:                      component.NewCache(a.Name, shard, resources...),
		Client:                        client.Options{Cache: &client.CacheOptions{Unstructured: true}},
		HealthProbeBindAddress:        given.probesAddress,
		PprofBindAddress:              given.profilesAddress,
		LeaderElectionID:              a.Name,
		LeaderElectionReleaseOnCancel: true,
		// The check is process-wide, and would refuse a second run of the command in one process.
		Controller: config.Controller{SkipNameValidation: new(true)},
	}

	options.Metrics.BindAddress = given.metricsAddress

	if namespaces := a.watchedNamespaces(); len(namespaces) > 0 {
		options.Cache.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.Cache.DefaultNamespaces[namespace] = cache.Config{}
		}
	}

	return options
}

// watchedNamespaces is empty if the controller manages all namespaces. The names are sorted, so that their order in
// the flag does not change the name of the lease.
func (a *app) watchedNamespaces() []string {
	names := strings.FieldsFunc(a.overrides.Context.Namespace, func(r rune) bool { return r == ',' || r == ' ' })
	slices.Sort(names)

	return names
}

// override lets the flags that the user gave win over the operator's configuration.
func (f *runFlags) override(flags *pflag.FlagSet, settings Settings) {
	options := settings.Manager
	logging := settings.Log

	if !flags.Changed("webhook-bind-address") {
		f.webhooks.address = settings.WebhookAddress
	}

	if flags.Changed("metrics-bind-address") {
		options.Metrics.BindAddress = f.metricsAddress
	}

	if flags.Changed("health-probe-bind-address") {
		options.HealthProbeBindAddress = f.probesAddress
	}

	if flags.Changed("leader-elect") {
		options.LeaderElection = f.leaderElect
	}

	if f.log.Level == nil {
		f.log.Level = logging.Level
	}

	if f.log.NewEncoder == nil {
		f.log.NewEncoder = logging.NewEncoder
	}
}

// shardSuffix gives operators that manage different resources different leases.
func shardSuffix(namespace string, shard labels.Selector) string {
	if namespace == "" && shard.Empty() {
		return ""
	}

	hash := fnv.New32a()
	_, _ = fmt.Fprint(hash, namespace, "/", shard)

	return fmt.Sprintf("-%08x", hash.Sum32())
}
