package integration_test

import (
	"fmt"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// startAsReleased begins from the record that version 0.1.0 writes first, so the cluster is not a new one.
func (w world[R, S]) startAsReleased(resource R, objects ...client.Object) {
	w.t.Helper()

	const record = `{"for": "%s/db", "founding": true, "sizes": {"db-fe": 1}}`
	resource.SetAnnotations(map[string]string{doris.IntentAnnotation: fmt.Sprintf(record, w.Namespace)})
	w.start(resource, objects...)
}

// deleteResource leaves its claims behind.
func (w world[R, S]) deleteResource() {
	w.t.Helper()
	w.Expect(w.Client.Delete(w.t.Context(), w.resource())).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())
}

// replacePods gives a group pods as another operator would have made them.
func (w world[R, S]) replacePods(name string, change func(*corev1.PodTemplateSpec)) {
	w.t.Helper()
	w.annotate(common.SuspendAnnotation, "")

	set := get[appsv1.StatefulSet](w, name)
	change(&set.Spec.Template)
	w.put(set)

	for ordinal := range *set.Spec.Replicas {
		w.deletePod(fmt.Sprint(name, "-", ordinal))
	}

	w.Expect(w.Settle()).To(Succeed())

	w.Expect(w.Edit(func(resource R) { delete(resource.GetAnnotations(), common.SuspendAnnotation) })).To(Succeed())
	w.becomesReady()
}
