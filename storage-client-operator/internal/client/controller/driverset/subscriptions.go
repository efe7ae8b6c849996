package driverset

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	// clientPackage is the OLM package of the client operator.
	clientPackage = "ocs-client-operator"

	// The API server calls the Subscription webhook only for a Subscription with this label.
	webhookLabel      = "managed-by"
	webhookLabelValue = "webhook.subscription.ocs.openshift.io"
)

// followingPackages are the OLM packages that follow the providers' channel.
var followingPackages = []string{clientPackage, "csi-addons", "odf-csi-addons-operator"}

// followChannel moves the Subscriptions to the providers' channel, if all providers ask for the same one.
func followChannel(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.serves[platform.Subscription] || len(requestedChannels(state.clients)) == 0 {
		return outcome.Done(), nil
	}

	subscriptions, err := platform.Subscription.List(ctx, pass.Live, client.InNamespace(state.set.Namespace))
	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("listing the Subscriptions: %w", err)
	}

	// A new channel starts an upgrade, so the clients are not taken from the cache.
	var clients ocs.StorageClientList
	if err := pass.Live.List(ctx, &clients); err != nil {
		return outcome.Outcome{}, fmt.Errorf("listing the clients: %w", err)
	}

	channels := requestedChannels(clients.Items)

	// The Subscriptions are independent, so one that cannot be changed does not hold up the others.
	var failures []error
	for i := range subscriptions {
		if err := updateSubscription(ctx, pass.Client, &subscriptions[i], channels); err != nil {
			failures = append(failures, err)
		}
	}

	if len(failures) > 0 {
		return outcome.Outcome{}, errors.Join(failures...)
	}

	return outcome.Done(), nil
}

// requestedChannels returns the distinct channels that the clients' providers ask for.
func requestedChannels(clients []ocs.StorageClient) []string {
	channels := sets.New[string]()
	for _, storageClient := range clients {
		if channel := storageClient.Annotations[ocs.ChannelAnnotation]; channel != "" {
			channels.Insert(channel)
		}
	}

	return sets.List(channels)
}

func updateSubscription(
	ctx context.Context, writer client.Writer, current *unstructured.Unstructured, channels []string,
) error {
	desired := current.DeepCopy()
	packageName := foreignkind.Text(current, "spec", "name")

	if packageName == clientPackage {
		desired.SetLabels(labels.Merge(desired.GetLabels(), labels.Set{webhookLabel: webhookLabelValue}))
	}

	if len(channels) == 1 && slices.Contains(followingPackages, packageName) {
		if err := unstructured.SetNestedField(desired.Object, channels[0], "spec", "channel"); err != nil {
			return fmt.Errorf("setting the channel of Subscription %s: %w", current.GetName(), err)
		}
	}

	if reflect.DeepEqual(current, desired) {
		return nil
	}

	if err := writer.Patch(ctx, desired, client.MergeFrom(current)); err != nil {
		return fmt.Errorf("updating Subscription %s: %w", current.GetName(), err)
	}

	return nil
}
