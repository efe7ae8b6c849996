package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func render(t *testing.T, input string, args ...string) (children, warnings string, err error) {
	var stdout, stderr bytes.Buffer
	command := cli.Command(operator())
	command.SetArgs(append([]string{"render"}, args...))
	command.SetIn(strings.NewReader(input))
	command.SetOut(&stdout)
	command.SetErr(&stderr)
	err = command.ExecuteContext(t.Context())

	return stdout.String(), stderr.String(), err
}

func manifest(name, spec string) string {
	return "{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: " + name + "}, spec: " + spec + "}\n"
}

func TestOurExamplesRenderWithNothingUnsupported(t *testing.T) {
	g := NewWithT(t)
	examples, err := filepath.Glob("../../examples/*.yaml")
	g.Expect(examples, err).NotTo(BeEmpty())

	for _, example := range examples {
		children, warnings, err := render(t, "", "-f", example)
		g.Expect(err).NotTo(HaveOccurred(), example)
		g.Expect(strings.Contains(children, "kind: StatefulSet")).To(Equal(strings.HasPrefix(filepath.Base(example), "etcd")), example)
		g.Expect(warnings).NotTo(ContainSubstring("unsupported"), example)
	}
}

func TestGardenersExamplesRenderUnderItsConfiguration(t *testing.T) {
	g := NewWithT(t)
	examples := filepath.Join(testenv.Reference(t), "compat/examples/etcd-druid")
	for _, example := range []string{"druid_v1alpha1_etcd.yaml", "druid_v1alpha1_etcd_localstack.yaml"} {
		children, warnings, err := render(t, "", "-f", filepath.Join(examples, example), "--config", filepath.Join(examples, "operatorconfig.yaml"))
		g.Expect(children, err).To(And(ContainSubstring("name: etcd-test-client"), ContainSubstring("automountServiceAccountToken: false")))
		g.Expect(warnings).NotTo(ContainSubstring("unsupported"))
	}

	for _, example := range []string{"on-demand-snapshot.yaml", "druid_v1alpha1_etcdcopybackupstask.yaml"} {
		_, _, err := render(t, "", "-f", filepath.Join(examples, example))
		g.Expect(err).NotTo(HaveOccurred(), example)
	}
}

func TestRenderRefusesWhatTheAPIServerOrTheOperatorWould(t *testing.T) {
	const secured = "{replicas: 1, etcd: {clientUrlTls: {tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: server}}}}"
	for input, field := range map[string]string{
		manifest("db",
			"{replicas: 1, backup: {fullSnapshotSchedule: '61 * * * *'}}"): "spec.backup.fullSnapshotSchedule",
		manifest("db", "{replicas: 1, storageCapacity: 10 GB}"): "spec.storageCapacity",
		manifest("db", "{replicas: 1, storageCapacity: 100m}"):  "spec.storageCapacity: 100m is counted in bytes",
		manifest(strings.Repeat("a", 60), "{replicas: 1}"):      "metadata.name",
		manifest("db",
			"{replicas: 1, externallyManagedMemberAddresses: [192.0.2.1]}"): "spec.externallyManagedMemberAddresses",
		manifest("db", secured) + "---\n{apiVersion: v1, kind: Secret, metadata: {name: ca}}": "spec.etcd.clientUrlTls.tlsCASecretRef: Secret ca has no key ca.crt",
	} {
		_, _, err := render(t, input, "-f", "-")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(field)))
	}

	_, warnings, err := render(t, manifest("db", secured), "-f", "-")
	NewWithT(t).Expect(warnings, err).To(ContainSubstring("Secret ca was not found"))
}

func TestTheImageVectorCanBeOverwritten(t *testing.T) {
	g := NewWithT(t)
	vector := filepath.Join(t.TempDir(), "images.yaml")
	g.Expect(os.WriteFile(vector, []byte(
		"images: [{name: etcd, repository: mirror.invalid/etcd, tag: v3.6.9}]"), 0o600)).To(Succeed())
	t.Setenv("IMAGEVECTOR_OVERWRITE", vector)
	children, _, err := render(t, manifest("db", "{replicas: 1}"), "-f", "-")
	g.Expect(children, err).To(ContainSubstring("image: mirror.invalid/etcd:v3.6.9"))
}

func TestTheChartsPullSecretsReachEveryKindOfPod(t *testing.T) {
	for _, example := range []string{"etcd", "etcd-backup", "copy-backups"} {
		children, _, err := render(t, "", "--image-pull-secrets=registry", "-f", "../../examples/"+example+".yaml")

		NewWithT(t).Expect(children, err).To(MatchRegexp(`imagePullSecrets:\s+- name: registry\n`), example)
	}
}

func TestTheConfigurationFileReachesTheManager(t *testing.T) {
	g := NewWithT(t)
	file := filepath.Join(t.TempDir(), "config.yaml")
	g.Expect(os.WriteFile(file, []byte(`{apiVersion: config.druid.gardener.cloud/v1alpha1, kind: OperatorConfiguration, clientConnection: {qps: 7},
leaderElection: {enabled: true, leaseDuration: 40s}, server: {metrics: {port: 2751}}, logConfiguration: {logFormat: text, logLevel: error}}`), 0o600)).To(Succeed())
	setup, err := load(file, "operators", false, nil)
	g.Expect(err).NotTo(HaveOccurred())
	process := cli.Settings{Client: &rest.Config{}, Manager: &manager.Options{}, Log: &zap.Options{}}
	setup.Configure(&process)
	g.Expect(process.Client.QPS).To(BeEquivalentTo(7))
	g.Expect(process.Manager.LeaderElection).To(BeTrue())
	g.Expect(*process.Manager.LeaseDuration).To(Equal(40 * time.Second))
	g.Expect(process.Manager.Metrics.BindAddress).To(Equal(":2751"))

	var output bytes.Buffer
	logger := zap.New(zap.UseFlagOptions(process.Log), zap.WriteTo(&output))
	logger.Info("quiet")
	logger.Error(nil, "loud")
	g.Expect(output.String()).To(And(ContainSubstring("\tloud"), Not(ContainSubstring("quiet"))))
}

func TestRenderRefusesARequestAboveItsLimit(t *testing.T) {
	const manifest = `{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: db},
  spec: {replicas: 1, etcd: {resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}}}}`

	_, _, err := render(t, manifest, "-f", "-")

	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("spec.etcd.resources.requests[memory]")))
}
