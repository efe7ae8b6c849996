package component

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// errStale ends a pass that was working from an outdated resource. Another follows at once.
var errStale = errors.New("the resource has changed since it was observed")

// Pass is an action's means of acting on behalf of one resource.
type Pass struct {
	// Client writes to the API server, and reads from the cache.
	Client client.Client
	// Live reads from the API server.
	Live client.Reader

	owner    children.Owner
	store    *children.Store
	events   events.EventRecorder
	records  *records
	recorded bool
}

// Confirm fails unless the API server still holds the resource, and its records, as they were observed.
// Call it right before a destructive step against an outside system, and return its error.
func (p *Pass) Confirm(ctx context.Context) error {
	observed := p.owner.Object
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(p.owner.GVK)

	err := p.Live.Get(ctx, client.ObjectKeyFromObject(observed), live)
	if apierrors.IsNotFound(err) {
		return errStale
	}

	if err != nil {
		return fmt.Errorf("confirming the resource: %w", err)
	}

	if live.UID != observed.GetUID() || live.Generation != observed.GetGeneration() ||
		!live.DeletionTimestamp.Equal(observed.GetDeletionTimestamp()) || !maps.Equal(live.Annotations, observed.GetAnnotations()) {
		return errStale
	}

	return p.records.confirm(ctx, p.Live)
}

// Delete removes an object that is not a child, such as a pod, provided that neither it nor the
// resource has changed since it was read. The caller must know the object to be the resource's.
func (p *Pass) Delete(ctx context.Context, object client.Object) error {
	gvk, err := p.Client.GroupVersionKindFor(object)
	if err != nil {
		return err
	}

	id := children.ID{Kind: gvk.GroupKind(), ObjectKey: client.ObjectKeyFromObject(object)}

	return p.store.Delete(ctx, p.owner, id, object, metav1.DeletePropagationBackground)
}

// Record stores intent that cannot be observed in the resource's annotations, which unlike its status
// survive a restore. An empty value removes one. It fails if the resource has changed, and once the
// action returns, the pass starts over with a new observation.
func (p *Pass) Record(ctx context.Context, values map[string]string) error {
	p.recorded = true
	return p.patch(ctx, func(resource client.Object) {
		resource.SetAnnotations(withValues(resource.GetAnnotations(), values))
	})
}

// patch changes the resource under an optimistic lock. The state may point into the observed
// resource, so that one stays as it is.
func (p *Pass) patch(ctx context.Context, change func(client.Object)) error {
	changed := p.owner.DeepCopyObject().(client.Object)
	change(changed)

	err := p.Client.Patch(ctx, changed, client.MergeFromWithOptions(p.owner.Object, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsNotFound(err) {
		return errStale
	}

	if err != nil {
		return fmt.Errorf("updating the resource: %w", err)
	}

	p.owner.Object = changed

	return nil
}

// Eventf tells the resource's users of something that has just happened, as corev1.EventTypeNormal or
// EventTypeWarning. Call it for changes only: every event is a write.
func (p *Pass) Eventf(eventType, reason, format string, args ...any) {
	const longestNote = 1024

	// The recorder folds together events that differ only in their note, unless the action differs too.
	note := fmt.Sprintf(format, args...)
	p.events.Eventf(p.owner.Object, nil, eventType, reason, truncate(note, 128), "%s", truncate(note, longestNote))
}

func truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}

	return strings.ToValidUTF8(text[:limit-3], "") + "..."
}
