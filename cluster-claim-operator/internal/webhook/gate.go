// Package webhook is the admission that approvals rest on. It is the only place where a user's name is learnt.
package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

// Gate admits changes to claims and managers.
type Gate struct {
	config.Config
	Key seal.Key
	// Self is the operator's own user name.
	Self   string
	Live   client.Reader
	Client client.Writer
}

// New asks the API server who the operator is.
func New(
	ctx context.Context, settings config.Config, key seal.Key, live client.Reader, writer client.Writer,
) (Gate, error) {
	self := &authenticationv1.SelfSubjectReview{}
	if err := writer.Create(ctx, self); err != nil {
		return Gate{}, fmt.Errorf("asking the API server for the operator's user name: %w", err)
	}

	return Gate{settings, key, self.Status.UserInfo.Username, live, writer}, nil
}

// Handlers both judge and mutate. Whatever a later webhook changes breaks a seal.
func (g Gate) Handlers() webhooks.Handlers {
	return webhooks.Handlers{
		Mutating:   map[string]admission.Handler{"/admit": admission.HandlerFunc(g.handle)},
		Validating: map[string]admission.Handler{"/namespaces": admission.HandlerFunc(g.guardNamespace)},
	}
}

// refusal is an answer, where any other error is a failure.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// change is one request. Before is empty on creation, and after on deletion.
type change struct {
	admission.Request
	before, after client.Object
	warnings      []string
	// copiesPassword is true if a claim gets an encrypted password that it did not have, which may be somebody else's.
	copiesPassword bool
	// invalid is true once a refusal would be about the content, and not about who asks.
	invalid bool
}

func (c *change) user() string { return c.UserInfo.Username }

func (g Gate) handle(ctx context.Context, request admission.Request) admission.Response {
	if emptyOf(request.Kind.Kind) == nil || request.UserInfo.Username == g.Self {
		return admission.Allowed("")
	}

	c, err := decode(request)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	given, _ := json.Marshal(c.after)

	// Passwords are compared and checked as they were written.
	g.Key.Reveal(c.before)
	g.Key.Reveal(c.after)

	if err := g.admit(ctx, c); err != nil {
		return c.failure(err)
	}

	g.Key.Conceal(c.after)
	admitted, _ := json.Marshal(c.after)

	return admission.PatchResponseFromRaw(given, admitted).WithWarnings(c.warnings...)
}

func emptyOf(kind string) client.Object {
	switch kind {
	case "ClusterClaim":
		return &claimv1.ClusterClaim{}
	case "ClusterUpdateClaim":
		return &claimv1.ClusterUpdateClaim{}
	case "ClusterManager":
		return &clusterv1.ClusterManager{}
	}

	return nil
}

func decode(request admission.Request) (*change, error) {
	c := &change{Request: request, before: emptyOf(request.Kind.Kind), after: emptyOf(request.Kind.Kind)}

	for object, raw := range map[client.Object][]byte{c.before: request.OldObject.Raw, c.after: request.Object.Raw} {
		if len(raw) == 0 {
			continue
		}

		if err := json.Unmarshal(raw, object); err != nil {
			return nil, err
		}
	}

	c.after.SetNamespace(request.Namespace)

	if after, isClaim := c.after.(*claimv1.ClusterClaim); isClaim {
		password := after.Spec.VSphere.Password
		c.copiesPassword = seal.IsConcealed(password) && password != c.before.(*claimv1.ClusterClaim).Spec.VSphere.Password
	}

	return c, nil
}

func (g Gate) admit(ctx context.Context, c *change) error {
	_, isManager := c.after.(*clusterv1.ClusterManager)

	switch {
	case c.Operation == admissionv1.Delete:
		return g.admitDeletion(ctx, c)
	case len(g.Key) == 0 && c.before.GetDeletionTimestamp() == nil:
		return refusal(seal.Missing)
	case isManager:
		return g.admitManager(ctx, c)
	case c.SubResource != "":
		return g.admitDecision(ctx, c)
	}

	return g.admitRequest(ctx, c)
}

func (c *change) failure(err error) admission.Response {
	refused, isRefusal := errors.AsType[refusal](err)
	if !isRefusal {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	response := admission.Denied(string(refused))
	if c.invalid {
		response.Result.Code = http.StatusUnprocessableEntity
		response.Result.Reason = metav1.StatusReasonInvalid
	}

	return response
}

// isAdministrator asks about all namespaces, since the owner of one often has every verb in it.
func (g Gate) isAdministrator(ctx context.Context, c *change) (bool, error) {
	override := authorizationv1.ResourceAttributes{
		Verb:     "override",
		Group:    clusterv1.GroupVersion.Group,
		Resource: "clustermanagers",
	}

	return access.Allowed(ctx, g.Client, c.UserInfo, override)
}

// keep puts annotations back as they were. Refusing would break kubectl replace, which leaves them out.
func (c *change) keep(names ...string) {
	annotations := labels.Merge(c.after.GetAnnotations(), nil)
	for _, name := range names {
		delete(annotations, name)

		if c.before.GetAnnotations()[name] != "" {
			annotations[name] = c.before.GetAnnotations()[name]
		}
	}

	c.after.SetAnnotations(annotations)
}
