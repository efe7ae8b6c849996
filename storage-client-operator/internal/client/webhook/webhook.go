package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

const (
	// QuotaPath is where the chart's configuration calls the Webhook.
	QuotaPath = "/validate-quota"
	// ExemptLabel, on a namespace, takes its volumes out of every quota.
	ExemptLabel = "storage.quartet.dev/no-quota"
)

// Quota admits the creation and the expansion of PersistentVolumeClaims.
type Quota struct {
	Live   client.Reader
	Writer client.Writer
	// Namespace holds the ledger.
	Namespace string

	// turns spares one replica's requests the conflicts over the ledger.
	turns sync.Mutex
}

// Handle implements admission.Handler.
func (w *Quota) Handle(ctx context.Context, review admission.Request) admission.Response {
	claim := &corev1.PersistentVolumeClaim{}
	if err := json.Unmarshal(review.Object.Raw, claim); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	refusal, err := w.judge(ctx, claim, ptr.Deref(review.DryRun, false))
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	if refusal != "" {
		return admission.Denied(refusal)
	}

	return admission.Allowed("")
}

func (w *Quota) judge(
	ctx context.Context, claim *corev1.PersistentVolumeClaim, dryRun bool,
) (refusal string, _ error) {
	limits, err := readLimits(ctx, w.Live)
	if err != nil {
		return "", err
	}

	for _, each := range limits {
		if wanted, limited := each.requestOf(claim); limited {
			return w.reserve(ctx, each, wanted, dryRun)
		}
	}

	return "", nil
}

// reserve misses no request that was admitted earlier: that is either in the inventory, or still had its
// reservation when the listing began.
func (w *Quota) reserve(ctx context.Context, l limit, wanted request, dryRun bool) (refusal string, _ error) {
	listedAt := time.Now()

	has, err := readInventory(ctx, w.Live)
	if err != nil {
		return "", err
	}

	w.turns.Lock()
	defer w.turns.Unlock()

	for {
		stored, entries, err := readLedger(ctx, w.Live, w.Namespace)
		if err != nil {
			return "", err
		}

		refusal := l.refusal(has, entries.validAt(listedAt).of(l.client), wanted)
		if refusal != "" || dryRun {
			return refusal, nil
		}

		added := reservation{request: wanted, Client: l.client, Until: time.Now().Add(reservedFor)}
		err = writeLedger(ctx, w.Writer, stored, entries.validAt(listedAt).with(added))
		if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			return "", err
		}
	}
}

// readInventory lists the volumes before the claims, so that a new volume is not taken for one without a claim.
func readInventory(ctx context.Context, live client.Reader) (inventory, error) {
	var volumes corev1.PersistentVolumeList
	if err := live.List(ctx, &volumes); err != nil {
		return inventory{}, fmt.Errorf("listing the PersistentVolumes: %w", err)
	}

	var claims corev1.PersistentVolumeClaimList
	if err := live.List(ctx, &claims); err != nil {
		return inventory{}, fmt.Errorf("listing the PersistentVolumeClaims: %w", err)
	}

	var namespaces corev1.NamespaceList
	if err := live.List(ctx, &namespaces, client.HasLabels{ExemptLabel}); err != nil {
		return inventory{}, fmt.Errorf("listing the exempt namespaces: %w", err)
	}

	exempt := sets.New[string]()
	for _, namespace := range namespaces.Items {
		exempt.Insert(namespace.Name)
	}

	return inventory{volumes: volumes.Items, claims: claims.Items, exempt: exempt}, nil
}
