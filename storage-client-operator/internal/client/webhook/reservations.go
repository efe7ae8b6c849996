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
	// ReservationsConfigMap is the name of the ConfigMap through which each replica of the webhook learns what the
	// others have just admitted.
	ReservationsConfigMap = "storage-quota-reservations"
	reservationsKey       = "reservations.json"

	// reservationLifetime is longer than the minute within which an API server stores an admitted object, or gives up.
	reservationLifetime = 90 * time.Second
)

// reservation is a request that has been admitted, and that the API server may not have stored yet.
type reservation struct {
	request
	// Client is the name of the StorageClient whose quota it counts against.
	Client string    `json:"client"`
	Until  time.Time `json:"until"`
}

// reservations are stored as a JSON array.
type reservations []reservation

func (r reservations) validAt(now time.Time) reservations {
	hasExpired := func(entry reservation) bool { return entry.Until.Before(now) }

	return slices.DeleteFunc(slices.Clone(r), hasExpired)
}

func (r reservations) requestsOf(clientName string) []request {
	var requests []request
	for _, entry := range r {
		if entry.Client == clientName {
			requests = append(requests, entry.request)
		}
	}

	return requests
}

// with returns the reservations with one more. It replaces an earlier reservation for the same request.
func (r reservations) with(added reservation) reservations {
	isSameRequest := func(entry reservation) bool {
		return entry.Client == added.Client && entry.request == added.request
	}

	others := slices.DeleteFunc(slices.Clone(r), isSameRequest)

	return append(others, added)
}

// readReservations also returns the ConfigMap for writeReservations. If that does not exist yet, it has no UID.
func readReservations(
	ctx context.Context, live client.Reader, namespace string,
) (*corev1.ConfigMap, reservations, error) {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ReservationsConfigMap}}
	if err := live.Get(ctx, client.ObjectKeyFromObject(configMap), configMap); client.IgnoreNotFound(err) != nil {
		return nil, nil, fmt.Errorf("reading the reservations: %w", err)
	}

	// Damaged text counts as no reservations. They would all have expired soon in any case.
	var stored reservations
	_ = json.Unmarshal([]byte(configMap.Data[reservationsKey]), &stored)

	return configMap, stored, nil
}

// writeReservations fails with Conflict or AlreadyExists if another replica has written since the ConfigMap was read.
func writeReservations(
	ctx context.Context, writer client.Writer, configMap *corev1.ConfigMap, entries reservations,
) error {
	text, err := json.Marshal(entries)
	if err != nil {
		return fmt.Errorf("encoding the reservations: %w", err)
	}

	configMap.Data = map[string]string{reservationsKey: string(text)}

	if configMap.UID == "" {
		return writer.Create(ctx, configMap)
	}

	return writer.Update(ctx, configMap)
}
