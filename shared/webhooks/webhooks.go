// Package webhooks serves admission webhooks with certificates that it issues and renews itself, so that a cluster
// needs no cert-manager.
//
// The keys are kept in one Secret, the CAs are written into the webhook configurations, and the serving certificate
// is held in memory. Every replica does all of that, whether it leads or not. The package touches no other objects.
package webhooks

import (
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Handlers are the admission handlers, by URL path. For each map that is not empty, the chart must install a webhook
// configuration of that kind.
type Handlers struct {
	Validating, Mutating map[string]admission.Handler
}

// Options say where to listen, and in which objects the certificates are kept.
type Options struct {
	// Address is a host, which may be empty, and a port.
	Address string
	// Configuration names the ValidatingWebhookConfiguration and the MutatingWebhookConfiguration. The
	// certificate is issued for the Services and URLs in them.
	Configuration string
	// Secret holds the keys. It is created if it is missing.
	Secret client.ObjectKey
}

// Serve has the manager serve the handlers, and keeps it unready until the API server can call them.
func Serve(mgr manager.Manager, options Options, handlers Handlers) error {
	var kinds []client.Object
	if len(handlers.Validating) > 0 {
		kinds = append(kinds, &validating{})
	}

	if len(handlers.Mutating) > 0 {
		kinds = append(kinds, &mutating{})
	}

	if len(kinds) == 0 {
		return nil
	}

	host, port, err := splitAddress(options.Address)
	if err != nil {
		return err
	}

	keeper, err := newKeeper(mgr, options, kinds)
	if err != nil {
		return err
	}

	server := webhook.NewServer(webhook.Options{
		Host: host,
		Port: port,
		TLSOpts: []func(*tls.Config){
			func(config *tls.Config) { config.GetCertificate = keeper.certificate },
		},
	})

	paths := map[string]admission.Handler{}
	maps.Copy(paths, handlers.Validating)
	maps.Copy(paths, handlers.Mutating)

	if len(paths) < len(handlers.Validating)+len(handlers.Mutating) {
		return errors.New("a validating and a mutating webhook have the same path")
	}

	for path, handler := range paths {
		server.Register(path, &admission.Webhook{Handler: decoding{scheme: mgr.GetScheme(), next: handler}})
	}

	if err := mgr.Add(keeper); err != nil {
		return err
	}

	if err := mgr.Add(server); err != nil {
		return err
	}

	return mgr.AddReadyzCheck("webhooks", keeper.readyWith(server.StartedChecker()))
}

func splitAddress(address string) (string, int, error) {
	host, digits, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || port == 0 {
		return "", 0, fmt.Errorf("the webhooks cannot listen on %q; give an address such as :9443", address)
	}

	return host, int(port), nil
}
