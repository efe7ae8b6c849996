package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
)

// setRecord writes an annotation as the operator would.
func (w world) setRecord(object client.Object, annotation, text string) {
	w.Must(w.reread(object))

	annotations := object.GetAnnotations()
	annotations[annotation] = text
	object.SetAnnotations(annotations)

	w.Must(w.withoutWebhook().Update(w.ctx, object))
}

// inLaterFormat returns a record as a later release would have written it.
func inLaterFormat(record string) string {
	return strings.Replace(record, "{", `{"version":2,`, 1)
}

func TestAClusterWithARecordOfALaterReleaseIsNeitherChangedNorDeleted(t *testing.T) {
	records := map[string]string{
		"grant":  seal.GrantAnnotation,
		"stages": clusterv1.StagesAnnotation,
	}

	for name, annotation := range records {
		t.Run(name, func(t *testing.T) {
			w, claim := newRunningWorld(t)
			readable := w.manager().Annotations[annotation]
			cluster := w.object(capi.Cluster, "shop")

			// A claim fails for as long as its cluster's records cannot be read, so its world would not settle.
			w.Must(w.Client.Delete(w.ctx, claim))
			w.Must(w.Settle())

			w.setRecord(w.manager(), annotation, inLaterFormat(readable))
			w.Must(w.Settle())

			w.Expect(w.condition("Stalled")).To(HavePrefix("True RecordTooNew"))
			w.Expect(w.condition("Stalled")).To(ContainSubstring("Upgrade the operator"))
			w.Expect(w.manager().Status.Ready).To(BeFalse())

			w.Must(w.Client.Delete(w.ctx, w.manager()))
			w.Must(w.Settle())

			w.Expect(w.manager().Annotations).To(HaveKeyWithValue(annotation, inLaterFormat(readable)))
			w.Expect(w.object(capi.Cluster, "shop")).To(Equal(cluster))

			// A release that can read the record finishes the deletion.
			w.setRecord(w.manager(), annotation, readable)
			w.Must(w.Settle())

			w.Expect(w.manager().Name).To(BeEmpty())
			w.Expect(w.object(capi.Cluster, "shop").GetName()).To(BeEmpty())
		})
	}
}

func TestAnOverrideDoesNotReplaceTheGrantOfALaterRelease(t *testing.T) {
	w, _ := newRunningWorld(t)
	grant := inLaterFormat(w.manager().Annotations[seal.GrantAnnotation])
	w.setRecord(w.manager(), seal.GrantAnnotation, grant)

	err := w.patch(w.Client, w.manager(), settingAnnotation(clusterv1.OverrideAnnotation))

	w.Expect(err).To(beRefusedWith("a later release has written it"))
	w.Expect(w.manager().Annotations).To(HaveKeyWithValue(seal.GrantAnnotation, grant))
}

func TestAClaimWithARecordOfALaterReleaseIsNotCarriedOutAgain(t *testing.T) {
	w, claim := newRunningWorld(t)
	w.Must(w.Client.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())

	w.Must(w.reread(claim))
	readable := claim.Annotations[seal.GrantAnnotation]
	w.setRecord(claim, seal.GrantAnnotation, inLaterFormat(readable))

	// Otherwise the next test could not delete the claim either.
	defer w.setRecord(claim, seal.GrantAnnotation, readable)

	w.Expect(w.Settle()).To(MatchError(ContainSubstring("a later release has written it")))
	w.Expect(w.manager().Name).To(BeEmpty())
	w.Expect(w.alice.Delete(w.ctx, claim)).To(beRefusedWith("a later release has written it"))
}
