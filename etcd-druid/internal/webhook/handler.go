package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

const (
	// urlPath is Gardener's, so that a webhook configuration that was made for its operator works too.
	urlPath = "/webhooks/etcdcomponents"

	// readTimeout is less than the two seconds for which the API server waits.
	readTimeout  = 1500 * time.Millisecond
	setupTimeout = time.Minute
)

// Setup builds the webhook's handlers, for the field Webhooks of cli.Setup. Its argument manages reports whether a
// resource is in this operator's shard.
type Setup = func(mgr manager.Manager, manages func(metav1.Object) bool) (webhooks.Handlers, error)

// Protection returns the set-up of the webhook, or nil if the settings turn it off.
func Protection(settings config.ProtectionConfiguration) Setup {
	if !settings.Enabled {
		return nil
	}

	return func(mgr manager.Manager, manages func(metav1.Object) bool) (webhooks.Handlers, error) {
		self, err := ownUserName(mgr.GetClient())
		if err != nil {
			return webhooks.Handlers{}, err
		}

		protection := &handler{
			live:        mgr.GetAPIReader(),
			manages:     manages,
			exemptUsers: append(settings.Users(), self),
		}

		return webhooks.Handlers{Validating: map[string]admission.Handler{urlPath: protection}}, nil
	}
}

func ownUserName(api client.Client) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), setupTimeout)
	defer cancel()

	review := &authenticationv1.SelfSubjectReview{}
	if err := api.Create(ctx, review); err != nil {
		return "", fmt.Errorf("asking the API server for the operator's user name: %w", err)
	}

	return review.Status.UserInfo.Username, nil
}

type handler struct {
	// live has no cache, so that the annotation takes effect at once, and a standby replica holds nothing in memory.
	live        client.Reader
	manages     func(metav1.Object) bool
	exemptUsers []string
}

// Handle admits a request that it cannot judge, as the API server does while the operator is down.
func (h *handler) Handle(ctx context.Context, request admission.Request) admission.Response {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()

	refusal, err := h.judge(ctx, request)

	switch {
	case apierrors.IsNotFound(err):
		// The Etcd or its StatefulSet is gone, so there is nothing to protect.
		return admission.Allowed("")
	case err != nil:
		log.FromContext(ctx).Error(err, "Admitting a request that could not be judged")

		return admission.Allowed("").
			WithWarnings("etcd-druid could not check whether this object is protected; its log says why")
	case refusal != "":
		return admission.Denied(refusal)
	default:
		return admission.Allowed("")
	}
}

// judge returns the message that refuses the request, or "" to allow it.
func (h *handler) judge(ctx context.Context, request admission.Request) (string, error) {
	requested, err := h.changeOf(ctx, request)
	if err != nil {
		return "", err
	}

	if requested == nil {
		return "", nil
	}

	etcdName := requested.protectingEtcd(h.exemptUsers)
	if etcdName == "" {
		return "", nil
	}

	etcd := &metav1.PartialObjectMetadata{}
	etcd.SetGroupVersionKind(etcdKind)

	if err := h.live.Get(ctx, client.ObjectKey{Namespace: request.Namespace, Name: etcdName}, etcd); err != nil {
		return "", fmt.Errorf("reading Etcd %s: %w", etcdName, err)
	}

	// Another shard's operator has its own webhook, and must not be refused by this one.
	if !h.manages(etcd) {
		return "", nil
	}

	return requested.refusal(&etcd.ObjectMeta), nil
}

// changeOf returns nil for a request that is neither an update, a scaling nor a deletion.
func (h *handler) changeOf(ctx context.Context, request admission.Request) (*change, error) {
	switch {
	case request.SubResource == "scale" && request.Resource.Resource == "statefulsets":
		return h.scaling(ctx, request)
	case request.SubResource != "":
		return nil, nil
	case request.Operation == admissionv1.Delete:
		return deletion(request)
	case request.Operation == admissionv1.Update:
		return update(request)
	default:
		return nil, nil
	}
}

// scaling reads the StatefulSet, because the request holds only a Scale, which has no labels or owners.
func (h *handler) scaling(ctx context.Context, request admission.Request) (*change, error) {
	set := &unstructured.Unstructured{}
	set.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("StatefulSet"))

	if err := h.live.Get(ctx, client.ObjectKey{Namespace: request.Namespace, Name: request.Name}, set); err != nil {
		return nil, fmt.Errorf("reading StatefulSet %s: %w", request.Name, err)
	}

	return &change{User: request.UserInfo.Username, Verb: verbScale, Stored: set}, nil
}

func deletion(request admission.Request) (*change, error) {
	stored, err := decode(request.OldObject)
	if err != nil {
		return nil, err
	}

	return &change{User: request.UserInfo.Username, Verb: verbDelete, Stored: stored}, nil
}

func update(request admission.Request) (*change, error) {
	updated, err := decode(request.Object)
	if err != nil {
		return nil, err
	}

	stored, err := decode(request.OldObject)
	if err != nil {
		return nil, err
	}

	return &change{
		User:    request.UserInfo.Username,
		Verb:    verbUpdate,
		Stored:  stored,
		Updated: updated,
		IsPlan:  isDryRunAsOperator(request),
	}, nil
}

func isDryRunAsOperator(request admission.Request) bool {
	if !ptr.Deref(request.DryRun, false) {
		return false
	}

	var options metav1.UpdateOptions
	if err := json.Unmarshal(request.Options.Raw, &options); err != nil {
		return false
	}

	return options.FieldManager == operator.Name
}

func decode(raw runtime.RawExtension) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(raw.Raw); err != nil {
		return nil, fmt.Errorf("decoding the request's object: %w", err)
	}

	return object, nil
}
