package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// SubscriptionPath is where the chart's configuration calls the Subscription webhook.
const SubscriptionPath = "/validate-subscription"

// Subscription refuses to move an OLM Subscription to a channel, unless every provider that asks for a channel asks
// for that one. The API server calls it only for the Subscription that package driverset has labelled.
type Subscription struct {
	Live client.Reader
	// Namespace is the operator's. Subscriptions in other namespaces are admitted.
	Namespace string
}

// Handle implements admission.Handler.
func (s *Subscription) Handle(ctx context.Context, request admission.Request) admission.Response {
	oldChannel, err := channelOf(request.OldObject)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	newChannel, err := channelOf(request.Object)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	if request.Namespace != s.Namespace || newChannel == oldChannel {
		return admission.Allowed("")
	}

	var clients ocs.StorageClientList
	if err := s.Live.List(ctx, &clients); err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	for _, storageClient := range clients.Items {
		requested := storageClient.Annotations[ocs.ChannelAnnotation]
		if requested != "" && requested != newChannel {
			const message = "spec.channel: the provider of StorageClient %s asks for %s. Upgrade the provider first"

			return admission.Denied(fmt.Sprintf(message, storageClient.Name, requested))
		}
	}

	return admission.Allowed("")
}

func channelOf(object runtime.RawExtension) (string, error) {
	var subscription struct {
		Spec struct{ Channel string }
	}
	if err := json.Unmarshal(object.Raw, &subscription); err != nil {
		return "", fmt.Errorf("decoding the Subscription: %w", err)
	}

	return subscription.Spec.Channel, nil
}
