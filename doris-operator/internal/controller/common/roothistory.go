package common

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const rootHistoryKey = "passwords.json"

// rootHistory lists the passwords that root may have, newest first. The operator keeps it in a Secret of its own.
//
// Changing root's password needs the old password, which the user's Secret no longer holds. So each password is
// stored before it is set, and stays until its successor has been seen to work.
type rootHistory []string

func rootHistorySecret(cluster nodegroup.Cluster) string {
	return cluster.ObjectName("root")
}

func readRootHistory(ctx context.Context, reader client.Reader, cluster nodegroup.Cluster) (rootHistory, error) {
	key := client.ObjectKey{Namespace: cluster.Namespace, Name: rootHistorySecret(cluster)}
	secret := &corev1.Secret{}

	err := reader.Get(ctx, key, secret)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}

	if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}

	// Damaged content counts as drift, and RenderRootHistory overwrites it.
	var history rootHistory
	_ = json.Unmarshal(secret.Data[rootHistoryKey], &history)

	return history, nil
}

// nextRootHistory returns the history to store. Call it only if Cluster.RootPassword is set.
func (s State) nextRootHistory() rootHistory {
	desired := *s.Cluster.RootPassword
	next := rootHistory{desired}

	// A survey that tried other logins than the current ones may be from before another change of password.
	isSurveyCurrent := slices.Equal(s.surveyTarget.Accounts, s.loginsToTry())
	if isSurveyCurrent && s.rootHasDesiredPassword() {
		return next
	}

	for _, password := range s.rootHistory {
		if password != desired {
			next = append(next, password)
		}
	}

	return next
}

// ConfirmRootHistory waits until the cached history is the one on the API server, if the history is about to
// change. Otherwise RenderRootHistory could drop a password that the cache does not show yet.
func ConfirmRootHistory(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.Cluster.RootPassword == nil || slices.Equal(state.rootHistory, state.nextRootHistory()) {
		return outcome.Done(), nil
	}

	liveHistory, err := readRootHistory(ctx, pass.Live, state.Cluster)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !slices.Equal(liveHistory, state.rootHistory) {
		return waitForCache("CacheBehind", "Secret "+rootHistorySecret(state.Cluster)), nil
	}

	return outcome.Done(), nil
}

// RenderRootHistory returns the Secret with the passwords that root may have, if the operator manages that password.
func (s State) RenderRootHistory() ([]runtime.ApplyConfiguration, error) {
	if s.Cluster.RootPassword == nil {
		return nil, nil
	}

	text, err := json.Marshal(s.nextRootHistory())
	if err != nil {
		return nil, fmt.Errorf("encoding root's passwords: %w", err)
	}

	secret := corev1ac.Secret(rootHistorySecret(s.Cluster), s.Cluster.Namespace).
		WithData(map[string][]byte{rootHistoryKey: text})

	return []runtime.ApplyConfiguration{secret}, nil
}
