package addons

import (
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	rbacv1ac "k8s.io/client-go/applyconfigurations/rbac/v1"
)

// rolePrefix keeps our roles and bindings apart from those that the owner's tools create.
const rolePrefix = "quartet:"

type subject = *rbacv1ac.SubjectApplyConfiguration

func user(name string) subject {
	return rbacv1ac.Subject().WithAPIGroup(rbacv1.GroupName).WithKind(rbacv1.UserKind).WithName(name)
}

func group(name string) subject {
	return rbacv1ac.Subject().WithAPIGroup(rbacv1.GroupName).WithKind(rbacv1.GroupKind).WithName(name)
}

func systemAccount(name string) subject {
	return rbacv1ac.Subject().WithKind(rbacv1.ServiceAccountKind).WithNamespace(metav1.NamespaceSystem).WithName(name)
}

func rule(apiGroup, resource string, verbs ...string) *rbacv1ac.PolicyRuleApplyConfiguration {
	return rbacv1ac.PolicyRule().WithAPIGroups(apiGroup).WithResources(resource).WithVerbs(verbs...)
}

func roleRef(kind, name string) *rbacv1ac.RoleRefApplyConfiguration {
	return rbacv1ac.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind(kind).WithName(name)
}

func bindClusterRole(name, role string, to subject) runtime.ApplyConfiguration {
	return rbacv1ac.ClusterRoleBinding(rolePrefix + name).WithRoleRef(roleRef("ClusterRole", role)).WithSubjects(to)
}

// grantEverywhere returns a ClusterRole and its binding.
func grantEverywhere(
	name string, to subject, rules ...*rbacv1ac.PolicyRuleApplyConfiguration,
) []runtime.ApplyConfiguration {
	return []runtime.ApplyConfiguration{
		rbacv1ac.ClusterRole(rolePrefix + name).WithRules(rules...),
		bindClusterRole(name, rolePrefix+name, to),
	}
}

// grantIn returns a Role and its binding.
func grantIn(
	namespace, name string, allowed *rbacv1ac.PolicyRuleApplyConfiguration, to ...subject,
) []runtime.ApplyConfiguration {
	name = rolePrefix + name

	return []runtime.ApplyConfiguration{
		rbacv1ac.Role(name, namespace).WithRules(allowed),
		rbacv1ac.RoleBinding(name, namespace).WithRoleRef(roleRef("Role", name)).WithSubjects(to...),
	}
}
