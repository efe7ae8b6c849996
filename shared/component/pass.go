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

// Pass is what an action acts through, on behalf of one resource.
type Pass struct {
	// Client writes to the API server, and reads from the cache.
	Client client.Client
	// Live reads from the API server.
	Live client.Reader

	owner   children.Owner
	store   *children.Store
	events  events.EventRecorder
	records *records
	// recorded is true once a record has been written, which makes the observed state out of date.
	recorded bool
}

// Confirm fails unless the API server still holds the resource, and its records, as they were observed.
// Call it right before a step against an outside system, and return its error. Guarded does that for you.
func (p *Pass) Confirm(ctx context.Context) error {
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(p.owner.GVK)

	err := p.Live.Get(ctx, client.ObjectKeyFromObject(p.owner), live)
	if apierrors.IsNotFound(err) {
		return errStale
	}
	if err != nil {
		return fmt.Errorf("confirming the resource: %w", err)
	}

	if !asksForTheSame(p.owner, live) {
		return errStale
	}

	return p.records.confirm(ctx, p.Live)
}

// asksForTheSame compares two copies of a resource. Their resource versions may differ, since a status write
// changes those too.
func asksForTheSame(observed, live metav1.Object) bool {
	return live.GetUID() == observed.GetUID() &&
		live.GetGeneration() == observed.GetGeneration() &&
		live.GetDeletionTimestamp().Equal(observed.GetDeletionTimestamp()) &&
		maps.Equal(live.GetAnnotations(), observed.GetAnnotations())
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

// patch changes the resource under an optimistic lock. It works on a copy, because the observed state may point
// into the observed resource.
func (p *Pass) patch(ctx context.Context, change func(client.Object)) error {
	changed := p.owner.DeepCopyObject().(client.Object)
	change(changed)

	patch := client.MergeFromWithOptions(p.owner.Object, client.MergeFromWithOptimisticLock{})

	err := p.Client.Patch(ctx, changed, patch)
	if apierrors.IsNotFound(err) {
		return errStale
	}
	if err != nil {
		return fmt.Errorf("updating the resource: %w", err)
	}

	p.owner.Object = changed

	return nil
}

// Eventf emits an event about the resource, of the type corev1.EventTypeNormal or EventTypeWarning. Call it for
// changes only: every event is a write.
func (p *Pass) Eventf(eventType, reason, format string, args ...any) {
	// These are the API server's limits.
	const (
		maxActionLength = 128
		maxNoteLength   = 1024
	)

	note := truncate(fmt.Sprintf(format, args...), maxNoteLength)

	// The recorder merges events that differ only in their note, so the note serves as the action too.
	action := truncate(note, maxActionLength)

	p.events.Eventf(p.owner.Object, nil, eventType, reason, action, "%s", note)
}

func truncate(text string, limit int) string {
	const ellipsis = "..."

	if len(text) <= limit {
		return text
	}

	// The cut may fall inside a character.
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
