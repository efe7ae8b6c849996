package common

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const passwordsKey = "passwords.json"

// passwords are those that root may have, newest first. Changing one takes the old, which the user's Secret
// no longer holds; so each is kept from before it is set until its successor is seen to work.
type passwords []string

func rootSecret(cluster nodegroup.Cluster) client.ObjectKey {
	return client.ObjectKey{Namespace: cluster.Namespace, Name: cluster.Name + "-" + cluster.Kind + "-root"}
}

func readHistory(ctx context.Context, reader client.Reader, cluster nodegroup.Cluster) (history passwords, err error) {
	secret := &corev1.Secret{}
	if err := reader.Get(ctx, rootSecret(cluster), secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}

	// A damaged one is drift, and is overwritten.
	_ = json.Unmarshal(secret.Data[passwordsKey], &history)

	return history, nil
}

func (s State[X]) login() (doris.Account, bool) {
	if survey := s.doris.Survey; survey.Known() {
		return s.accounts[survey.Login], true
	}

	return doris.Account{}, false
}

func (s State[X]) rootPasswordIsSet() bool {
	account, known := s.login()
	return known && account == doris.Account{User: root, Password: *s.Cluster.RootPassword}
}

func (s State[X]) nextHistory() passwords {
	wanted := *s.Cluster.RootPassword

	// The survey must have been made with the present history, or it may be from before another change.
	if s.rootPasswordIsSet() && slices.Equal(s.accounts, s.logins()) {
		return passwords{wanted}
	}

	return append(passwords{wanted}, slices.DeleteFunc(slices.Clone(s.history), func(old string) bool { return old == wanted })...)
}

// confirmHistory keeps a stale cache from writing a password out of the history.
func confirmHistory[X any](ctx context.Context, pass *component.Pass, s State[X]) (outcome.Outcome, error) {
	if s.Cluster.RootPassword == nil || slices.Equal(s.history, s.nextHistory()) {
		return outcome.Done(), nil
	}

	if live, err := readHistory(ctx, pass.Live, s.Cluster); err != nil || slices.Equal(live, s.history) {
		return outcome.Done(), err
	}

	return outcome.Waiting("CacheBehind", "waiting to see Secret %s", rootSecret(s.Cluster).Name).After(retryStepAfter), nil
}

func renderRootSecret[X any](s State[X]) ([]runtime.ApplyConfiguration, error) {
	if s.Cluster.RootPassword == nil {
		return nil, nil
	}

	text, err := json.Marshal(s.nextHistory())
	key := rootSecret(s.Cluster)

	return []runtime.ApplyConfiguration{corev1ac.Secret(key.Name, key.Namespace).WithData(map[string][]byte{passwordsKey: text})}, err
}

func (o *operator[R, X]) setRootPassword(
	ctx context.Context, pass *component.Pass, s State[X],
) (outcome.Outcome, error) {
	if s.Cluster.RootPassword == nil || s.rootPasswordIsSet() {
		return outcome.Done(), nil
	}

	pending := outcome.Waiting("SettingRootPassword", "root's password is set once the FEs answer").After(retryStepAfter)

	account, known := s.login()
	switch {
	case !known || !s.doris.Sight().Done():
		return pending.After(0).Within(s.doris.PatienceWithFEs()), nil
	case account.User != root && s.credentials.rootIsGenerated:
		// Somebody has chosen another, and the manifest's own account works.
		return outcome.Done(), nil
	case account.User != root:
		return outcome.Blocked("RootPasswordUnknown", "spec.rootPasswordSecretRef: root has another password, which only root "+
			"can change. Put the present one in the Secret first, and the new one once this has cleared"), nil
	}

	stored, err := readHistory(ctx, pass.Live, s.Cluster)
	if err != nil || !slices.Contains(stored, *s.Cluster.RootPassword) {
		return pending, err
	}

	target := s.target(s.workload)
	s.accounts = target.Accounts
	s.doris.Survey = o.surveyNow(ctx, s, target)

	// Once root has a password, the pods can log in only with their own account.
	locksPodsOut := s.doris.Survey.Account != doris.AccountUsable
	if !s.doris.Survey.AsRoot || s.rootPasswordIsSet() || locksPodsOut || !s.doris.Sight().Done() {
		return pending, nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return pending, err
	}

	if err := o.Admin.Execute(ctx, target, s.doris.Survey, doris.SetRootPassword(*s.Cluster.RootPassword)); err != nil {
		return pending, fmt.Errorf("setting root's password: %w", err)
	}

	pass.Eventf(corev1.EventTypeNormal, "RootPasswordSet", "root's password is now the one in its Secret")

	return pending, nil
}
