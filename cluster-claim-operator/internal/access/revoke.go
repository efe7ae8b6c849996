package access

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func bindingName(user string) string {
	return "cluster-owner-crb-" + strings.NewReplacer("/", "-", "%", "-").Replace(user)
}

// Revoke ends the rights of a user's certificates. Those name no group, so their rights come from the
// operator's binding, and from any that the user has added.
func (d Door) Revoke(ctx context.Context, user string) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()

	workload, err := Connect(d.Admin)
	if err != nil {
		return err
	}

	own := &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: bindingName(user)}}
	if err := workload.Delete(ctx, own); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting ClusterRoleBinding %s: %w", own.Name, err)
	}

	var everywhere rbacv1.ClusterRoleBindingList
	if err := workload.List(ctx, &everywhere); err != nil {
		return fmt.Errorf("listing ClusterRoleBindings: %w", err)
	}

	for _, binding := range everywhere.Items {
		if err := dropSubject(ctx, workload, &binding, &binding.Subjects, user); err != nil {
			return err
		}
	}

	var inNamespaces rbacv1.RoleBindingList
	if err := workload.List(ctx, &inNamespaces); err != nil {
		return fmt.Errorf("listing RoleBindings: %w", err)
	}

	for _, binding := range inNamespaces.Items {
		if err := dropSubject(ctx, workload, &binding, &binding.Subjects, user); err != nil {
			return err
		}
	}

	return nil
}

func dropSubject(
	ctx context.Context, workload client.Writer, binding client.Object, subjects *[]rbacv1.Subject, user string,
) error {
	isUser := func(subject rbacv1.Subject) bool { return subject.Kind == rbacv1.UserKind && subject.Name == user }
	if !slices.ContainsFunc(*subjects, isUser) {
		return nil
	}

	*subjects = slices.DeleteFunc(*subjects, isUser)

	if err := workload.Update(ctx, binding); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("taking %s out of the binding %s: %w", user, binding.GetName(), err)
	}

	return nil
}
