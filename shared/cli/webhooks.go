package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/webhooks"
)

const podNamespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

type webhookFlags struct {
	enabled       bool
	address       string
	configuration string
	secret        string
}

func (f *webhookFlags) bind(flags *pflag.FlagSet, operator string) {
	flags.BoolVar(&f.enabled, "enable-webhooks", false, "serve the admission webhooks, and issue their certificates")
	flags.StringVar(&f.address, "webhook-bind-address", ":9443", "where to serve the webhooks")
	flags.StringVar(&f.configuration, "webhook-configuration", operator,
		"the name of the webhook configurations that call this operator")
	flags.StringVar(&f.secret, "webhook-secret", operator+"-webhook",
		"[NAMESPACE/]NAME of the Secret for the webhooks' keys")
}

// options checks the flags. A Secret that was given no namespace is in the operator's own.
func (f *webhookFlags) options(defaultNamespace string) (webhooks.Options, error) {
	namespace, name, qualified := strings.Cut(f.secret, "/")
	if !qualified {
		namespace = defaultNamespace
		name = f.secret

		if os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
			own, _ := os.ReadFile(podNamespaceFile)
			namespace = cmp.Or(strings.TrimSpace(string(own)), defaultNamespace)
		}
	}

	switch {
	case len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(name)) > 0:
		return webhooks.Options{}, fmt.Errorf("--webhook-secret: %q is not a Secret's NAME or NAMESPACE/NAME", f.secret)
	case len(validation.IsDNS1123Subdomain(f.configuration)) > 0:
		return webhooks.Options{}, fmt.Errorf(
			"--webhook-configuration: %q is not a name of lower-case letters, digits, hyphens and dots",
			f.configuration)
	}

	return webhooks.Options{
		Address:       f.address,
		Configuration: f.configuration,
		Secret:        client.ObjectKey{Namespace: namespace, Name: name},
	}, nil
}

func (a *app) serveWebhooks(
	mgr manager.Manager, given webhookFlags, defaultNamespace string, shard labels.Selector,
) error {
	switch {
	case a.Webhooks == nil && given.enabled:
		mgr.GetLogger().Info("--enable-webhooks has no effect, because no webhook is configured")
		return nil
	case a.Webhooks == nil:
		return nil
	case !given.enabled:
		mgr.GetLogger().Info("The webhooks are not served without --enable-webhooks")
		return nil
	}

	options, err := given.options(defaultNamespace)
	if err != nil {
		return err
	}

	namespaces := a.watchedNamespaces()
	manages := func(resource metav1.Object) bool {
		namespace := resource.GetNamespace()
		isWatched := len(namespaces) == 0 || namespace == "" || slices.Contains(namespaces, namespace)

		return isWatched && shard.Matches(labels.Set(resource.GetLabels()))
	}

	handlers, err := a.Webhooks(mgr, manages)
	if err != nil {
		return err
	}

	return webhooks.Serve(mgr, options, handlers)
}
