package webhooks

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/pki"
)

// keeper keeps the Secret, the configurations and this replica's certificate in step.
type keeper struct {
	Options
	kinds   []client.Object
	client  client.Client
	watches cache.Cache
	log     logr.Logger

	inUse   pki.Keyring
	serving atomic.Pointer[tls.Certificate]
	// trusted becomes true once the CA bundle has been written. It stays true while this replica cannot reach the
	// API server, because its certificate is still valid then.
	trusted atomic.Bool
}

// newKeeper makes a client and watches of its own. The manager's cache sees only labelled objects, and may be
// limited to other namespaces.
func newKeeper(mgr manager.Manager, options Options, kinds []client.Object) (*keeper, error) {
	named := func(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }
	watched := map[client.Object]cache.ByObject{
		&corev1.Secret{}: {
			Field:      named(options.Secret.Name),
			Namespaces: map[string]cache.Config{options.Secret.Namespace: {}},
		},
	}

	for _, kind := range kinds {
		watched[kind] = cache.ByObject{Field: named(options.Configuration)}
	}

	watches, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(),
		Mapper:     mgr.GetRESTMapper(),
		ByObject:   watched,
	})
	if err != nil {
		return nil, err
	}

	live, err := client.New(mgr.GetConfig(), client.Options{
		HTTPClient: mgr.GetHTTPClient(),
		Mapper:     mgr.GetRESTMapper(),
		FieldOwner: "quartet-webhooks",
	})
	if err != nil {
		return nil, err
	}

	return &keeper{
		Options: options,
		kinds:   kinds,
		client:  live,
		watches: watches,
		log:     mgr.GetLogger().WithName("webhooks"),
	}, nil
}

// sync takes at most one step, and returns the time until the next sync.
func (k *keeper) sync(ctx context.Context) (time.Duration, error) {
	// The configurations are read first. The keys are then at least as new as any bundle in them, so a
	// slow replica cannot put an old bundle back.
	configurations, err := k.readConfigurations(ctx)
	if err != nil {
		return 0, err
	}

	secret, err := k.readSecret(ctx, configurations[0])
	if err != nil {
		return 0, err
	}

	keys := keysIn(secret, k.inUse)
	policy := policyFor(configurations.request())
	now := time.Now()
	settled := configurations.trust(keys.Bundle())

	if step := keys.Next(policy, now, settled); step != pki.None {
		keys, err = keys.Take(step, policy, now)
		if err != nil {
			return 0, err
		}

		if err := k.writeKeys(ctx, secret, keys); err != nil {
			return 0, err
		}

		k.log.Info("Changed the keys", "step", step, "secret", k.Secret)
	}

	certificate, err := tls.X509KeyPair(keys.Leaves[servingLeaf].Cert, keys.Leaves[servingLeaf].Key)
	if err != nil {
		return 0, err
	}

	k.inUse = keys
	k.serving.Store(&certificate)

	if err := k.inject(ctx, configurations, keys.Bundle()); err != nil {
		return 0, err
	}

	k.trusted.Store(true)

	if wait := keys.OverlapEnds(policy).Sub(now); keys.Rotating() && wait > 0 {
		return min(wait, resync), nil
	}

	return resync, nil
}

func (k *keeper) certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := k.serving.Load(); certificate != nil {
		return certificate, nil
	}

	return nil, errors.New("the webhooks have no certificate yet")
}

func (k *keeper) readyWith(listening healthz.Checker) healthz.Checker {
	return func(request *http.Request) error {
		switch {
		case !k.trusted.Load():
			return errors.New("the webhooks have no certificate that the API server trusts")
		case time.Now().After(k.serving.Load().Leaf.NotAfter):
			return errors.New("the webhooks' certificate has expired")
		}

		return listening(request)
	}
}
