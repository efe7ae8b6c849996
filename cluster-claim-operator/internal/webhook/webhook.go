package webhook

import (
	"context"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

// Webhook admits writes to claims and ClusterManagers, and the deletion of namespaces.
type Webhook struct {
	config config.Config
	key    seal.Key
	// operatorUser is the operator's own user name.
	operatorUser string
	live         client.Reader
	// reviews creates SubjectAccessReviews.
	reviews client.Writer
}

// New returns a Webhook. It asks the API server for the operator's own user name.
func New(
	ctx context.Context, settings config.Config, key seal.Key, live client.Reader, writer client.Writer,
) (Webhook, error) {
	self := &authenticationv1.SelfSubjectReview{}
	if err := writer.Create(ctx, self); err != nil {
		return Webhook{}, fmt.Errorf("asking the API server for the operator's user name: %w", err)
	}

	return Webhook{
		config:       settings,
		key:          key,
		operatorUser: self.Status.UserInfo.Username,
		live:         live,
		reviews:      writer,
	}, nil
}

// Handlers returns the handlers by their paths. The mutating one also validates. No second check is needed after
// other webhooks have run, because any change that they make breaks a seal.
func (w Webhook) Handlers() webhooks.Handlers {
	return webhooks.Handlers{
		Mutating:   map[string]admission.Handler{"/admit": admission.HandlerFunc(w.handle)},
		Validating: map[string]admission.Handler{"/namespaces": admission.HandlerFunc(w.handleNamespaceDeletion)},
	}
}

func (w Webhook) handle(ctx context.Context, request admission.Request) admission.Response {
	isOurKind := newObject(request.Kind.Kind) != nil
	if !isOurKind || request.UserInfo.Username == w.operatorUser {
		return admission.Allowed("")
	}

	change, err := decode(request)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	sent := asjson.Text(change.after)

	// Passwords are compared and checked in plain text.
	w.key.DecryptPasswords(change.before)
	w.key.DecryptPasswords(change.after)

	if err := w.admit(ctx, change); err != nil {
		return errorResponse(err)
	}

	w.key.EncryptPasswords(change.after)
	admitted := asjson.Text(change.after)

	return admission.PatchResponseFromRaw([]byte(sent), []byte(admitted)).WithWarnings(change.warnings...)
}

// admit returns a refusal or another error, or else leaves in change.after what is to be stored.
func (w Webhook) admit(ctx context.Context, change *change) error {
	// The chart sends the deletion of claims here, and not that of ClusterManagers.
	if change.Operation == admissionv1.Delete {
		return w.admitDeletion(ctx, change)
	}

	// Without the key nothing can be sealed. A resource that is being deleted must still be able to go.
	if w.key.IsMissing() && change.before.GetDeletionTimestamp() == nil {
		return forbidden(seal.KeyMissingMessage)
	}

	if _, isManager := change.after.(*clusterv1.ClusterManager); isManager {
		return w.admitManager(ctx, change)
	}

	if change.writesStatus() {
		return w.admitDecision(ctx, change)
	}

	return w.admitRequest(ctx, change)
}

// isAdministrator reports whether the user has the verb "override" on ClusterManagers in all namespaces. One
// namespace would not do, since the owner of a namespace often has every verb in it.
func (w Webhook) isAdministrator(ctx context.Context, change *change) (bool, error) {
	override := authorizationv1.ResourceAttributes{
		Verb:     "override",
		Group:    clusterv1.GroupVersion.Group,
		Resource: "clustermanagers",
	}

	return access.Allowed(ctx, w.reviews, change.UserInfo, override)
}
