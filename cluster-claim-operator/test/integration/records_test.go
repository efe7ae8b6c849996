package integration_test

import (
	"encoding/base64"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const withPasswords = "{spec: {providerVsphereSpec: {vmPassword: hunter2, vcenterPassword: hunter3}}}"

const removingGuard = "{metadata: {labels: {" + clusterv1.GuardedLabel + ": null}}}"

// rootPassword returns the password that new machines get.
func (w world) rootPassword() string {
	secret := &corev1.Secret{}
	w.Read("shop-root-password", secret)

	password, err := base64.StdEncoding.DecodeString(string(secret.Data["base64"]))
	w.Must(err)

	return string(password)
}

func TestARequesterCannotDeleteTheRecordOfAnApproval(t *testing.T) {
	w, claim := newRunningWorld(t)

	grow := updateOf("grow", "{updatedWorkerNum: 2}")
	w.ask(grow)
	w.approve(grow)

	undecided := updateOf("undecided", "{updatedWorkerNum: 3}")
	w.ask(undecided)
	w.Must(w.alice.Delete(w.ctx, undecided))

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())

	for _, record := range []client.Object{claim, grow} {
		w.Expect(w.alice.Delete(w.ctx, record)).To(beRefusedWith("only an administrator can delete it"))

		w.Must(w.patch(w.alice, record, "{metadata: {finalizers: null}}"))
		w.Expect(record.GetFinalizers()).To(ConsistOf(claimv1.Finalizer))

		w.Must(w.Client.Delete(w.ctx, record))
	}
}

func TestANamespaceCannotBeDeletedWhileItHoldsACluster(t *testing.T) {
	w, _ := newRunningWorld(t)
	namespace := namespaceNamed(w.Namespace)
	tryDeletion := func() error { return w.Client.Delete(w.ctx, namespace, client.DryRunAll) }

	// The operator puts the label back.
	w.Must(w.patch(w.Client, namespace, removingGuard))
	w.Must(w.Settle())
	w.Expect(tryDeletion()).To(beRefusedWith("holds the cluster of ClusterManager shop"))

	w.Must(w.patch(w.Client, w.manager(), settingAnnotation(clusterv1.OrphanAnnotation)))
	w.Must(w.Client.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(tryDeletion()).To(beRefusedWith("holds Cluster API's Cluster shop"))

	w.Must(w.Client.Delete(w.ctx, w.object(capi.Cluster, "shop")))
	w.Expect(tryDeletion()).To(Succeed())
}

func TestANamespaceDeletedWithoutAdmissionLeavesItsHostedClusterAndItsRecords(t *testing.T) {
	w := newWorld(t, autoApprovalPolicy())

	doomed := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "doomed-"}}
	w.Must(w.Client.Create(w.ctx, doomed))
	w.Must(w.Client.Create(w.ctx, claimOf(asHosted, "{metadata: {namespace: "+doomed.Name+"}}")))
	w.Must(w.Settle())

	manager := &clusterManager{}
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: doomed.Name, Name: "shop"}, manager))
	controlPlane := namespaceNamed(w.hostedNamespaceOf(manager))

	w.Must(w.patch(w.Client, doomed, removingGuard))
	w.Must(w.Client.Delete(w.ctx, doomed))

	namespaceController := w.As("namespace-controller", "system:masters")
	w.Must(namespaceController.DeleteAllOf(w.ctx, &clusterClaim{}, client.InNamespace(doomed.Name)))
	w.Must(namespaceController.DeleteAllOf(w.ctx, &clusterManager{}, client.InNamespace(doomed.Name)))
	w.Must(w.Settle())

	w.Expect(w.reread(manager)).To(MatchError(ContainSubstring("not found")))
	w.Must(w.reread(controlPlane))
	w.Expect(controlPlane.DeletionTimestamp).To(BeNil())

	var archive corev1.ConfigMapList
	ofDoomed := client.MatchingLabels{records.NamespaceLabel: doomed.Name}
	w.Must(w.Client.List(w.ctx, &archive, client.InNamespace(settings.Namespace), ofDoomed))
	w.Expect(archive.Items).To(HaveLen(2))

	for _, record := range archive.Items {
		manifest := record.Data["manifest.yaml"]
		w.Expect(manifest).To(ContainSubstring(`"approver":"policy`))

		if strings.HasPrefix(record.Name, "clustermanager-") {
			_, isValid := sealKey.ReadGrant(testkit.FromYAML[clusterManager](manifest))
			w.Expect(isValid).To(BeTrue(), "the manager can be created again")
		}
	}
}

func TestPasswordsAreNotReadableInAClaimOrAManager(t *testing.T) {
	w := newWorld(t)

	claim := claimOf(onVSphere, withPasswords)
	claim.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: asjson.Text(claim)}
	w.ask(claim)
	w.approve(claim)

	w.Must(w.patch(w.alice, claim, withPasswords))

	w.Expect(claim.Generation).To(BeEquivalentTo(1), "applying the manifest again changes nothing")
	w.Expect(asjson.Text(claim)).NotTo(ContainSubstring("hunter"))
	w.Expect(asjson.Text(w.manager())).NotTo(ContainSubstring("hunter"))
	w.Expect(w.rootPassword()).To(Equal("hunter2"))

	copied := claimOf("{metadata: {name: copied}}", onVSphere)
	copied.Spec.VSphere.Password = claim.Spec.VSphere.Password
	w.Expect(w.alice.Create(w.ctx, copied)).To(beRefusedWith("vmPassword: was encrypted for another claim"))
}

func TestPasswordsThatWereStoredInPlainAreEncryptedAndTheApprovalStands(t *testing.T) {
	w := newWorld(t)

	claim := claimOf("{metadata: {namespace: team}}", onVSphere, withPasswords)
	sealKey.SignRequest(seal.ClaimOf(claim), seal.Request{Authors: []string{"alice"}})
	w.Must(w.withoutWebhook().Create(w.ctx, claim))
	w.Must(w.decide(w.bob, claim, claimv1.Approved))

	w.Expect(w.settledPhase(claim)).To(Equal("Approved: approved by bob"))
	w.Expect(asjson.Text(claim)).NotTo(ContainSubstring("hunter"))

	w.Must(w.patch(w.withoutWebhook(), w.manager(), "{vsphereSpec: {vmPassword: hunter2}}"))
	grow := updateOf("grow", "{updatedWorkerNum: 2}")
	w.ask(grow)
	w.approve(grow)

	w.Expect(w.settledPhase(grow)).To(Equal("Approved: approved by bob"), "it was written before the encryption")
	w.Expect(asjson.Text(w.manager())).NotTo(ContainSubstring("hunter"))
	w.expectReady()
	w.Expect(w.rootPassword()).To(Equal("hunter2"))
}

func TestAnApprovalOutlastsAMissingOrWrongSealKey(t *testing.T) {
	w, _ := newRunningWorld(t)

	// The quota keeps the second claim approved, and not yet carried out.
	w.Put(policyOf("quota", "{quota: {clusters: 1}}"))
	second := claimOf("{metadata: {name: second}, spec: {clusterName: second}}")
	w.ask(second)
	w.approve(second)

	for _, outage := range []struct{ key, reason string }{
		{key: "", reason: "SealKeyMissing"},
		{key: "another key", reason: "NotApproved"},
	} {
		w.Model.key = seal.Key(outage.key)
		w.Must(w.Restart())
		w.Must(w.Settle())

		w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True " + outage.reason))
	}

	w.Model.key = sealKey
	w.Put(policyOf("quota", "{quota: {clusters: 2}}"))
	w.Must(w.Restart())

	w.Expect(w.settledPhase(second)).To(Equal("Approved: approved by bob"))
	w.Expect(w.Read("second", &clusterManager{})).To(BeTrue())
}
