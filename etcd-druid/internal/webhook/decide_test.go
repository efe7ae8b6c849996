package webhook

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
)

const exemptUser = "system:serviceaccount:ops:autoscaler"

// scene is a change, and the Etcd that the webhook would find for it.
type scene struct {
	change change
	etcd   *metav1.ObjectMeta
}

// variation alters the scene in which alice deletes a Service of the Etcd "db".
type variation func(*scene)

func refusalOf(vary variation) string {
	service := &unstructured.Unstructured{}
	service.SetKind("Service")
	service.SetName("db-client")
	service.SetLabels(map[string]string{operator.ManagedByLabel: operator.Name, ownerLabel: "abc"})
	service.SetOwnerReferences(controlledBy("druid.gardener.cloud/v1alpha1", "Etcd"))

	s := &scene{
		change: change{User: "alice", Verb: verbDelete, Stored: service},
		etcd:   &metav1.ObjectMeta{Namespace: "shop", Name: "db", UID: "1"},
	}
	vary(s)

	if s.change.protectingEtcd([]string{exemptUser}) != s.etcd.Name {
		return ""
	}

	return s.change.refusal(s.etcd)
}

func controlledBy(apiVersion, kind string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: "db", UID: "1", Controller: new(true)}}
}

func by(user string) variation {
	return func(s *scene) { s.change.User = user }
}

func ownedBy(apiVersion, kind string) variation {
	return func(s *scene) { s.change.Stored.SetOwnerReferences(controlledBy(apiVersion, kind)) }
}

// updating turns the deletion into an update of one field.
func updating(fieldPath string, value any) variation {
	return func(s *scene) {
		s.change.Verb = verbUpdate
		s.change.Updated = s.change.Stored.DeepCopy()

		fields := strings.Split(fieldPath, ".")
		if err := unstructured.SetNestedField(s.change.Updated.Object, value, fields...); err != nil {
			panic(err)
		}
	}
}

func TestARefusalSaysWhatToDoInstead(t *testing.T) {
	NewWithT(t).Expect(refusalOf(by("alice"))).To(Equal(
		"Service db-client belongs to Etcd db, so alice may not delete it. " +
			"To remove the cluster, delete the Etcd: kubectl -n shop delete etcd db. " +
			"To lift the protection: " +
			"kubectl -n shop annotate etcd db druid.gardener.cloud/disable-etcd-component-protection=true"))
}

func TestWhatIsRefused(t *testing.T) {
	cases := map[string]variation{
		"the spec":                  updating("spec.type", "NodePort"),
		"an annotation":             updating("metadata.annotations.a", "b"),
		"the owner":                 updating("metadata.ownerReferences", []any{}),
		"an autoscaler":             by("system:serviceaccount:kube-system:horizontal-pod-autoscaler"),
		"an exempt name, elsewhere": by("system:serviceaccount:shop:autoscaler"),
		"a later version's owner":   ownedBy("druid.gardener.cloud/v1", "Etcd"),
	}

	for name, vary := range cases {
		NewWithT(t).Expect(refusalOf(vary)).NotTo(BeEmpty(), name)
	}
}

func TestWhatIsAllowed(t *testing.T) {
	now := metav1.Now()

	cases := map[string]variation{
		"an exempt account":        by(exemptUser),
		"the garbage collector":    by("system:serviceaccount:kube-system:generic-garbage-collector"),
		"the namespace controller": by("system:serviceaccount:kube-system:namespace-controller"),

		"a finalizer": updating("metadata.finalizers", []any{"a/b"}),
		"a rewrite":   updating("metadata.resourceVersion", "7"),
		"the status":  updating("status.y", "x"),
		"a plan":      func(s *scene) { s.change.IsPlan = true },

		"a copy task's child":    ownedBy("druid.gardener.cloud/v1alpha1", "EtcdCopyBackupsTask"),
		"an EtcdCluster's child": ownedBy("cluster.etcd.io/v1beta1", "EtcdCluster"),
		"another group's Etcd":   ownedBy("example.com/v1", "Etcd"),
		"an orphan":              func(s *scene) { s.change.Stored.SetOwnerReferences(nil) },
		"a child of Gardener's": func(s *scene) {
			s.change.Stored.SetLabels(map[string]string{operator.ManagedByLabel: operator.Name})
		},

		"a child that is being deleted": func(s *scene) { s.change.Stored.SetDeletionTimestamp(&now) },
		"an Etcd that is being deleted": func(s *scene) { s.etcd.DeletionTimestamp = &now },
		"an earlier Etcd's child":       func(s *scene) { s.etcd.UID = "2" },
		"the annotation": func(s *scene) {
			metav1.SetMetaDataAnnotation(s.etcd, v1alpha1.DisableProtectionAnnotation, "")
		},
	}

	for name, vary := range cases {
		NewWithT(t).Expect(refusalOf(vary)).To(BeEmpty(), name)
	}
}
