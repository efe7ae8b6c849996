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
	// QuotaName is the name of the Quota webhook's entry in the chart's configuration.
	QuotaName = "quota.storage.quartet.dev"

	// rulesResync is the longest time for which somebody else's edit of the rules lasts.
	rulesResync = 30 * time.Second
)

// QuotaRulesReconciler writes the Quota webhook's rules and match conditions. They select only the requests that
// take space in a class with a quota, so that no other request fails while the operator is down.
//
// The chart leaves these fields out, so a Helm upgrade keeps them.
type QuotaRulesReconciler struct {
	Live   client.Reader
	Writer client.Writer
	// Configuration is the name of the ValidatingWebhookConfiguration.
	Configuration string
}

// SetupWithManager starts the controller. It runs whenever a StorageClient, StorageClaim or StorageClass changes.
func (r *QuotaRulesReconciler) SetupWithManager(mgr manager.Manager) error {
	toConfiguration := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: r.Configuration}}}
	})

	return builder.ControllerManagedBy(mgr).
		Named("quota").
		Watches(&ocs.StorageClient{}, toConfiguration).
		Watches(&ocs.StorageClaim{}, toConfiguration).
		WatchesMetadata(&storagev1.StorageClass{}, toConfiguration).
		Complete(r)
}

// Reconcile implements reconcile.Reconciler.
func (r *QuotaRulesReconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	current := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	if err := r.Live.Get(ctx, client.ObjectKey{Name: r.Configuration}, current); err != nil {
		return reconcile.Result{}, fmt.Errorf("reading the webhook configuration, which the chart installs: %w", err)
	}

	limits, err := readLimits(ctx, r.Live)
	if err != nil {
		return reconcile.Result{}, err
	}

	desired := current.DeepCopy()

	entry := findQuotaWebhook(desired)
	if entry == nil {
		return reconcile.Result{}, fmt.Errorf(
			"%s has no webhook %s, so no quota is enforced. Upgrade the chart", r.Configuration, QuotaName)
	}

	setRules(entry, coveredClasses(limits))

	if !equality.Semantic.DeepEqual(current, desired) {
		patch := client.StrategicMergeFrom(current, client.MergeFromWithOptimisticLock{})
		if err := r.Writer.Patch(ctx, desired, patch); err != nil {
			return reconcile.Result{}, fmt.Errorf("writing the rules of webhook %s: %w", QuotaName, err)
		}
	}

	return reconcile.Result{RequeueAfter: rulesResync}, nil
}

func findQuotaWebhook(
	configuration *admissionregistrationv1.ValidatingWebhookConfiguration,
) *admissionregistrationv1.ValidatingWebhook {
	for i := range configuration.Webhooks {
		if configuration.Webhooks[i].Name == QuotaName {
			return &configuration.Webhooks[i]
		}
	}

	return nil
}

func coveredClasses(limits []limit) []string {
	var classes []string
	for _, quota := range limits {
		classes = slices.AppendSeq(classes, maps.Keys(quota.driversByClass))
	}

	slices.Sort(classes)

	return classes
}

// setRules makes the entry select the requests that take space in one of the classes.
func setRules(entry *admissionregistrationv1.ValidatingWebhook, classes []string) {
	if len(classes) == 0 {
		entry.Rules = nil
		entry.MatchConditions = nil

		return
	}

	entry.Rules = []admissionregistrationv1.RuleWithOperations{{
		Operations: []admissionregistrationv1.OperationType{
			admissionregistrationv1.Create,
			admissionregistrationv1.Update,
		},
		Rule: admissionregistrationv1.Rule{
			APIGroups:   []string{""},
			APIVersions: []string{"v1"},
			Resources:   []string{"persistentvolumeclaims"},
			Scope:       new(admissionregistrationv1.NamespacedScope),
		},
	}}

	// A JSON array of strings is a CEL list too, and encoding one cannot fail.
	classList, _ := json.Marshal(classes)

	const (
		isCreated = "oldObject == null"
		isResized = "oldObject.spec.resources.requests.storage != object.spec.resources.requests.storage"
	)
	changesClass := classExpression("oldObject") + " != " + classExpression("object")

	entry.MatchConditions = []admissionregistrationv1.MatchCondition{
		{Name: "class-has-a-quota", Expression: fmt.Sprintf("%s in %s", classExpression("object"), classList)},
		{Name: "takes-space", Expression: isCreated + " || " + isResized + " || " + changesClass},
	}
}

// classExpression returns the CEL for what classOf does, for the claim in the given CEL variable.
func classExpression(variable string) string {
	const expression = "%[1]s.metadata.?annotations[?%[2]q].orValue(%[1]s.spec.?storageClassName.orValue(''))"

	return fmt.Sprintf(expression, variable, corev1.BetaStorageClassAnnotation)
}
