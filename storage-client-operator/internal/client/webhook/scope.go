package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

const (
	// QuotaName is that of the entry in the chart's configuration.
	QuotaName = "quota.storage.quartet.dev"

	// scopeResync bounds how long an edit of the configuration lasts.
	scopeResync = 30 * time.Second
)

// QuotaRulesReconciler tells the API server which requests the Webhook is for: those that take space in a class with a quota.
// No others fail while the operator is away. The chart leaves these fields out, so an upgrade keeps them.
type QuotaRulesReconciler struct {
	Live   client.Reader
	Writer client.Writer
	// Configuration names the ValidatingWebhookConfiguration.
	Configuration string
}

// SetupWithManager has every change lead to the same request.
func (s *QuotaRulesReconciler) SetupWithManager(mgr manager.Manager) error {
	toConfiguration := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: s.Configuration}}}
	})

	return builder.ControllerManagedBy(mgr).
		Named("quota").
		Watches(&ocs.StorageClient{}, toConfiguration).
		Watches(&ocs.StorageClaim{}, toConfiguration).
		WatchesMetadata(&storagev1.StorageClass{}, toConfiguration).
		Complete(s)
}

// Reconcile implements reconcile.Reconciler.
func (s *QuotaRulesReconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	before := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	if err := s.Live.Get(ctx, client.ObjectKey{Name: s.Configuration}, before); err != nil {
		return reconcile.Result{}, fmt.Errorf("reading the webhook configuration, which the chart installs: %w", err)
	}

	limits, err := readLimits(ctx, s.Live)
	if err != nil {
		return reconcile.Result{}, err
	}

	after := before.DeepCopy()
	i := slices.IndexFunc(after.Webhooks, func(w admissionregistrationv1.ValidatingWebhook) bool { return w.Name == QuotaName })
	if i < 0 {
		return reconcile.Result{}, fmt.Errorf(
			"%s has no webhook %s, so no quota is enforced. Upgrade the chart", s.Configuration, QuotaName)
	}

	after.Webhooks[i].Rules, after.Webhooks[i].MatchConditions = scopeOf(limits)
	if !equality.Semantic.DeepEqual(before, after) {
		patch := client.StrategicMergeFrom(before, client.MergeFromWithOptimisticLock{})
		if err := s.Writer.Patch(ctx, after, patch); err != nil {
			return reconcile.Result{}, fmt.Errorf("writing the rules of webhook %s: %w", QuotaName, err)
		}
	}

	return reconcile.Result{RequeueAfter: scopeResync}, nil
}

func scopeOf(limits []limit) ([]admissionregistrationv1.RuleWithOperations, []admissionregistrationv1.MatchCondition) {
	var classes []string
	for _, each := range limits {
		classes = slices.AppendSeq(classes, maps.Keys(each.drivers))
	}

	if len(classes) == 0 {
		return nil, nil
	}

	slices.Sort(classes)
	names, _ := json.Marshal(classes)

	rule := admissionregistrationv1.RuleWithOperations{
		Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create, admissionregistrationv1.Update},
		Rule: admissionregistrationv1.Rule{
			APIGroups:   []string{""},
			APIVersions: []string{"v1"},
			Resources:   []string{"persistentvolumeclaims"},
			Scope:       new(admissionregistrationv1.NamespacedScope),
		},
	}

	const resized = "oldObject.spec.resources.requests.storage != object.spec.resources.requests.storage"
	reclassed := classIn("oldObject") + " != " + classIn("object")

	return []admissionregistrationv1.RuleWithOperations{rule}, []admissionregistrationv1.MatchCondition{
		{Name: "class-has-a-quota", Expression: fmt.Sprintf("%s in %s", classIn("object"), names)},
		{Name: "takes-space", Expression: "oldObject == null || " + resized + " || " + reclassed},
	}
}

// classIn is classOf in CEL.
func classIn(object string) string {
	const expression = "%[1]s.metadata.?annotations[?%[2]q].orValue(%[1]s.spec.?storageClassName.orValue(''))"

	return fmt.Sprintf(expression, object, corev1.BetaStorageClassAnnotation)
}
