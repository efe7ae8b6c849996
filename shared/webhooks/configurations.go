package webhooks

import (
	"bytes"
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"reflect"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/pki"
)

type (
	validating = admissionregistrationv1.ValidatingWebhookConfiguration
	mutating   = admissionregistrationv1.MutatingWebhookConfiguration
)

// configurations are validating and mutating webhook configurations.
type configurations []client.Object

func (k *keeper) readConfigurations(ctx context.Context) (configurations, error) {
	var found configurations
	for _, kind := range k.kinds {
		configuration := kind.DeepCopyObject().(client.Object)
		if err := k.client.Get(ctx, client.ObjectKey{Name: k.Configuration}, configuration); err != nil {
			return nil, fmt.Errorf("reading %s %s, which the chart installs: %w", kindOf(kind), k.Configuration, err)
		}

		found = append(found, configuration)
	}

	return found, nil
}

// inject writes the CA bundle into each webhook. It fails if a configuration has changed since it was read.
func (k *keeper) inject(ctx context.Context, all configurations, bundle []byte) error {
	for _, configuration := range all {
		if (configurations{configuration}).trust(bundle) {
			continue
		}

		changed := configuration.DeepCopyObject().(client.Object)
		for _, endpoint := range (configurations{changed}).endpoints() {
			endpoint.CABundle = bundle
		}

		patch := client.StrategicMergeFrom(configuration, client.MergeFromWithOptimisticLock{})
		if err := k.client.Patch(ctx, changed, patch); err != nil {
			return fmt.Errorf("writing the caBundle of %s %s: %w", kindOf(configuration), k.Configuration, err)
		}

		k.log.Info("Wrote the caBundle", "kind", kindOf(configuration), "name", k.Configuration)
	}

	return nil
}

func kindOf(object client.Object) string { return reflect.TypeOf(object).Elem().Name() }

func (c configurations) endpoints() (endpoints []*admissionregistrationv1.WebhookClientConfig) {
	for _, configuration := range c {
		switch configuration := configuration.(type) {
		case *validating:
			for i := range configuration.Webhooks {
				endpoints = append(endpoints, &configuration.Webhooks[i].ClientConfig)
			}
		case *mutating:
			for i := range configuration.Webhooks {
				endpoints = append(endpoints, &configuration.Webhooks[i].ClientConfig)
			}
		}
	}

	return endpoints
}

// trust reports whether every webhook has exactly this CA bundle.
func (c configurations) trust(bundle []byte) bool {
	for _, endpoint := range c.endpoints() {
		if !bytes.Equal(endpoint.CABundle, bundle) {
			return false
		}
	}

	return true
}

// request asks for a certificate with every name that the API server will check.
func (c configurations) request() pki.Request {
	hosts := sets.New[string]()
	for _, endpoint := range c.endpoints() {
		if service := endpoint.Service; service != nil {
			hosts.Insert(service.Name + "." + service.Namespace + ".svc")
		} else if address, err := url.Parse(*endpoint.URL); err == nil {
			hosts.Insert(address.Hostname())
		}
	}

	request := pki.Request{CommonName: servingLeaf, Server: true}
	for _, host := range sets.List(hosts) {
		if ip, err := netip.ParseAddr(host); err == nil {
			request.IPs = append(request.IPs, ip)
		} else {
			request.DNSNames = append(request.DNSNames, host)
		}
	}

	return request
}
