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
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// SecretName holds the key, in the operator's namespace.
const SecretName = "cluster-claim-seal"

const secretKey = "key"

// Missing explains what an operator without its key does, and the remedy.
const Missing = "the operator's Secret " + SecretName + " is missing, so no approval can be checked or given. " +
	"An administrator has to put it back from a backup, and everything then goes on"

// ErrReplaced ends an operator whose key is no longer that of the Secret, so that it starts again with the right one.
var ErrReplaced = errors.New("the Secret " + SecretName + " has another key now; restarting to use it")

// Load makes a key only for a new installation. If the key of existing records is lost, it returns an empty one.
func Load(ctx context.Context, live client.Reader, writer client.Writer, namespace string) (Key, error) {
	key, err := readKey(ctx, live, namespace)
	if !apierrors.IsNotFound(err) {
		return key, err
	}

	lost, err := anythingIsSealed(ctx, live)
	if err != nil || lost {
		return nil, err
	}

	// Another replica may be first, and then its key counts.
	if err := storeKey(ctx, writer, namespace, Key(rand.Text()+rand.Text())); err != nil {
		return nil, err
	}

	return readKey(ctx, live, namespace)
}

func readKey(ctx context.Context, live client.Reader, namespace string) (Key, error) {
	secret := &corev1.Secret{}
	if err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: SecretName}, secret); err != nil {
		return nil, fmt.Errorf("reading the Secret %s/%s: %w", namespace, SecretName, err)
	}

	return secret.Data[secretKey], nil
}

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
	for _, kind := range []schema.GroupVersionKind{
		clusterv1.GroupVersion.WithKind("ClusterManagerList"),
		claimv1.GroupVersion.WithKind("ClusterClaimList"),
	} {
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

// Keeper keeps the Secret and a running operator's key the same.
type Keeper struct {
	Key       Key
	Live      client.Reader
	Writer    client.Writer
	Namespace string
}

// NeedLeaderElection is false, since every replica admits claims with its key.
func (Keeper) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable.
func (k Keeper) Start(ctx context.Context) error {
	const period = 15 * time.Second

	if len(k.Key) == 0 {
		log.FromContext(ctx).Error(errors.New(Missing), "Starting without the seal key", "namespace", k.Namespace)
	}

	err := wait.PollUntilContextCancel(ctx, period, false, func(ctx context.Context) (bool, error) {
		err := k.Check(ctx)
		if errors.Is(err, ErrReplaced) {
			return false, err
		}

		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot check the seal key")
		}

		return false, nil
	})
	if wait.Interrupted(err) {
		return nil
	}

	return err
}

// Check puts a deleted Secret back, and returns ErrReplaced if the Secret has another key.
func (k Keeper) Check(ctx context.Context) error {
	stored, err := readKey(ctx, k.Live, k.Namespace)
	if apierrors.IsNotFound(err) && len(k.Key) > 0 {
		log.FromContext(ctx).Info("Putting the deleted seal key back", "secret", SecretName)

		return storeKey(ctx, k.Writer, k.Namespace, k.Key)
	}

	if err != nil {
		return client.IgnoreNotFound(err)
	}

	if len(stored) > 0 && !bytes.Equal(stored, k.Key) {
		return ErrReplaced
	}

	return nil
}
