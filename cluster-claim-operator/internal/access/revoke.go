package access

import (
	"context"
	"fmt"
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const revocationTimeout = 20 * time.Second

// Revoke ends the rights of a user's certificates. Those name no group, so their rights come only from bindings that
// name the user: the operator's, and any that the user has added.
func (c Credentials) Revoke(ctx context.Context, user string) error {
	ctx, cancel := context.WithTimeout(ctx, revocationTimeout)
	defer cancel()

	workload, err := Connect(c.Admin)
	if err != nil {
		return err
	}

	operatorsBinding := &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: bindingName(user)}}
	if err := workload.Delete(ctx, operatorsBinding); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting ClusterRoleBinding %s: %w", operatorsBinding.Name, err)
	}

	var clusterBindings rbacv1.ClusterRoleBindingList
	if err := workload.List(ctx, &clusterBindings); err != nil {
		return fmt.Errorf("listing ClusterRoleBindings: %w", err)
	}

	for _, binding := range clusterBindings.Items {
		if err := removeSubject(ctx, workload, &binding, &binding.Subjects, user); err != nil {
			return err
		}
	}

	var roleBindings rbacv1.RoleBindingList
	if err := workload.List(ctx, &roleBindings); err != nil {
		return fmt.Errorf("listing RoleBindings: %w", err)
	}

	for _, binding := range roleBindings.Items {
		if err := removeSubject(ctx, workload, &binding, &binding.Subjects, user); err != nil {
			return err
		}
	}

	return nil
}

// removeSubject takes a user out of a binding of either kind. subjects must point into the binding.
func removeSubject(
	ctx context.Context, workload client.Writer, binding client.Object, subjects *[]rbacv1.Subject, user string,
) error {
	isUser := func(subject rbacv1.Subject) bool {
		return subject.Kind == rbacv1.UserKind && subject.Name == user
	}

	if !slices.ContainsFunc(*subjects, isUser) {
		return nil
	}

	*subjects = slices.DeleteFunc(*subjects, isUser)

	if err := workload.Update(ctx, binding); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("taking %s out of the binding %s: %w", user, binding.GetName(), err)
	}

	return nil
}
