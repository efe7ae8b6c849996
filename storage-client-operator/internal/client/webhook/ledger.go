package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// ReservationsConfigMap is that of the ConfigMap through which all replicas learn what the others have just admitted.
	ReservationsConfigMap = "storage-quota-reservations"
	ledgerKey             = "reservations.json"

	// reservedFor outlasts the minute within which an API server stores what has been admitted, or gives up.
	reservedFor = 90 * time.Second
)

// reservation is a request that has been admitted, and may not be stored yet.
type reservation struct {
	request
	Client string    `json:"client"`
	Until  time.Time `json:"until"`
}

type ledger []reservation

func (l ledger) validAt(now time.Time) ledger {
	return slices.DeleteFunc(slices.Clone(l), func(r reservation) bool { return r.Until.Before(now) })
}

func (l ledger) of(clientName string) []request {
	var requests []request
	for _, each := range l {
		if each.Client == clientName {
			requests = append(requests, each.request)
		}
	}

	return requests
}

// with keeps one entry for a request that is repeated.
func (l ledger) with(added reservation) ledger {
	repeated := func(r reservation) bool { return r.Client == added.Client && r.request == added.request }

	return append(slices.DeleteFunc(slices.Clone(l), repeated), added)
}

// readLedger takes a damaged ledger for an empty one, which is what it would be 90 seconds later.
func readLedger(ctx context.Context, live client.Reader, namespace string) (*corev1.ConfigMap, ledger, error) {
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ReservationsConfigMap}}
	if err := live.Get(ctx, client.ObjectKeyFromObject(stored), stored); client.IgnoreNotFound(err) != nil {
		return nil, nil, fmt.Errorf("reading the reservations: %w", err)
	}

	var entries ledger
	_ = json.Unmarshal([]byte(stored.Data[ledgerKey]), &entries)

	return stored, entries, nil
}

// writeLedger fails if another replica has written since it was read.
func writeLedger(ctx context.Context, writer client.Writer, stored *corev1.ConfigMap, entries ledger) error {
	text, err := json.Marshal(entries)
	if err != nil {
		return err
	}

	stored.Data = map[string]string{ledgerKey: string(text)}
	if stored.UID == "" {
		return writer.Create(ctx, stored)
	}

	return writer.Update(ctx, stored)
}
