package common

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// closedRecord marks a cluster that was created closed. A generated Secret is proof of that too.
const closedRecord = "closed"

// credentials are those that the operator adds to a closed cluster. Their Secrets are created once and never
// written again, and have no owner: they outlive the resource as its claims do, and a person may change them.
type credentials struct {
	closed bool
	// missing are the Secrets that have yet to be created.
	missing []generated
	// rootIsGenerated is true if the manifest sets no password for root.
	rootIsGenerated bool
	adminPassword   string
}

// generated is a Secret with one value. found is false while it does not exist.
type generated struct {
	name, key, value string
	found            bool
}

// closeByDefault gives a cluster that was created closed, or is about to be, what its manifest leaves out.
func (s *State[X]) closeByDefault(ctx context.Context, view *component.View) error {
	hasMetaService := slices.ContainsFunc(s.Cluster.Groups, nodegroup.Group.IsMetaService)
	if s.Cluster.FE() == nil && !hasMetaService {
		return nil
	}

	password, err := s.readGenerated(ctx, view, s.Cluster.RootPasswordSecret(), corev1.BasicAuthPasswordKey)
	if err != nil {
		return err
	}

	token, err := s.readGenerated(ctx, view, s.Cluster.TokenSecret(), nodegroup.TokenKey)
	if err != nil {
		return err
	}

	isNew, err := s.isNew(ctx, view.Live())
	if err != nil {
		return fmt.Errorf("looking for an earlier cluster: %w", err)
	}

	s.credentials.closed = isNew || s.records[closedRecord] != "" || password.found || token.found
	if s.credentials.closed && s.Cluster.FE() != nil {
		s.closeAccounts(password, isNew)
	}

	if s.credentials.closed && hasMetaService {
		s.closeMetaService(token)
	}

	return nil
}

func (s State[X]) readGenerated(ctx context.Context, view *component.View, name, key string) (generated, error) {
	secret := &corev1.Secret{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: s.Cluster.Namespace, Name: name}, secret)
	if client.IgnoreNotFound(err) != nil {
		return generated{}, fmt.Errorf("reading Secret %s: %w", name, err)
	}

	value := strings.TrimRight(string(secret.Data[key]), "\r\n")

	return generated{name: name, key: key, value: value, found: err == nil}, nil
}

// isNew is true only if there is no trace of an earlier cluster, whose logins and clients must go on working.
func (s State[X]) isNew(ctx context.Context, live client.Reader) (bool, error) {
	if s.intent.Sizes != nil || s.intent.ClusterID != "" || s.HasData {
		return false, nil
	}

	for _, g := range s.Cluster.Groups {
		err := live.Get(ctx, client.ObjectKey{Namespace: s.Cluster.Namespace, Name: g.Name}, &appsv1.StatefulSet{})
		if !apierrors.IsNotFound(err) {
			return false, err
		}

		var running corev1.PodList
		var claims corev1.PersistentVolumeClaimList
		for _, list := range []client.ObjectList{&running, &claims} {
			if err := live.List(ctx, list, client.InNamespace(s.Cluster.Namespace), client.MatchingLabels(g.Selector)); err != nil {
				return false, err
			}
		}

		// A pod that is going leaves nothing behind but its claims.
		stays := func(pod corev1.Pod) bool { return pod.DeletionTimestamp == nil }
		if len(claims.Items) > 0 || slices.ContainsFunc(running.Items, stays) {
			return false, nil
		}
	}

	return true, nil
}

// closeAccounts never makes up a password for a cluster that has one already.
func (s *State[X]) closeAccounts(password generated, isNew bool) {
	account := cmp.Or(s.Cluster.Account, &doris.Account{})

	switch {
	case s.Cluster.RootPassword != nil:
	case account.User == root && account.Password != "":
		s.Cluster.RootPassword = &account.Password
	case password.found:
		s.useRootPassword(password)
	case s.Cluster.FE().Settings.Conf["initial_root_password"] != "":
		// The operator has only its hash, and so cannot log in as root.
		return
	case len(s.history) > 0 && !isNew:
		password.value = s.history[0]
		s.useRootPassword(password)
	case isNew:
		password.value = s.options.generate()
		s.useRootPassword(password)
	default:
		s.obstruct(outcome.Blocked("RootPasswordLost", "Secret %s, with root's generated password, does not exist, and nothing "+
			"is changed until it does. Restore it, or create it with root's present password under the key password", password.name))

		return
	}

	s.credentials.adminPassword = s.options.generate()
	if account.User == doris.BuiltInAdmin {
		// That account cannot add nodes, so the pods need root's.
		s.credentials.adminPassword = cmp.Or(account.Password, s.credentials.adminPassword)
		s.Cluster.Account = nil
	}
}

func (s *State[X]) useRootPassword(password generated) {
	s.use(password)
	s.Cluster.RootPassword = &password.value
	s.credentials.rootIsGenerated = true
}

// closeMetaService may replace a token that has been lost, since that opens no data.
func (s *State[X]) closeMetaService(token generated) {
	if !token.found {
		token.value = s.options.generate()
	}

	s.use(token)

	for i := range s.Cluster.Groups {
		if g := &s.Cluster.Groups[i]; g.IsMetaService() {
			g.UseToken(token.value)
		}
	}

	s.Cluster.NetworkPolicy = cmp.Or(s.Cluster.NetworkPolicy, &apicommon.NetworkPolicy{})
}

// use refuses a value that would not reach Doris unchanged by way of a script or a conf file.
func (s *State[X]) use(secret generated) {
	if !secret.found {
		s.credentials.missing = append(s.credentials.missing, secret)
		return
	}

	isUnusable := func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }
	if secret.value == "" || strings.ContainsFunc(secret.value, isUnusable) {
		s.obstruct(outcome.Blocked("InvalidReference",
			"Secret %s needs a value with no space or control character under the key %s. Put one there",
			secret.name, secret.key))
	}
}

// storeCredentials comes before anything that would use them, or make the cluster look like an earlier one.
func storeCredentials[X any](ctx context.Context, pass *component.Pass, s State[X]) (outcome.Outcome, error) {
	if s.credentials.closed && s.records[closedRecord] == "" {
		if err := pass.WriteRecords(ctx, map[string]string{closedRecord: "true"}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if len(s.credentials.missing) == 0 {
		return outcome.Done(), nil
	}

	for _, missing := range s.credentials.missing {
		if err := createSecret(ctx, pass, s.Cluster, missing); err != nil {
			return outcome.Outcome{}, fmt.Errorf("creating Secret %s: %w", missing.name, err)
		}
	}

	return outcome.Waiting("StoringCredentials", "waiting to see Secret %s", s.credentials.missing[0].name).After(retryStepAfter), nil
}

// createSecret leaves one that the cache has yet to show as it is.
func createSecret(ctx context.Context, pass *component.Pass, cluster nodegroup.Cluster, missing generated) error {
	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	err := pass.Client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: cluster.Namespace,
			Name:      missing.name,
			Labels:    map[string]string{nodegroup.ClusterLabel: cluster.Name, nodegroup.KindLabel: cluster.Kind},
		},
		Data: map[string][]byte{missing.key: []byte(missing.value)},
	})
	if err == nil {
		pass.Eventf(corev1.EventTypeNormal, "SecretCreated", "Secret %s holds the %s. Keep it in backups", missing.name, missing.key)
	}

	return client.IgnoreAlreadyExists(err)
}

func planCredentials[X any](s State[X]) (effects []string) {
	for _, missing := range s.credentials.missing {
		effects = append(effects, fmt.Sprintf("creates Secret %s, with the %s", missing.name, missing.key))
	}

	return effects
}
