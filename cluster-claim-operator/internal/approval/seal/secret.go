package seal

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// SecretName is the Secret in the operator's namespace that holds the key.
const SecretName = "cluster-claim-seal"

// secretKey is the entry in that Secret.
const secretKey = "key"

// KeyMissingMessage tells a user what an operator without its key cannot do, and how to mend that.
const KeyMissingMessage = "the operator's Secret " + SecretName + " is missing, " +
	"so no approval can be checked or given. " +
	"An administrator has to put it back from a backup, and everything then goes on"

// ErrKeyReplaced stops an operator whose key differs from the one in the Secret, so that it restarts with that one.
var ErrKeyReplaced = errors.New("the Secret " + SecretName + " has another key now; restarting to use it")

// LoadKey returns the key in the Secret, and creates one in a new installation.
//
// If the Secret is missing although sealed records exist, it returns an empty key. A new key would make every
// approval invalid, and would take the place of the Secret that an administrator has to restore.
func LoadKey(ctx context.Context, live client.Reader, writer client.Writer, namespace string) (Key, error) {
	key, err := readKey(ctx, live, namespace)
	if err == nil {
		return key, nil
	}

	if !apierrors.IsNotFound(err) {
		return nil, err
	}

	keyWasLost, err := anythingIsSealed(ctx, live)
	if err != nil {
		return nil, err
	}

	if keyWasLost {
		return nil, nil
	}

	if err := storeKey(ctx, writer, namespace, Key(rand.Text()+rand.Text())); err != nil {
		return nil, err
	}

	// Another replica may have stored its key first, and then that one counts.
	return readKey(ctx, live, namespace)
}

func readKey(ctx context.Context, live client.Reader, namespace string) (Key, error) {
	secret := &corev1.Secret{}
	if err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: SecretName}, secret); err != nil {
		return nil, fmt.Errorf("reading the Secret %s/%s: %w", namespace, SecretName, err)
	}

	return secret.Data[secretKey], nil
}

// storeKey never overwrites a Secret that exists.
func storeKey(ctx context.Context, writer client.Writer, namespace string, key Key) error {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: SecretName},
		Data:       map[string][]byte{secretKey: key},
	}

	if err := writer.Create(ctx, secret); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating the Secret %s/%s: %w", namespace, SecretName, err)
	}

	return nil
}

func anythingIsSealed(ctx context.Context, live client.Reader) (bool, error) {
	listKinds := []schema.GroupVersionKind{
		clusterv1.GroupVersion.WithKind("ClusterManagerList"),
		claimv1.GroupVersion.WithKind("ClusterClaimList"),
	}

	for _, kind := range listKinds {
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(kind)

		if err := live.List(ctx, list); err != nil {
			return false, fmt.Errorf("looking for sealed records: %w", err)
		}

		for _, item := range list.Items {
			if item.Annotations[GrantAnnotation] != "" || item.Annotations[RequestAnnotation] != "" {
				return true, nil
			}
		}
	}

	return false, nil
}

// Keeper runs beside the controllers, and keeps the Secret and the key in memory the same.
type Keeper struct {
	Key       Key
	Live      client.Reader
	Writer    client.Writer
	Namespace string
}

// NeedLeaderElection returns false, since every replica serves the webhook with its key.
func (Keeper) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable. It calls Check periodically, and stops the operator on ErrKeyReplaced.
func (k Keeper) Start(ctx context.Context) error {
	const period = 15 * time.Second

	logger := log.FromContext(ctx)
	if k.Key.IsMissing() {
		logger.Error(errors.New(KeyMissingMessage), "Starting without the seal key", "namespace", k.Namespace)
	}

	ticker := time.NewTicker(period)
	defer ticker.Stop()

	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}

		err := k.Check(ctx)
		if errors.Is(err, ErrKeyReplaced) {
			return err
		}

		if err != nil {
			logger.Error(err, "Cannot check the seal key")
		}
	}
}

// Check creates the Secret again if it has been deleted. It returns ErrKeyReplaced if the Secret holds another key.
func (k Keeper) Check(ctx context.Context) error {
	stored, err := readKey(ctx, k.Live, k.Namespace)
	if apierrors.IsNotFound(err) {
		return k.restoreSecret(ctx)
	}

	if err != nil {
		return err
	}

	if !stored.IsMissing() && !bytes.Equal(stored, k.Key) {
		return ErrKeyReplaced
	}

	return nil
}

func (k Keeper) restoreSecret(ctx context.Context) error {
	if k.Key.IsMissing() {
		return nil
	}

	log.FromContext(ctx).Info("Putting the deleted seal key back", "secret", SecretName)

	return storeKey(ctx, k.Writer, k.Namespace, k.Key)
}
