package access

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Allowed asks the API server whether a user has a permission at this moment.
func Allowed(
	ctx context.Context, api client.Writer, user authenticationv1.UserInfo, right authorizationv1.ResourceAttributes,
) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               user.Username,
		UID:                user.UID,
		Groups:             user.Groups,
		Extra:              map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &right,
	}}

	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}

	if err := api.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking for the rights of %s: %w", user.Username, err)
	}

	return review.Status.Allowed, nil
}
