package owneraccess

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	certificatesv1 "k8s.io/api/certificates/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

const refusalRevoked = "an administrator has revoked your access to this cluster"

// authorize returns why the requester may not have a certificate, or "" if they may.
func (s *Signer) authorize(
	ctx context.Context, spec certificatesv1.CertificateSigningRequestSpec, cluster *clusterv1.ClusterManager,
) (string, error) {
	if s.Key.IsMissing() {
		return seal.KeyMissingMessage, nil
	}

	// The answer is the same for a cluster that does not exist, so that it gives nothing away.
	grant, isApproved := s.Key.ReadGrant(cluster)

	isOwner := isApproved && grant.Requester == spec.Username
	if !isOwner || cluster.DeletionTimestamp != nil {
		return spec.Username + " is not the owner of such a cluster", nil
	}

	if isRevoked(cluster) {
		return refusalRevoked, nil
	}

	// An approver may read the ClusterManager too, so only the right to create claims shows that a user is in the team.
	createClaims := authorizationv1.ResourceAttributes{
		Namespace: cluster.Namespace,
		Verb:      "create",
		Group:     claimv1.GroupVersion.Group,
		Resource:  "clusterclaims",
	}

	isInTeam, err := access.Allowed(ctx, s.Client, requesterOf(spec), createClaims)
	if err != nil {
		return "", err
	}

	if !isInTeam {
		return fmt.Sprintf("%s may no longer create ClusterClaims in namespace %s, and access ends with that right",
			spec.Username, cluster.Namespace), nil
	}

	return "", nil
}

func isRevoked(cluster *clusterv1.ClusterManager) bool {
	return cluster.Annotations[clusterv1.RevokeAnnotation] == "true"
}

func requesterOf(spec certificatesv1.CertificateSigningRequestSpec) authenticationv1.UserInfo {
	user := authenticationv1.UserInfo{
		Username: spec.Username,
		UID:      spec.UID,
		Groups:   spec.Groups,
		Extra:    map[string]authenticationv1.ExtraValue{},
	}

	for key, values := range spec.Extra {
		user.Extra[key] = authenticationv1.ExtraValue(values)
	}

	return user
}
