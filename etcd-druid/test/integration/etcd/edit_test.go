package etcd_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func TestAnEditWaitsForTheAnnotationWhileRepairsGoOn(t *testing.T) {
	for _, annotation := range []string{"druid.gardener.cloud/operation", "gardener.cloud/operation"} {
		t.Run(annotation, func(t *testing.T) {
			w := newWorld(t, "{replicas: 3}")
			w.restartOperator(manualReconcile(), testImages)

			writes := w.edit(setting("{replicas: 1, etcd: {clientPort: 3379}}"))

			w.Expect(writes).NotTo(ContainElement(Not(HavePrefix("PATCH"))))
			w.Expect(*w.etcd().Status.ObservedGeneration).To(BeEquivalentTo(1))
			w.Expect(w.condition("SpecAccepted")).To(And(
				HavePrefix("False AwaitingReconcileAnnotation"),
				ContainSubstring("druid.gardener.cloud/operation=reconcile"),
			))

			// Repairs follow the spec from before the edit.
			w.Expect(w.Client.Delete(t.Context(), get(w, "db-client", &corev1.Service{}))).To(Succeed())
			w.wipeVolumeOf("db-1")
			w.settle()

			w.Expect(get(w, "db-client", &corev1.Service{}).Spec.Ports[0].Port).To(BeEquivalentTo(2379))
			w.Expect(w.Writes()).To(ContainElement("LearnerPromoted 1"))
			w.Expect(w.etcd().Status.ReadyReplicas).To(BeEquivalentTo(3))

			w.edit(annotating(annotation, "reconcile"))

			db := w.etcd()
			w.Expect(w.Model.Members()).To(HaveLen(1))
			w.Expect(db.Annotations).NotTo(HaveKey(annotation))
			w.Expect(*db.Status.ObservedGeneration).To(BeEquivalentTo(2))
			w.Expect(db.Status.LastOperation.Type).To(Equal(v1alpha1.LastOperationTypeReconcile))
		})
	}
}

func TestAnEditMayWaitForAMaintenanceWindow(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	w.restartOperator(manualReconcile(), testImages)
	w.edit(setting("{replicas: 3}"))

	w.Wait(2 * day)
	w.settle()
	w.Expect(w.condition("Reconciling")).To(HavePrefix("True AwaitingReconcileAnnotation"))

	w.Wait(6 * day)
	w.settle()
	w.Expect(w.condition("Stalled")).To(HavePrefix("True AwaitingReconcileAnnotation"))
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))

	w.edit(annotating(v1alpha1.OperationAnnotation, v1alpha1.OperationReconcile))
	w.Expect(w.etcd().Status.ReadyReplicas).To(BeEquivalentTo(3))
}

func TestSuspendingStopsChangesButNotStatusOrDeletion(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	w.edit(annotating(v1alpha1.SuspendAnnotation, ""))

	w.wipeVolumeOf("db-1")
	writes := w.edit(setting("{replicas: 1}"))

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("SpecAccepted")).To(HavePrefix("False Suspended"))
	w.Expect(w.etcd().Status.Members[1].Reason).To(Equal("VolumeEmpty"))

	w.deleteEtcd()

	_, err := w.Resource()
	w.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func clientTLSWith(ca, server string) string {
	return "{etcd: {clientUrlTls: {tlsCASecretRef: " + ca + ", serverTLSSecretRef: " + server + "}}}"
}

// badEdits are edits of a cluster of three, each with a part of the message that refuses it.
var badEdits = []struct{ spec, message string }{
	{
		spec:    clientTLSWith("{name: missing}", "{name: a-server}"),
		message: "spec.etcd.clientUrlTls.tlsCASecretRef: Secret missing was not found; create it",
	},
	{
		spec:    clientTLSWith("{name: a-ca, dataKey: root.pem}", "{name: a-server}"),
		message: "spec.etcd.clientUrlTls.tlsCASecretRef: Secret a-ca has no key root.pem; add it",
	},
	{
		spec:    clientTLSWith("{name: a-ca}", "{name: a-ca}"),
		message: "spec.etcd.clientUrlTls.serverTLSSecretRef: Secret a-ca has no key tls.crt",
	},
	{
		spec:    clientTLSWith("{name: a-ca}", "{name: junk}"),
		message: "spec.etcd.clientUrlTls.serverTLSSecretRef: Secret junk does not hold a PEM certificate",
	},
	{
		spec:    clientTLSWith("{name: a-ca}", "{name: a-server, namespace: kube-system}"),
		message: "spec.etcd.clientUrlTls.serverTLSSecretRef.namespace: ",
	},
	{
		spec:    "{etcd: {serverPort: 3380}}",
		message: "spec.etcd.serverPort: cannot change",
	},
	{
		spec:    "{etcd: {image: 'example.invalid/etcd:v3.4.34'}}",
		message: "spec.etcd.image: etcd 3.4 is not supported",
	},
	{
		spec:    "{etcd: {volumeMounts: [{name: none, mountPath: /a}]}}",
		message: "spec.etcd.volumeMounts[0].name: there is no volume",
	},
	{
		spec:    "{etcd: {env: [{name: POD_NAME, value: a}]}}",
		message: "spec.etcd.env[0].name: ",
	},
	{
		spec:    "{etcd: {resources: {requests: {cpu: 2}, limits: {cpu: 1}}}}",
		message: "resources.requests",
	},
	{
		spec: `{etcd: {additionalAdvertisedURLs: {peerURLs: {
			overrideDefaultURL: true, members: [{name: db-1, urls: ['http://typo:1']}]}}}}`,
		message: "db-1 cannot lose a peer URL",
	},
	{
		spec:    "{networkPolicy: {clientsFrom: [{}]}}",
		message: "spec.networkPolicy.clientsFrom[0]: needs either",
	},
	{
		spec:    "{networkPolicy: {clientsFrom: [{ipBlock: {cidr: 10.0.0.0/33}}]}}",
		message: "spec.networkPolicy.clientsFrom[0].ipBlock.cidr: ",
	},
	{
		spec:    "{networkPolicy: {clientsFrom: [{podSelector: {matchExpressions: [{key: a, operator: in}]}}]}}",
		message: "clientsFrom[0].podSelector.matchExpressions[0].operator",
	},
	{
		spec:    "{etcd: {quota: 256m}}",
		message: "spec.etcd.quota: 256m is counted in bytes",
	},
	{
		spec:    "{etcd: {quota: 16Gi}}",
		message: "spec.etcd.quota: 16Gi would let the database fill its volume of 16Gi",
	},
	{
		spec:    "{volumes: [{name: node, hostPath: {path: /etc}}]}",
		message: `spec.volumes[0].hostPath.path: "/etc" is not a directory of the node that may be mounted`,
	},
	{
		spec:    "{labels: {'not a key': a}}",
		message: "spec.labels: ",
	},
	{
		spec:    "{replicas: 1000000}",
		message: "spec.replicas: ",
	},
	{
		spec:    "{volumes: [{name: db, emptyDir: {}}]}",
		message: "spec.volumes[0].name: ",
	},
	{
		spec:    "{schedulingConstraints: {tolerations: [{key: a, operator: Perhaps}]}}",
		message: "tolerations[0].operator",
	},
}

func TestABadEditNamesTheFieldAndTouchesNothing(t *testing.T) {
	junk := keyPairSecret("junk", certs.Pair{Cert: []byte("x"), Key: []byte("y")})
	w := newWorld(t, "{replicas: 3}", append(tlsSecrets(t, "a"), junk)...)
	good := w.etcd().Spec

	for _, c := range badEdits {
		writes := w.edit(func(db *v1alpha1.Etcd) {
			db.Spec = *good.DeepCopy()
			mergeSpec(db, c.spec)
		})

		w.Expect(writes).To(BeEmpty(), c.spec)
		w.Expect(w.condition("Stalled")).To(And(HavePrefix("True InvalidSpec"), ContainSubstring(c.message)), c.spec)
		w.Expect(w.etcd().Status.LastErrors).To(ConsistOf(HaveField("Code", "ERR_SYNC_SPEC")))
		w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	}

	writes := w.edit(func(db *v1alpha1.Etcd) { db.Spec = good })

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(HavePrefix("False"))
}

// settingVariables returns the edit that gives etcd so many environment variables of that many bytes.
func settingVariables(count, size int) func(*v1alpha1.Etcd) {
	var variables []corev1.EnvVar
	for i := range count {
		variables = append(variables, corev1.EnvVar{Name: strings.Repeat("A", i+1), Value: strings.Repeat("x", size)})
	}

	return func(db *v1alpha1.Etcd) { db.Spec.Etcd.Env = variables }
}

func TestAnOversizedSpecNamesItsField(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")

	cases := []struct {
		count, size int
		field       string
	}{
		{count: 1, size: 480_000, field: "spec.etcd.env[0].value: "},
		{count: 1, size: 140_000, field: "spec.etcd.env[0].value: "},
		{count: 5, size: 60_000, field: "spec.etcd.env: "},
	}

	for _, c := range cases {
		writes := w.edit(settingVariables(c.count, c.size))

		w.Expect(writes).To(BeEmpty())
		w.Expect(w.condition("Stalled")).To(HavePrefix("True InvalidSpec: " + c.field))
		w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	}

	w.edit(settingVariables(2, 100_000))

	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
	w.Expect(w.condition("Stalled")).To(HavePrefix("False"))
}

func TestVolumesGrowWithNoRestart(t *testing.T) {
	w := newWorld(t, "{replicas: 3, storageCapacity: 1Gi}")

	writes := w.edit(setting("{storageCapacity: 2Gi}"))

	claim := get(w, "db-db-2", &corev1.PersistentVolumeClaim{})
	w.Expect(writes).NotTo(ContainElement(ContainSubstring("pods/")))
	w.Expect(claim.Status.Capacity.Storage().String()).To(Equal("2Gi"))
	w.Expect(w.etcd().Status.StorageCapacity.String()).To(Equal("2Gi"))

	w.Expect(w.Edit(setting("{storageCapacity: 1Gi}"))).To(MatchError(ContainSubstring("spec.storageCapacity")))
}
