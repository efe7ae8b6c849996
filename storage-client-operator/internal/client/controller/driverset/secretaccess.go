package driverset

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// secretsRole is a Role that the chart installs without rules, and binds to the RBD node plugin.
const secretsRole = "ocs-client-operator-csi-rbd-plugin-secrets"

// grantSecretAccess writes the rules of secretsRole. It is not a component, so that the operator needs no right to
// create roles or to bind them.
func grantSecretAccess(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	role := &rbacv1.Role{}

	err := pass.Live.Get(ctx, client.ObjectKey{Namespace: state.set.Namespace, Name: secretsRole}, role)
	if client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, fmt.Errorf("reading Role %s: %w", secretsRole, err)
	}

	roleExists := err == nil

	// A missing Role has no rules, and is no problem while none are needed.
	rules := state.secretRules()
	if equality.Semantic.DeepEqual(role.Rules, rules) {
		return outcome.Done(), nil
	}

	if !roleExists {
		const message = "Role %s does not exist, so nodes cannot open encrypted volumes. " +
			"Upgrade the chart, which ships it"

		return outcome.Blocked("RoleMissing", message, secretsRole), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	role.Rules = rules
	if err := pass.Client.Update(ctx, role); err != nil {
		return outcome.Outcome{}, fmt.Errorf("updating Role %s: %w", secretsRole, err)
	}

	return outcome.Done(), nil
}

// secretRules grants the nodeSecrets by name, because their namespace also holds the consumer's ID.
func (s State) secretRules() []rbacv1.PolicyRule {
	names := s.nodeSecrets()

	// A rule without names would grant every Secret.
	if s.set.Spec.External || len(names) == 0 {
		return nil
	}

	return []rbacv1.PolicyRule{{
		APIGroups:     []string{""},
		Resources:     []string{"secrets"},
		Verbs:         []string{"get"},
		ResourceNames: names,
	}}
}

// nodeSecrets names the Secrets that the RBD node plugin reads: the credentials of each KMS, to open an encrypted
// volume, and the node key of each block claim, to reclaim space.
func (s State) nodeSecrets() []string {
	names := sets.New[string]()

	for _, settings := range s.kms {
		names.Insert(settings.secretIn(s.set.Namespace))
	}

	for _, claim := range s.claims {
		if claim.Spec.IsBlock() && claim.Status.Location != nil {
			names.Insert(claim.Status.Location.NodeSecretName)
		}
	}

	names.Delete("")

	return sets.List(names)
}
