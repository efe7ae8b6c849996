package webhook

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// QuotaPath is where the chart's configuration calls the Quota webhook.
const QuotaPath = "/validate-quota"

// Quota admits the creation or expansion of a PersistentVolumeClaim only if it fits its StorageClient's quota.
type Quota struct {
	Live   client.Reader
	Writer client.Writer
	// Namespace holds the reservations' ConfigMap.
	Namespace string

	// reserving keeps the requests of one replica from conflicting with each other over that ConfigMap.
	reserving sync.Mutex
}

// Handle implements admission.Handler.
func (q *Quota) Handle(ctx context.Context, review admission.Request) admission.Response {
	claim := &corev1.PersistentVolumeClaim{}
	if err := json.Unmarshal(review.Object.Raw, claim); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	limits, err := readLimits(ctx, q.Live)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	index := slices.IndexFunc(limits, func(candidate limit) bool { return candidate.covers(claim) })
	if index < 0 {
		return admission.Allowed("")
	}

	isDryRun := ptr.Deref(review.DryRun, false)

	refusal, err := q.reserve(ctx, limits[index], claim, isDryRun)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	if refusal != "" {
		return admission.Denied(refusal)
	}

	return admission.Allowed("")
}

// reserve stores a reservation for a claim that fits the limit. For one that does not fit, it returns why.
func (q *Quota) reserve(
	ctx context.Context, quota limit, claim *corev1.PersistentVolumeClaim, isDryRun bool,
) (refusal string, err error) {
	requested := quota.requestOf(claim)

	// Reservations are judged as of the time before the listing. So no earlier request is missed: it is either in
	// the inventory, or its reservation was still valid at that time.
	listedAt := time.Now()

	existing, err := readInventory(ctx, q.Live)
	if err != nil {
		return "", err
	}

	q.reserving.Lock()
	defer q.reserving.Unlock()

	// The loop repeats whenever another replica has written a reservation in between.
	for {
		configMap, stored, err := readReservations(ctx, q.Live, q.Namespace)
		if err != nil {
			return "", err
		}

		valid := stored.validAt(listedAt)

		if refusal := quota.refusal(existing, valid.requestsOf(quota.clientName), requested); refusal != "" {
			return refusal, nil
		}

		if isDryRun {
			return "", nil
		}

		added := reservation{request: requested, Client: quota.clientName, Until: time.Now().Add(reservationLifetime)}

		err = writeReservations(ctx, q.Writer, configMap, valid.with(added))
		if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
			continue
		}

		return "", err
	}
}
