package webhook

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestWhatIsRefused(t *testing.T) {
	type change = func(*attempt, *metav1.ObjectMeta)

	ownedBy := func(apiVersion, kind string) change {
		return func(a *attempt, _ *metav1.ObjectMeta) {
			a.Child.SetOwnerReferences([]metav1.OwnerReference{{
				APIVersion: apiVersion,
				Kind:       kind,
				Name:       "db",
				UID:        "1",
				Controller: new(true),
			}})
		}
	}

	updating := func(value any, path ...string) change {
		return func(a *attempt, _ *metav1.ObjectMeta) {
			a.Verb = update
			a.Result = a.Child.DeepCopy()
			NewWithT(t).Expect(unstructured.SetNestedField(a.Result.Object, value, path...)).To(Succeed())
		}
	}

	by := func(user string) change { return func(a *attempt, _ *metav1.ObjectMeta) { a.User = user } }

	refusal := func(change change) string {
		etcd := &metav1.ObjectMeta{Namespace: "shop", Name: "db", UID: "1"}
		a := attempt{User: "alice", Verb: remove, Child: &unstructured.Unstructured{}}
		a.Child.SetKind("Service")
		a.Child.SetName("db-client")
		a.Child.SetLabels(map[string]string{managedByLabel: operatorName, ownerLabel: "abc"})
		ownedBy("druid.gardener.cloud/v1alpha1", "Etcd")(&a, etcd)
		change(&a, etcd)

		if a.guardian([]string{exemptUser}) != etcd.Name {
			return ""
		}

		return a.refusal(etcd)
	}

	g := NewWithT(t)
	g.Expect(refusal(by("alice"))).To(Equal("Service db-client belongs to Etcd db, so alice may not delete it. " +
		"To remove the cluster, delete the Etcd: kubectl -n shop delete etcd db. " +
		"To lift the protection: kubectl -n shop annotate etcd db druid.gardener.cloud/disable-etcd-component-protection=true"))

	for name, change := range map[string]change{
		"the spec":                updating("NodePort", "spec", "type"),
		"an annotation":           updating("b", "metadata", "annotations", "a"),
		"the owner":               updating([]any{}, "metadata", "ownerReferences"),
		"an autoscaler":           by("system:serviceaccount:kube-system:horizontal-pod-autoscaler"),
		"a namesake of an exempt": by("system:serviceaccount:shop:autoscaler"),
		"a later version's owner": ownedBy("druid.gardener.cloud/v1", "Etcd"),
	} {
		g.Expect(refusal(change)).NotTo(BeEmpty(), name)
	}

	for name, change := range map[string]change{
		"an exempt account":        by(exemptUser),
		"the garbage collector":    by("system:serviceaccount:kube-system:generic-garbage-collector"),
		"the namespace controller": by("system:serviceaccount:kube-system:namespace-controller"),
		"a finalizer":              updating([]any{"a/b"}, "metadata", "finalizers"),
		"a rewrite":                updating("7", "metadata", "resourceVersion"),
		"the status":               updating("x", "status", "y"),
		"a copy task's child":      ownedBy("druid.gardener.cloud/v1alpha1", "EtcdCopyBackupsTask"),
		"an EtcdCluster's child":   ownedBy("cluster.etcd.io/v1beta1", "EtcdCluster"),
		"another group's Etcd":     ownedBy("example.com/v1", "Etcd"),
		"an orphan":                func(a *attempt, _ *metav1.ObjectMeta) { a.Child.SetOwnerReferences(nil) },
		"a child of Gardener's": func(a *attempt, _ *metav1.ObjectMeta) {
			a.Child.SetLabels(map[string]string{managedByLabel: operatorName})
		},
		"a child on its way out":  func(a *attempt, _ *metav1.ObjectMeta) { a.Child.SetDeletionTimestamp(new(metav1.Now())) },
		"a plan":                  func(a *attempt, _ *metav1.ObjectMeta) { a.Plan = true },
		"an earlier Etcd's child": func(_ *attempt, etcd *metav1.ObjectMeta) { etcd.UID = "2" },
		"an Etcd on its way out":  func(_ *attempt, etcd *metav1.ObjectMeta) { etcd.DeletionTimestamp = new(metav1.Now()) },
		"the annotation": func(_ *attempt, etcd *metav1.ObjectMeta) {
			metav1.SetMetaDataAnnotation(etcd, v1alpha1.DisableProtectionAnnotation, "")
		},
	} {
		g.Expect(refusal(change)).To(BeEmpty(), name)
	}
}
