package etcdbackup

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func settled(g Gomega, w *testkit.World[*backup, State, *model]) *backup {
	g.Expect(w.Settle()).To(Succeed())
	result, err := w.Resource()
	g.Expect(err).NotTo(HaveOccurred())

	return result
}

func TestRunsAreReported(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	w := suite.NewWorld(t)
	g.Expect(w.Create(backupWith(plain, toCOS))).To(Succeed())
	nightly := settled(g, w)
	g.Expect(conditionOf(nightly, "BackupReady")).To(HavePrefix("Unknown NoRunYet"))
	g.Expect(nightly.Status.Store).To(Equal("s3://backups-1/" + w.Namespace + "/nightly?provider=COS&region=ap-beijing"))

	running(1, "CertificateExpired: etcd's is too old")(w.Model)
	nightly = settled(g, w)
	g.Expect(conditionOf(nightly, "Stalled")).To(HavePrefix(
		"True CertificateExpired: Job nightly-000 has failed: etcd's is too old."))
	g.Expect(nightly.Status).To(And(HaveField("Failed", int32(1+retries)), HaveField("LastSuccessfulTime", BeNil())))

	running(0, "stored revision 7")(w.Model)
	nightly = settled(g, w)
	g.Expect(conditionOf(nightly, "BackupReady")).To(Equal("True BackupSucceeded: stored revision 7"))
	g.Expect(nightly.Status).To(And(HaveField("Succeeded", int32(1)), HaveField("LastSuccessfulTime", Not(BeNil()))))
	g.Expect(w.Edit(editing(ownJob))).To(MatchError(And(ContainSubstring("cannot gain or lose"), Not(ContainSubstring(inlineKey)))))
}

func TestARunWhoseJobHasGoneStillCounts(t *testing.T) {
	g := NewWithT(t)
	earlier := metav1.Unix(100, 0)
	later := metav1.Unix(200, 0)

	ended := func(how batchv1.JobConditionType, due, succeeded *metav1.Time) State {
		job := batchv1.Job{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: earlier}}
		job.Status.Conditions = []batchv1.JobCondition{{Type: how, Status: corev1.ConditionTrue}}

		return State{
			Jobs: []batchv1.Job{job},
			CronJob: &batchv1.CronJob{Status: batchv1.CronJobStatus{
				LastScheduleTime:   due,
				LastSuccessfulTime: succeeded,
			}},
		}
	}

	verdict, _ := lastRun(ended(batchv1.JobComplete, &later, &earlier))
	g.Expect(verdict.Message).To(HavePrefix("the last run did not succeed"))
	_, success := lastRun(ended(batchv1.JobFailed, &later, &later))
	g.Expect(success).NotTo(BeEmpty())
}

func TestUpstreamsCronJobLosesItsKeys(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	ctx := t.Context()
	w := suite.NewWorld(t)
	g.Expect(w.Create(backupWith(plain, toCOS, ownJob))).To(Succeed())
	nightly, err := w.Resource()
	g.Expect(err).NotTo(HaveOccurred())

	cronJob := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{
		Namespace:       w.Namespace,
		Name:            "nightly",
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(nightly, v1beta1.GroupVersion.WithKind("EtcdBackup"))},
	}}

	decode(&cronJob.Spec, `{schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never,
		containers: [{name: own, image: example.invalid/own, env: [{name: AK, value: me}, {name: SK, value: `+inlineKey+`}]}]}}}}}`)
	g.Expect(w.Client.Create(ctx, cronJob, client.FieldOwner("manager"))).To(Succeed())

	preview, err := Define(testImage, storeaccess.HostRoots{store.DefaultHostPath}, nil).Plan(ctx, w.Client, nightly)
	g.Expect(preview.Effects, err).To(BeEmpty())
	g.Expect(json.Marshal(preview.Changes)).To(And(ContainSubstring("secretKeyRef"), Not(ContainSubstring(inlineKey))))

	g.Expect(conditionOf(settled(g, w), "Ready")).To(HavePrefix("True"))
	after := &batchv1.CronJob{}
	g.Expect(w.Client.Get(ctx, client.ObjectKeyFromObject(cronJob), after)).To(Succeed())
	g.Expect(after.UID).To(Equal(cronJob.UID))

	variables := map[string]string{}
	for _, variable := range after.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Env {
		variables[variable.Name] = variable.Value
		if variable.ValueFrom != nil {
			held := &corev1.Secret{}
			from := variable.ValueFrom.SecretKeyRef
			g.Expect(w.Client.Get(ctx, client.ObjectKey{Namespace: w.Namespace, Name: from.Name}, held)).To(Succeed())
			variables[variable.Name] = "secretly " + string(held.Data[from.Key])
		}
	}

	g.Expect(variables).To(Equal(map[string]string{
		"OPTIONTYPE": "backup",
		"BUCKET":     "backups-1",
		"FILENAME":   "",
		"AK":         "secretly me",
		"SK":         "secretly " + inlineKey,
		"REGION":     "ap-beijing",
		"ENDPOINTS":  "etcd.example.invalid:2379",
	}))
}

func TestEachMistakeIsNamed(t *testing.T) {
	ca := certs.NewAuthority(t)
	pair := ca.Issue(t, "client")
	secrets := map[string]*corev1.Secret{"keys": keys("keys").(*corev1.Secret)}
	for name, data := range map[string]map[string][]byte{
		"good":     {"ca.crt": ca.Cert, "tls.crt": pair.Cert, "tls.key": pair.Key},
		"misnamed": {"ca.pem": ca.Cert},
		"crossed":  {"ca.crt": ca.Cert, "tls.crt": pair.Cert, "tls.key": ca.Key},
	} {
		secrets[name] = secret(name, data)
	}

	for spec, verdict := range map[string]string{
		"{tlsSecretRef: {name: absent}}":                                      "SecretNotFound: spec.tlsSecretRef: Secret absent does not exist",
		"{tlsSecretRef: {name: misnamed}}":                                    "SecretKeyMissing: spec.tlsSecretRef: in Secret misnamed, the key ca.crt is missing",
		"{tlsSecretRef: {name: crossed}}":                                     "CertificateMismatch: spec.tlsSecretRef: in Secret crossed",
		"{tlsSecretRef: {name: good}}":                                        "CertificateExpired: spec.tlsSecretRef: in Secret good",
		"{store: {secretRef: {name: absent}}}":                                "SecretNotFound: spec.store.secretRef",
		"{store: {secretRef: {name: good}}}":                                  "SecretKeyMissing: spec.store.secretRef: in Secret good, the key region",
		"{store: null, cos: {bucket: b, region: r, secretRef: {name: good}}}": "SecretKeyMissing: spec.cos.secretRef: in Secret good, the key secretId",
		"{store: null, cos: {bucket: b, region: 'example.invalid/'}}":         "InvalidSpec: spec.cos.region",
		"{endpoints: '', clusterName: db}":                                    "ClusterNotFound: spec.clusterName",
		"{endpoints: 'a:b'}":                                                  "InvalidSpec: spec.endpoints: address 1",
		"{job: {schedule: '0 0 * * 7'}}":                                      "InvalidSpec: spec.job.schedule",
		"{job: {schedule: 'TZ=UTC'}}":                                         "InvalidSpec: spec.job.schedule",
		"{job: {jobTemplate: {spec: {podSpec: {}}}}}":                         `InvalidSpec: spec.job.jobTemplate: unknown field "spec.podSpec"`,
	} {
		result := validate(State{
			Backup:  backupWith(plain, toS3, spec),
			Secrets: secrets,
			Now:     time.Now().Add(48 * time.Hour),
		})

		NewWithT(t).Expect(result.Reason+": "+result.Message).To(HavePrefix(verdict), spec)
	}
}

func TestAnEtcdsOwnCertificatesAndStoreAreFound(t *testing.T) {
	g := NewWithT(t)

	s := State{
		Backup:  backupWith("{clusterName: db}", toS3),
		Etcd:    &v1alpha1.Etcd{},
		Secrets: map[string]*corev1.Secret{"keys": keys("keys").(*corev1.Secret)},
	}

	s.Backup.Namespace = "team"
	decode(&s.Etcd.Spec, "{backup: "+toS3+", etcd: {clientPort: 4001, clientUrlTls: {tlsCASecretRef: {name: ca, dataKey: bundle.crt}, clientTLSSecretRef: {name: caller}}}}")

	g.Expect(originOf(s)).To(Equal(origin{
		endpoints:    "https://db-client.team.svc:4001",
		caSecret:     "ca",
		caKey:        "bundle.crt",
		clientSecret: "caller",
		field:        "spec.clusterName",
	}))

	g.Expect(checkStore(s).Reason).To(Equal("ForeignStore"))
}
