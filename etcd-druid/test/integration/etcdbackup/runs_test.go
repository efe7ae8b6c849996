package etcdbackup_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdbackup"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type trial = testkit.Trial[*backup, etcdbackup.State, *model]

// newTrial makes the test parallel.
func newTrial(t *testing.T) (*WithT, trial) {
	t.Parallel()

	return NewWithT(t), suite.NewTrial(t)
}

func TestRunsAreReported(t *testing.T) {
	const attempts = 3

	g, w := newTrial(t)

	w.Must(w.Create(backupWith(plainEndpoint, toCOS)))
	nightly := w.Settled()

	g.Expect(testkit.Condition(nightly, "BackupReady")).To(HavePrefix("Unknown NoRunYet"))
	g.Expect(nightly.Status.Store).
		To(Equal("s3://backups-1/" + w.Namespace + "/nightly?provider=COS&region=ap-beijing"))

	w.Model.failOnce("CertificateExpired: etcd's is too old")
	nightly = w.Settled()

	g.Expect(testkit.Condition(nightly, "Stalled")).To(HavePrefix(
		"True CertificateExpired: Job nightly-000 has failed: etcd's is too old."))
	g.Expect(nightly.Status.Failed).To(BeEquivalentTo(attempts))
	g.Expect(nightly.Status.LastSuccessfulTime).To(BeNil())

	w.Model.succeedOnce("stored revision 7")
	nightly = w.Settled()

	g.Expect(testkit.Condition(nightly, "BackupReady")).To(Equal("True BackupSucceeded: stored revision 7"))
	g.Expect(nightly.Status.Succeeded).To(BeEquivalentTo(1))
	g.Expect(nightly.Status.LastSuccessfulTime).NotTo(BeNil())

	err := w.Edit(setting(ownJob))
	g.Expect(err).To(MatchError(And(ContainSubstring("cannot gain or lose"), Not(ContainSubstring(inlineKey)))))
}

func TestARefusedRunSaysWhyAndIsReplacedAfterAnEdit(t *testing.T) {
	g, w := newTrial(t)

	restricted := &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{
			Name:   w.Namespace,
			Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
		},
	}
	w.Must(w.Client.Update(t.Context(), restricted))

	// A Local store needs a hostPath volume, which that policy forbids.
	w.Must(w.Create(backupWith(plainEndpoint, "{store: {provider: Local, prefix: db}}"), storeSecret("keys")))
	w.Model.succeedOnce("stored")
	nightly := w.Settled()

	g.Expect(testkit.Condition(nightly, "Ready")).To(HavePrefix("False"))
	g.Expect(testkit.Condition(nightly, "Stalled")).To(And(
		HavePrefix("True PodRefused"),
		ContainSubstring("violates PodSecurity"),
	))

	w.Model.succeedOnce("stored")
	w.Must(w.Edit(setting(toS3)))

	g.Expect(testkit.Condition(w.Settled(), "BackupReady")).To(Equal("True BackupSucceeded: stored"))
}

func TestASuspendedScheduleIsNotReady(t *testing.T) {
	g, w := newTrial(t)

	w.Must(w.Create(backupWith(plainEndpoint, toCOS, "{job: {suspend: true}}")))
	nightly := w.Settled()

	g.Expect(testkit.Condition(nightly, "Ready")).To(HavePrefix("False Suspended"))
	g.Expect(testkit.Condition(nightly, "Stalled")).To(HavePrefix("False"))

	w.Must(w.Edit(setting("{job: {suspend: false}}")))

	g.Expect(testkit.Condition(w.Settled(), "Ready")).To(HavePrefix("True"))
}

func TestUpstreamsCronJobLosesItsKeys(t *testing.T) {
	g, w := newTrial(t)
	w.Must(w.Create(backupWith(plainEndpoint, toCOS, ownJob)))
	nightly := w.Now()

	// Upstream's operator wrote the keys into the CronJob in plain text.
	upstreams := testkit.FromYAML[batchv1.CronJob](`{
		metadata: {name: nightly},
		spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {
			restartPolicy: Never,
			containers: [{
				name: own,
				image: example.invalid/own,
				env: [{name: AK, value: me}, {name: SK, value: ` + inlineKey + `}]}]}}}}}}`)

	owner := metav1.NewControllerRef(nightly, v1beta1.GroupVersion.WithKind("EtcdBackup"))
	upstreams.Namespace = w.Namespace
	upstreams.OwnerReferences = []metav1.OwnerReference{*owner}
	w.Must(w.Client.Create(t.Context(), upstreams, client.FieldOwner("manager")))

	preview, err := w.Define(nil, nil).Plan(t.Context(), w.Client, nightly)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(preview.Effects).To(BeEmpty())
	g.Expect(json.Marshal(preview.Changes)).To(And(ContainSubstring("secretKeyRef"), Not(ContainSubstring(inlineKey))))

	g.Expect(testkit.Condition(w.Settled(), "Ready")).To(HavePrefix("True"))

	adopted := &batchv1.CronJob{}
	g.Expect(w.Read("nightly", adopted)).To(BeTrue())
	g.Expect(adopted.UID).To(Equal(upstreams.UID))

	container := adopted.Spec.JobTemplate.Spec.Template.Spec.Containers[0]
	g.Expect(resolveVariables(g, w, container)).To(Equal(map[string]string{
		"OPTIONTYPE": "backup",
		"BUCKET":     "backups-1",
		"FILENAME":   "",
		"AK":         "from a Secret: me",
		"SK":         "from a Secret: " + inlineKey,
		"REGION":     "ap-beijing",
		"ENDPOINTS":  "etcd.example.invalid:2379",
	}))
}

// resolveVariables returns a container's environment, and marks the values that come from a Secret.
func resolveVariables(g *WithT, w trial, container corev1.Container) map[string]string {
	values := map[string]string{}

	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			values[variable.Name] = variable.Value
			continue
		}

		reference := variable.ValueFrom.SecretKeyRef

		keys := &corev1.Secret{}
		g.Expect(w.Read(reference.Name, keys)).To(BeTrue())

		values[variable.Name] = "from a Secret: " + string(keys.Data[reference.Key])
	}

	return values
}
