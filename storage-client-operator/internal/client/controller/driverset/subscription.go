package driverset

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	// WebhookPath is where the chart's configuration calls SubscriptionWebhook.
	WebhookPath = "/validate-subscription"
	// guardedLabel has the API server ask the webhook about a Subscription.
	guardedLabel = "managed-by"
	guardedBy    = "webhook.subscription.ocs.openshift.io"

	clientPackage = "ocs-client-operator"
)

var followingPackages = []string{clientPackage, "csi-addons", "odf-csi-addons-operator"}

// channels are those that the clients' providers ask for.
func channels(clients []ocs.StorageClient) []string {
	wanted := sets.New[string]()
	for _, c := range clients {
		wanted.Insert(c.Annotations[ocs.ChannelAnnotation])
	}

	return sets.List(wanted.Delete(""))
}

func followChannel(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if !s.serves[platform.Subscription] || len(channels(s.clients)) == 0 {
		return outcome.Done(), nil
	}

	var clients ocs.StorageClientList
	subscriptions, err := platform.Subscription.List(ctx, pass.Live, client.InNamespace(s.set.Namespace))
	if err = errors.Join(err, pass.Live.List(ctx, &clients)); err != nil {
		return outcome.Outcome{}, err
	}

	for i := range subscriptions {
		before := &subscriptions[i]
		after := subscriptions[i].DeepCopy()
		name := foreignkind.Text(before, "spec", "name")
		if name == clientPackage {
			after.SetLabels(labels.Merge(after.GetLabels(), labels.Set{guardedLabel: guardedBy}))
		}

		if wanted := channels(clients.Items); len(wanted) == 1 && slices.Contains(followingPackages, name) {
			_ = unstructured.SetNestedField(after.Object, wanted[0], "spec", "channel")
		}

		if !reflect.DeepEqual(before, after) {
			err = errors.Join(err, pass.Client.Patch(ctx, after, client.MergeFrom(before)))
		}
	}

	return outcome.Done(), err
}

// SubscriptionWebhook refuses a change to a channel that any client's provider does not ask for.
func SubscriptionWebhook(live client.Reader, namespace string) admission.Handler {
	return admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		var before, after struct{ Spec struct{ Channel string } }
		var clients ocs.StorageClientList

		if err := errors.Join(json.Unmarshal(request.OldObject.Raw, &before), json.Unmarshal(request.Object.Raw, &after)); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}

		if request.Namespace != namespace || before == after {
			return admission.Allowed("")
		}

		if err := live.List(ctx, &clients); err != nil {
			return admission.Errored(http.StatusInternalServerError, err)
		}

		for _, c := range clients.Items {
			if wanted := c.Annotations[ocs.ChannelAnnotation]; wanted != "" && wanted != after.Spec.Channel {
				return admission.Denied(fmt.Sprintf(
					"spec.channel: the provider of StorageClient %s asks for %s. Upgrade the provider first",
					c.Name, wanted))
			}
		}

		return admission.Allowed("")
	})
}
