package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

const (
	// path is Gardener's, so that a webhook configuration made for its operator works too.
	path = "/webhooks/etcdcomponents"
	// readTimeout is within the two seconds for which the API server waits.
	readTimeout = 1500 * time.Millisecond
)

var etcdKind = v1alpha1.GroupVersion.WithKind("Etcd")

// Webhooks is for cli.Setup. It is nil unless the settings turn the protection on.
func Webhooks(settings config.ProtectionConfiguration) func(manager.Manager, func(metav1.Object) bool) (webhooks.Handlers, error) {
	if !settings.Enabled {
		return nil
	}

	return func(mgr manager.Manager, manages func(metav1.Object) bool) (webhooks.Handlers, error) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()

		self := &authenticationv1.SelfSubjectReview{}
		if err := mgr.GetClient().Create(ctx, self); err != nil {
			return webhooks.Handlers{}, fmt.Errorf("asking the API server for the operator's user name: %w", err)
		}

		guard := &guard{
			live:    mgr.GetAPIReader(),
			manages: manages,
			exempt:  append(settings.Users(), self.Status.UserInfo.Username),
		}

		return webhooks.Handlers{Validating: map[string]admission.Handler{path: guard}}, nil
	}
}

type guard struct {
	// live is no cache, so that the annotation acts at once and a standby holds nothing in memory.
	live    client.Reader
	manages func(metav1.Object) bool
	exempt  []string
}

// Handle admits what it cannot judge, as the API server does when the operator is down.
func (g *guard) Handle(ctx context.Context, request admission.Request) admission.Response {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()

	refusal, err := g.judge(ctx, request)
	switch {
	case client.IgnoreNotFound(err) != nil:
		log.FromContext(ctx).Error(err, "Admitting a request that could not be judged")
		return admission.Allowed("").WithWarnings(
			"etcd-druid could not check whether this object is protected; its log says why")
	case refusal != "":
		return admission.Denied(refusal)
	}

	return admission.Allowed("")
}

func (g *guard) judge(ctx context.Context, request admission.Request) (refusal string, err error) {
	attempt, err := g.observe(ctx, request)
	if attempt == nil || err != nil {
		return "", err
	}

	name := attempt.guardian(g.exempt)
	if name == "" {
		return "", nil
	}

	etcd := &metav1.PartialObjectMetadata{}
	etcd.SetGroupVersionKind(etcdKind)

	if err := g.live.Get(ctx, client.ObjectKey{Namespace: request.Namespace, Name: name}, etcd); err != nil || !g.manages(etcd) {
		return "", err
	}

	return attempt.refusal(&etcd.ObjectMeta), nil
}

// observe returns nil for a request that is neither an update, a scaling nor a deletion.
func (g *guard) observe(ctx context.Context, request admission.Request) (*attempt, error) {
	a := &attempt{User: request.UserInfo.Username, Child: &unstructured.Unstructured{}}
	switch {
	case request.SubResource == "scale" && request.Resource.Resource == "statefulsets":
		a.Verb = scale
		a.Child.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("StatefulSet"))

		return a, g.live.Get(ctx, client.ObjectKey{Namespace: request.Namespace, Name: request.Name}, a.Child)
	case request.SubResource != "":
		return nil, nil
	case request.Operation == admissionv1.Delete:
		a.Verb = remove
	case request.Operation == admissionv1.Update:
		var options metav1.UpdateOptions
		a.Plan = ptr.Deref(request.DryRun, false) && json.Unmarshal(request.Options.Raw, &options) == nil && options.FieldManager == operatorName
		a.Verb = update
		a.Result = &unstructured.Unstructured{}
		if err := a.Result.UnmarshalJSON(request.Object.Raw); err != nil {
			return nil, err
		}
	default:
		return nil, nil
	}

	return a, a.Child.UnmarshalJSON(request.OldObject.Raw)
}
