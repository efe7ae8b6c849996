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
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const withPasswords = "{spec: {providerVsphereSpec: {vmPassword: hunter2, vcenterPassword: hunter3}}}"

// pastAdmission acts as the operator, whose writes admission does not see.
func (w world) pastAdmission() client.Client {
	account := "system:serviceaccount:" + release.Namespace + ":" + release.Namespace + "-" + config.Operator

	return client.NewNamespacedClient(w.As(account, "system:masters"), w.Namespace)
}

func (w world) rootPassword() string {
	stored := &corev1.Secret{}
	w.Read("shop-root-password", stored)

	password, err := base64.StdEncoding.DecodeString(string(stored.Data["base64"]))
	w.Must(err)

	return string(password)
}

func TestARequesterCannotDeleteTheRecordOfAnApproval(t *testing.T) {
	w, wish := running(t)
	grow := updateOf("grow", "{updatedWorkerNum: 2}")
	w.ask(grow)
	w.approve(grow)

	undecided := updateOf("undecided", "{updatedWorkerNum: 3}")
	w.ask(undecided)
	w.Must(w.alice.Delete(w.ctx, undecided))

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())

	for _, record := range []client.Object{wish, grow} {
		w.Expect(w.alice.Delete(w.ctx, record)).To(MatchError(ContainSubstring("only an administrator can delete it")))

		w.Must(w.patch(w.alice, record, "{metadata: {finalizers: null}}"))
		w.Expect(record.GetFinalizers()).To(ConsistOf(claims.Finalizer))

		w.Must(w.Client.Delete(w.ctx, record))
	}
}

func TestANamespaceCannotBeDeletedWhileItHoldsACluster(t *testing.T) {
	w, _ := running(t)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
	deletion := func() error { return w.Client.Delete(w.ctx, namespace, client.DryRunAll) }

	w.Must(w.patch(w.Client, namespace, "{metadata: {labels: {"+clusterv1.GuardedLabel+": null}}}"))
	w.Must(w.Settle())
	w.Expect(deletion()).To(MatchError(ContainSubstring("holds the cluster of ClusterManager shop")))

	w.Must(w.patch(w.Client, w.manager(), "{metadata: {annotations: {"+clusterv1.OrphanAnnotation+": 'true'}}}"))
	w.Must(w.Client.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(deletion()).To(MatchError(ContainSubstring("holds Cluster API's Cluster shop")))

	w.Must(w.Client.Delete(w.ctx, w.part(capi.Cluster, "shop")))
	w.Expect(deletion()).To(Succeed())
}

func TestANamespaceThatGoesPastAdmissionLeavesItsHostedClusterAndItsRecords(t *testing.T) {
	w := newWorld(t, atOnce())
	doomed := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "doomed-"}}
	w.Must(w.Client.Create(w.ctx, doomed))

	wish := claimOf(asHosted, "{metadata: {namespace: "+doomed.Name+"}}")
	w.Must(w.Client.Create(w.ctx, wish))
	w.Must(w.Settle())

	manager := &clusterManager{}
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: doomed.Name, Name: "shop"}, manager))
	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.homeOf(t, manager)}}

	w.Must(w.patch(w.Client, doomed, "{metadata: {labels: {"+clusterv1.GuardedLabel+": null}}}"))
	w.Must(w.Client.Delete(w.ctx, doomed))

	namespaceController := w.As("namespace-controller", "system:masters")
	w.Must(namespaceController.DeleteAllOf(w.ctx, &claim{}, client.InNamespace(doomed.Name)))
	w.Must(namespaceController.DeleteAllOf(w.ctx, &clusterManager{}, client.InNamespace(doomed.Name)))
	w.Must(w.Settle())

	w.Expect(w.Client.Get(w.ctx, client.ObjectKeyFromObject(manager), manager)).To(MatchError(ContainSubstring("not found")))
	w.Must(w.Client.Get(w.ctx, client.ObjectKeyFromObject(home), home))
	w.Expect(home.DeletionTimestamp).To(BeNil())

	var kept corev1.ConfigMapList
	w.Must(w.Client.List(w.ctx, &kept, client.InNamespace(settings.Namespace), client.MatchingLabels{records.NamespaceLabel: doomed.Name}))
	w.Expect(kept.Items).To(HaveLen(2))

	for _, record := range kept.Items {
		manifest := record.Data["manifest.yaml"]
		w.Expect(manifest).To(ContainSubstring(`"approver":"policy`))

		if strings.HasPrefix(record.Name, "clustermanager-") {
			_, valid := key.ReadGrant(testkit.FromYAML[clusterManager](manifest))
			w.Expect(valid).To(BeTrue(), "the manager can be created again")
		}
	}
}

func TestPasswordsAreNotReadableInAClaimOrAManager(t *testing.T) {
	w := newWorld(t)
	wish := claimOf("spec: "+onVSphere, withPasswords)
	wish.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: seal.Text(wish)}
	w.ask(wish)
	w.approve(wish)

	w.Must(w.patch(w.alice, wish, withPasswords))
	w.Expect(wish.Generation).To(BeEquivalentTo(1), "applying the manifest again changes nothing")
	w.Expect(seal.Text([]any{wish, w.manager()})).NotTo(ContainSubstring("hunter"))
	w.Expect(w.rootPassword()).To(Equal("hunter2"))

	copied := claimOf("{metadata: {name: copied}}", "spec: "+onVSphere)
	copied.Spec.VSphere.Password = wish.Spec.VSphere.Password
	w.Expect(w.alice.Create(w.ctx, copied)).To(MatchError(ContainSubstring(
		"vmPassword: was encrypted for another claim")))
}

func TestPasswordsThatWereStoredInPlainAreEncryptedAndTheApprovalStands(t *testing.T) {
	w := newWorld(t)
	wish := claimOf("{metadata: {namespace: team}}", "spec: "+onVSphere, withPasswords)
	key.SignRequest(seal.ClaimOf(wish), seal.Request{Authors: []string{"alice"}})
	w.Must(w.pastAdmission().Create(w.ctx, wish))
	w.Must(decide(w.ctx, w.bob, wish, claimv1.Approved))

	w.Expect(w.standing(wish)).To(Equal("Approved: approved by bob"))
	w.Expect(seal.Text(wish)).NotTo(ContainSubstring("hunter"))

	w.Must(w.patch(w.pastAdmission(), w.manager(), "{vsphereSpec: {vmPassword: hunter2}}"))
	grow := updateOf("grow", "{updatedWorkerNum: 2}")
	w.ask(grow)
	w.approve(grow)
	w.Expect(w.standing(grow)).To(Equal("Approved: approved by bob"), "an update that was written before")
	w.Expect(seal.Text(w.manager())).NotTo(ContainSubstring("hunter"))
	w.Expect(w.manager().Status.Ready).To(BeTrue())
	w.Expect(w.rootPassword()).To(Equal("hunter2"))
}

func TestAnApprovalOutlastsAMissingOrWrongSealKey(t *testing.T) {
	w, _ := running(t)
	w.Put(policyOf("quota", "{quota: {clusters: 1}}"))
	second := claimOf("{metadata: {name: second}, spec: {clusterName: second}}")
	w.ask(second)
	w.approve(second)

	for _, outage := range []struct{ key, reason string }{{"", "SealKeyMissing"}, {"another key", "NotApproved"}} {
		w.Model.key = seal.Key(outage.key)
		w.Must(w.Restart())
		w.Must(w.Settle())
		w.Expect(testkit.Condition(w.manager(), component.ConditionStalled)).To(HavePrefix("True " + outage.reason))
	}

	w.Model.key = key
	w.Put(policyOf("quota", "{quota: {clusters: 2}}"))
	w.Must(w.Restart())
	w.Expect(w.standing(second)).To(Equal("Approved: approved by bob"))
	w.Expect(w.Read("second", &clusterManager{})).To(BeTrue())
}
