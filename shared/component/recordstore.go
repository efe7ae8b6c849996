package component

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// recordsAnnotation says whose records a ConfigMap holds, as Kind.group/name.
const recordsAnnotation = "quartet.dev/records-of"

// records is the ConfigMap of a Definition's RecordsIn, as it was observed. It has no owner reference, since
// some of what it holds has to outlive the resource. A nil *records stands for a kind that keeps none.
type records struct {
	key   client.ObjectKey
	owner string
	// found is nil if there is no ConfigMap of that name. It may be somebody else's.
	found *corev1.ConfigMap
}

func (d Definition[R, S]) recordsOf(resource R, kind schema.GroupKind) *records {
	if d.RecordsIn == nil {
		return nil
	}

	return &records{
		key:   client.ObjectKey{Namespace: resource.GetNamespace(), Name: d.RecordsIn(resource)},
		owner: kind.String() + "/" + resource.GetName(),
	}
}

func (r *records) read(ctx context.Context, reader client.Reader) error {
	if r == nil {
		return nil
	}

	found := &corev1.ConfigMap{}

	err := reader.Get(ctx, r.key, found)
	if apierrors.IsNotFound(err) {
		r.found = nil
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading ConfigMap %s: %w", r.key.Name, err)
	}

	r.found = found

	return nil
}

func (r *records) version() string {
	if r == nil || r.found == nil {
		return ""
	}

	return r.found.ResourceVersion
}

func (r *records) areOurs() bool {
	return r != nil && r.found != nil && r.found.Annotations[recordsAnnotation] == r.owner
}

// confirm fails unless the API server holds the records as they were observed.
func (r *records) confirm(ctx context.Context, live client.Reader) error {
	if r == nil {
		return nil
	}

	current := &metav1.PartialObjectMetadata{}
	current.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMap"))

	if err := live.Get(ctx, r.key, current); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("confirming the records: %w", err)
	}

	if current.ResourceVersion != r.version() {
		return errStale
	}

	return nil
}

// Records returns what Pass.WriteRecords has stored, and whether it has ever been called.
func (v *View) Records() (values map[string]string, written bool) {
	if !v.records.areOurs() {
		return nil, false
	}

	return maps.Clone(v.records.found.Data), true
}

// WriteRecords stores intent in the ConfigMap of Definition.RecordsIn, where the resource's manifest can neither
// drop nor forge it. An empty value removes a record, and a teardown that removes the last deletes the ConfigMap.
// It fails if the resource or its records have changed. Once the action returns, the pass starts over.
func (p *Pass) WriteRecords(ctx context.Context, values map[string]string) error {
	if p.records == nil {
		return errors.New("WriteRecords needs Definition.RecordsIn")
	}

	stored := p.records.found
	if stored != nil && !p.records.areOurs() {
		return fmt.Errorf("ConfigMap %s belongs to somebody else, and the operator needs that name for its records; "+
			"rename it", stored.Name)
	}

	if err := p.Confirm(ctx); err != nil {
		return err
	}

	next := p.records.with(values, p.owner.Operator)
	p.recorded = true

	err := p.storeRecords(ctx, stored, next)

	hasVanished := stored != nil && apierrors.IsNotFound(err)
	if hasVanished || apierrors.IsAlreadyExists(err) {
		return errStale
	}

	// A namespace that is being deleted takes no new object. Nothing was recorded, so a teardown may go on.
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		p.recorded = false
	}

	if err != nil {
		return fmt.Errorf("writing ConfigMap %s: %w", next.Name, err)
	}

	p.records.found = next

	return nil
}

// with returns the ConfigMap as it should be once the values are written.
func (r *records) with(values map[string]string, operator string) *corev1.ConfigMap {
	next := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: r.key.Namespace, Name: r.key.Name}}
	if r.found != nil {
		next = r.found.DeepCopy()
	}

	metav1.SetMetaDataLabel(&next.ObjectMeta, children.ManagedByLabel, operator)
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, recordsAnnotation, r.owner)
	next.Data = withValues(next.Data, values)

	return next
}

func (p *Pass) storeRecords(ctx context.Context, stored, next *corev1.ConfigMap) error {
	if stored == nil {
		return p.Client.Create(ctx, next)
	}

	if len(next.Data) == 0 && p.owner.GetDeletionTimestamp() != nil {
		unchanged := client.Preconditions{UID: &stored.UID, ResourceVersion: &stored.ResourceVersion}
		return p.Client.Delete(ctx, stored, unchanged)
	}

	return p.Client.Patch(ctx, next, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
}

// withValues returns a copy with those values set, and the empty ones removed.
func withValues(old, values map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, old)

	for key, value := range values {
		merged[key] = value
		if value == "" {
			delete(merged, key)
		}
	}

	return merged
}

// readRecords reads from the cache, and from the API server whenever the cache may be wrong.
func (r *Reconciler[R, S]) readRecords(ctx context.Context, resource R) (*records, error) {
	stored := r.definition.recordsOf(resource, r.gvk.GroupKind())
	if stored == nil {
		return nil, nil
	}

	if err := stored.read(ctx, r.clients.Client); err != nil {
		return nil, err
	}

	lastSeen, _ := r.recordVersions.Load(client.ObjectKeyFromObject(resource))
	mayLag := stored.found == nil || isOlder(stored.version(), lastSeen)

	// A teardown may just have deleted them.
	mayBeDeleted := resource.GetDeletionTimestamp() != nil

	if mayLag || mayBeDeleted {
		if err := stored.read(ctx, r.clients.Live); err != nil {
			return nil, err
		}
	}

	return stored, nil
}

// isOlder reports whether a resource version is older than one that was seen before. It is false if none was.
func isOlder(version string, seen any) bool {
	known, _ := seen.(string)
	if known == "" {
		return false
	}

	order, err := resourceversion.CompareResourceVersion(version, known)

	return err != nil || order < 0
}

// ownerOfRecords names the resource of that kind whose records a ConfigMap holds, if it holds any.
func ownerOfRecords(configMap client.Object, kind schema.GroupKind) client.ObjectKey {
	name, found := strings.CutPrefix(configMap.GetAnnotations()[recordsAnnotation], kind.String()+"/")
	if !found {
		return client.ObjectKey{}
	}

	return client.ObjectKey{Namespace: configMap.GetNamespace(), Name: name}
}
