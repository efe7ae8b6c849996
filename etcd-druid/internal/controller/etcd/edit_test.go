package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestANewEtcdReportsWhatGardenersClientsRead(t *testing.T) {
	w := emptyWorld(t)
	w.upgradeOperator(false, testDefaults)
	w.Expect(w.Create(etcdWith("{replicas: 3, memberNamePrefix: east}"))).To(Succeed())
	w.settle()

	status := w.etcd().Status
	w.Expect(*status.Ready).To(BeTrue())
	w.Expect(*status.ObservedGeneration).To(BeEquivalentTo(1))
	w.Expect(*status.LastOperation).To(And(HaveField("Type", v1alpha1.LastOperationTypeCreate), HaveField("State", v1alpha1.LastOperationStateSucceeded)))
	w.Expect(status.LastErrors).To(BeEmpty())
	w.Expect([]int32{status.Replicas, status.CurrentReplicas, status.ReadyReplicas}).To(HaveEach(int32(3)))
	w.Expect(status.Members).To(HaveExactElements(HaveField("Name", "east-db-0"), HaveField("Name", "east-db-1"), HaveField("Name", "east-db-2")))
	w.Expect(status.Members).To(And(HaveEach(HaveField("Status", v1alpha1.MemberReady)), ContainElement(HaveField("Role", HaveValue(Equal(v1alpha1.EtcdRoleLeader))))))

	for _, holds := range []string{"Ready", "AllMembersReady", "AllMembersUpdated", "DataVolumesReady", "ScaleOperationComplete", "SpecAccepted", "FieldsSupported", "ImagesCurrent"} {
		w.Expect(w.condition(holds)).To(HavePrefix("True"), holds)
	}

	w.Expect(w.condition("Ready")).To(HavePrefix("True Quorate"))
	w.Expect(w.condition("ClusterIDMismatch")).To(HavePrefix("False"))
}

func TestAnEditWaitsForTheAnnotationWhileRepairsGoOn(t *testing.T) {
	for _, annotation := range operationAnnotations {
		t.Run(annotation, func(t *testing.T) {
			w := newWorld(t, "{replicas: 3}")
			w.upgradeOperator(false, testDefaults)
			w.Expect(w.edit(setting("{replicas: 1, etcd: {clientPort: 3379}}"))).NotTo(ContainElement(Not(HavePrefix("PATCH"))))
			w.Expect(w.condition("SpecAccepted")).To(And(HavePrefix("False "+reasonAwaiting), ContainSubstring("druid.gardener.cloud/operation=reconcile")))
			w.Expect(*w.etcd().Status.ObservedGeneration).To(BeEquivalentTo(1))

			w.Expect(w.Client.Delete(t.Context(), get[corev1.Service](w, "db-client"))).To(Succeed())
			w.Model.Wipe(w.Model.VolumeOf("db-1"))
			w.settle()
			w.Expect(get[corev1.Service](w, "db-client").Spec.Ports[0].Port).To(BeEquivalentTo(2379))
			w.Expect(w.Writes()).To(ContainElement("LearnerPromoted 1"))
			w.Expect(w.etcd().Status.ReadyReplicas).To(BeEquivalentTo(3))

			w.edit(annotating(annotation, "reconcile"))
			w.Expect(w.etcd().Annotations).NotTo(HaveKey(annotation))
			w.Expect(w.Model.Members()).To(HaveLen(1))
			w.Expect(*w.etcd().Status.ObservedGeneration).To(BeEquivalentTo(2))
			w.Expect(w.etcd().Status.LastOperation.Type).To(Equal(v1alpha1.LastOperationTypeReconcile))
		})
	}
}

func TestSuspendingStopsChangesButNotStatusOrDeletion(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	w.edit(annotating(v1alpha1.SuspendAnnotation, ""))
	w.Model.Wipe(w.Model.VolumeOf("db-1"))
	w.Expect(w.edit(setting("{replicas: 1}"))).To(BeEmpty())
	w.Expect(w.condition("SpecAccepted")).To(HavePrefix("False Suspended"))
	w.Expect(w.etcd().Status.Members[1].Reason).To(Equal("VolumeEmpty"))

	w.Expect(w.Client.Delete(t.Context(), w.etcd())).To(Succeed())
	w.settle()
	_, err := w.Resource()
	w.Expect(err).To(MatchError(ContainSubstring("not found")))
}

func TestABadEditNamesTheFieldAndTouchesNothing(t *testing.T) {
	objects := append(tlsSecrets(t, "a"), secret("junk", map[string][]byte{
		"tls.crt": []byte("x"),
		"tls.key": []byte("y"),
	}))

	w := newWorld(t, "{replicas: 3}", objects...)
	good := w.etcd().Spec
	clientTLS := func(ca, server string) string {
		return "{etcd: {clientUrlTls: {tlsCASecretRef: " + ca + ", serverTLSSecretRef: " + server + "}}}"
	}
	for spec, complaint := range map[string]string{
		clientTLS("{name: missing}", "{name: a-server}"):                      "spec.etcd.clientUrlTls.tlsCASecretRef: Secret missing was not found; create it",
		clientTLS("{name: a-ca, dataKey: root.pem}", "{name: a-server}"):      "spec.etcd.clientUrlTls.tlsCASecretRef: Secret a-ca has no key root.pem; add it",
		clientTLS("{name: a-ca}", "{name: a-ca}"):                             "spec.etcd.clientUrlTls.serverTLSSecretRef: Secret a-ca has no key tls.crt",
		clientTLS("{name: a-ca}", "{name: junk}"):                             "spec.etcd.clientUrlTls.serverTLSSecretRef: Secret junk does not hold a PEM certificate",
		clientTLS("{name: a-ca}", "{name: a-server, namespace: kube-system}"): "spec.etcd.clientUrlTls.serverTLSSecretRef.namespace: ",
		"{etcd: {serverPort: 3380}}":                                          "spec.etcd.serverPort: cannot change",
		"{etcd: {image: 'example.invalid/etcd:v3.4.34'}}":                     "spec.etcd.image: etcd 3.4 is not supported",
		"{etcd: {volumeMounts: [{name: none, mountPath: /a}]}}":               "spec.etcd.volumeMounts[0].name: there is no volume",
		"{etcd: {env: [{name: POD_NAME, value: a}]}}":                         "spec.etcd.env[0].name: ",
		"{etcd: {resources: {requests: {cpu: 2}, limits: {cpu: 1}}}}":         "resources.requests",
		"{etcd: {additionalAdvertisedURLs: {peerURLs: {overrideDefaultURL: true, members: [{name: db-1, urls: ['http://typo:1']}]}}}}": "db-1 cannot lose a peer URL",
		"{networkPolicy: {clientsFrom: [{}]}}":                                                          "spec.networkPolicy.clientsFrom[0]: needs either",
		"{networkPolicy: {clientsFrom: [{ipBlock: {cidr: 10.0.0.0/33}}]}}":                              "spec.networkPolicy.clientsFrom[0].ipBlock.cidr: ",
		"{networkPolicy: {clientsFrom: [{podSelector: {matchExpressions: [{key: a, operator: in}]}}]}}": "clientsFrom[0].podSelector.matchExpressions[0].operator",
		"{etcd: {quota: 256m}}":                                                 "spec.etcd.quota: 256m is counted in bytes",
		"{etcd: {quota: 16Gi}}":                                                 "spec.etcd.quota: 16Gi would let the database fill its volume of 16Gi",
		"{volumes: [{name: node, hostPath: {path: /etc}}]}":                     `spec.volumes[0].hostPath.path: "/etc" is not a directory of the node that may be mounted`,
		"{labels: {'not a key': a}}":                                            "spec.labels: ",
		"{replicas: 1000000}":                                                   "spec.replicas: ",
		"{volumes: [{name: db, emptyDir: {}}]}":                                 "spec.volumes[0].name: ",
		"{schedulingConstraints: {tolerations: [{key: a, operator: Perhaps}]}}": "tolerations[0].operator",
	} {
		w.Expect(w.edit(func(etcd *v1alpha1.Etcd) {
			etcd.Spec = *good.DeepCopy()
			setting(spec)(etcd)
		})).To(BeEmpty(), spec)

		w.Expect(w.condition("Stalled")).To(And(HavePrefix("True InvalidSpec"), ContainSubstring(complaint)), spec)
		w.Expect(w.etcd().Status.LastErrors).To(ConsistOf(HaveField("Code", "ERR_SYNC_SPEC")))
		w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	}

	w.Expect(w.edit(func(etcd *v1alpha1.Etcd) { etcd.Spec = good })).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(HavePrefix("False"))
}

func TestOneMemberBecomesThreeWithPeerTLSInOneEdit(t *testing.T) {
	w := releasedWorld(t, "{replicas: 1}", tlsSecrets(t, "a")...)
	w.Expect(w.edit(setting("{replicas: 3, etcd: {peerUrlTls: " + tlsOf("a") + "}}"))).To(ContainElement("PeerURLsUpdated 0"))
	w.Expect(w.Model.Members()).To(And(HaveLen(3), HaveEach(HaveField("PeerURLs", ConsistOf(HavePrefix("https://"))))))
	w.Expect(*w.etcd().Status.PeerURLTLSEnabled).To(BeTrue())
}

func TestVolumesGrowWithNoRestart(t *testing.T) {
	w := newWorld(t, "{replicas: 3, storageCapacity: 1Gi}")
	w.Expect(w.edit(setting("{storageCapacity: 2Gi}"))).NotTo(ContainElement(ContainSubstring("pods/")))
	w.Expect(get[corev1.PersistentVolumeClaim](w, "db-db-2").Status.Capacity.Storage().String()).To(Equal("2Gi"))
	w.Expect(w.etcd().Status.StorageCapacity.String()).To(Equal("2Gi"))
	w.Expect(w.Edit(setting("{storageCapacity: 1Gi}"))).To(MatchError(ContainSubstring("spec.storageCapacity")))
}

func TestGardenersMembersAreLeftAsTheyAre(t *testing.T) {
	w := emptyWorld(t)
	selector := map[string]string{managedByLabel: "etcd-druid", partOfLabel: "db"}
	theirs := convert[appsv1.StatefulSet](map[string]any{
		"metadata": map[string]any{"name": "db", "labels": selector},
		"spec": map[string]any{
			"replicas": 3,
			"selector": map[string]any{"matchLabels": selector},
			"template": map[string]any{
				"metadata": map[string]any{"labels": selector},
				"spec": corev1.PodSpec{Containers: []corev1.Container{
					{Name: "etcd", Image: "etcd-wrapper"},
					{Name: "backup-restore", Image: "etcdbrctl"},
				}},
			},
		},
	})

	w.Expect(w.Create(etcdWith("{replicas: 3}"), theirs)).To(Succeed())
	w.settle()
	w.Expect(w.Writes()).To(HaveEach(ContainSubstring(" etcds/db")))
	w.Expect(w.condition("Stalled")).To(And(HavePrefix("True MigrationRequired"), ContainSubstring("delete this Etcd, which keeps the volumes")))

	theirs.Namespace = w.Namespace
	w.Expect(w.Client.Delete(t.Context(), theirs, client.PropagationPolicy("Orphan"))).To(Succeed())
	w.settle()
	w.Expect(w.Writes()).To(HaveEach(ContainSubstring(" etcds/db")), "their pods alone are enough")
}
