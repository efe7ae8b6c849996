package common

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// A cluster is "closed" if nobody can get in without a secret. The operator closes every new cluster: it gives root
// and admin passwords, and the meta service a token and a NetworkPolicy. It leaves a cluster that was created open
// as it is, because that cluster's clients must go on working.
//
// This file is the part of the observation that works out those defaults. StoreCredentials stores them.

// closedRecord is the key of the record that marks a cluster as created closed.
const closedRecord = "closed"

// credentials are what the operator adds to the spec of a closed cluster.
type credentials struct {
	isClosed bool
	// missing are the Secrets that have yet to be created.
	missing []generatedSecret
	// rootIsGenerated is true if root's password does not come from the spec.
	rootIsGenerated bool
	// adminPassword is given to the built-in account admin if that has none. A generated one is not stored.
	adminPassword string
}

// generatedSecret is a Secret with one generated value.
//
// The operator creates it once and never writes it again, so a person may change the value. It has no owner, and
// outlives the resource as the claims do.
type generatedSecret struct {
	name   string
	key    string
	value  string
	exists bool
}

// addDefaultCredentials completes the spec of a cluster that is new, or was created closed.
func (s *State) addDefaultCredentials(ctx context.Context, view *component.View, input Input) error {
	hasFEs := s.Cluster.FE() != nil
	hasMetaService := s.Cluster.HasMetaService()

	if !hasFEs && !hasMetaService {
		return nil
	}

	password, err := s.readGeneratedSecret(ctx, view, s.Cluster.RootPasswordSecret(), corev1.BasicAuthPasswordKey)
	if err != nil {
		return err
	}

	token, err := s.readGeneratedSecret(ctx, view, s.Cluster.TokenSecret(), nodegroup.TokenKey)
	if err != nil {
		return err
	}

	isNew, err := s.isNewCluster(ctx, view.Live(), input)
	if err != nil {
		return fmt.Errorf("looking for an earlier cluster: %w", err)
	}

	// A generated Secret proves that the cluster was created closed, even if the record has been lost.
	wasCreatedClosed := s.records[closedRecord] != "" || password.exists || token.exists
	if !isNew && !wasCreatedClosed {
		return nil
	}

	s.credentials.isClosed = true

	if hasFEs {
		s.closeAccounts(password, isNew)
	}

	if hasMetaService {
		s.closeMetaService(token)
	}

	return nil
}

func (s State) readGeneratedSecret(
	ctx context.Context, view *component.View, name, key string,
) (generatedSecret, error) {
	secret := &corev1.Secret{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: s.Cluster.Namespace, Name: name}, secret)
	if apierrors.IsNotFound(err) {
		return generatedSecret{name: name, key: key}, nil
	}

	if err != nil {
		return generatedSecret{}, fmt.Errorf("reading Secret %s: %w", name, err)
	}

	return generatedSecret{name: name, key: key, value: clusterspec.SecretText(secret, key), exists: true}, nil
}

// isNewCluster is true only if there is no trace of an earlier cluster. It reads from the API server, because the
// cache lacks what Apache's operator has created.
func (s State) isNewCluster(ctx context.Context, live client.Reader, input Input) (bool, error) {
	hasRecord := s.intent.Sizes != nil || s.intent.ClusterID != ""
	if hasRecord || input.HasExistingData {
		return false, nil
	}

	for _, group := range s.Cluster.Groups {
		exists, err := groupExists(ctx, live, s.Cluster.Namespace, group)
		if err != nil {
			return false, err
		}

		if exists {
			return false, nil
		}
	}

	return true, nil
}

// groupExists reports whether a group has a StatefulSet, a claim or a pod.
func groupExists(ctx context.Context, live client.Reader, namespace string, group nodegroup.Group) (bool, error) {
	err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: group.Name}, &appsv1.StatefulSet{})
	if err == nil {
		return true, nil
	}

	if !apierrors.IsNotFound(err) {
		return false, fmt.Errorf("reading StatefulSet %s: %w", group.Name, err)
	}

	livePods, err := listPods(ctx, live, namespace, group.Selector)
	if err != nil {
		return false, err
	}

	liveClaims, err := listClaims(ctx, live, namespace, group.Selector)
	if err != nil {
		return false, err
	}

	// A terminating pod does not count. It leaves nothing behind except its claims.
	for _, pod := range livePods {
		if pod.DeletionTimestamp == nil {
			return true, nil
		}
	}

	return len(liveClaims) > 0, nil
}

// closeAccounts chooses the passwords of root and admin. It never generates a password for root in an existing
// cluster, because root has one already.
func (s *State) closeAccounts(password generatedSecret, isNew bool) {
	account := ptr.Deref(s.Cluster.Account, doris.Account{})

	switch {
	case s.Cluster.RootPassword != nil:
		// spec.rootPasswordSecretRef gives the password.
	case account.User == doris.Root && account.Password != "":
		s.Cluster.RootPassword = &account.Password
	case password.exists:
		s.useGeneratedRootPassword(password)
	case s.Cluster.FE().Settings.Conf["initial_root_password"] != "":
		// The conf has only a hash of the password, so the operator cannot log in as root.
		return
	case isNew:
		password.value = s.options.GenerateSecret()
		s.useGeneratedRootPassword(password)
	case len(s.rootHistory) > 0:
		// The Secret has been lost, and is restored from the operator's own copy.
		password.value = s.rootHistory[0]
		s.useGeneratedRootPassword(password)
	default:
		s.block(outcome.Blocked("RootPasswordLost",
			"Secret %s, with root's generated password, does not exist, and nothing is changed until it does. "+
				"Restore it, or create it with root's current password under the key password", password.name))

		return
	}

	if account.User == doris.BuiltInAdmin && account.Password != "" {
		s.credentials.adminPassword = account.Password
	} else {
		s.credentials.adminPassword = s.options.GenerateSecret()
	}

	// The built-in admin cannot add nodes, so the pods log in as root instead.
	if account.User == doris.BuiltInAdmin {
		s.Cluster.Account = nil
	}
}

func (s *State) useGeneratedRootPassword(password generatedSecret) {
	s.requireSecret(password)

	s.Cluster.RootPassword = &password.value
	s.credentials.rootIsGenerated = true
}

// closeMetaService generates a new token if the old one has been lost. That is safe, because no data depends on it.
func (s *State) closeMetaService(token generatedSecret) {
	if !token.exists {
		token.value = s.options.GenerateSecret()
	}

	s.requireSecret(token)

	for i := range s.Cluster.Groups {
		group := &s.Cluster.Groups[i]

		if group.IsMetaService() {
			group.UseGeneratedToken(token.value)
		}
	}

	if s.Cluster.NetworkPolicy == nil {
		s.Cluster.NetworkPolicy = &apicommon.NetworkPolicy{}
	}
}

// requireSecret notes a Secret that has to be created. If the Secret exists, a person may have edited it, so its
// value is checked: it must pass unchanged through a script or a conf file.
func (s *State) requireSecret(secret generatedSecret) {
	if !secret.exists {
		s.credentials.missing = append(s.credentials.missing, secret)
		return
	}

	isSpaceOrControl := func(character rune) bool {
		return unicode.IsSpace(character) || unicode.IsControl(character)
	}

	if secret.value == "" || strings.ContainsFunc(secret.value, isSpaceOrControl) {
		s.block(outcome.Blocked("InvalidReference",
			"Secret %s needs a value with no space or control character under the key %s. Put one there",
			secret.name, secret.key))
	}
}
