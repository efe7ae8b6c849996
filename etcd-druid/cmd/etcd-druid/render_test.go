package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// rendering is the result of the render command.
type rendering struct {
	children string
	warnings string
	err      error
}

// render runs the render command with that standard input.
func render(t *testing.T, input string, args ...string) rendering {
	var stdout, stderr bytes.Buffer

	command := cli.Command(newOperator())
	command.SetArgs(append([]string{"render"}, args...))
	command.SetIn(strings.NewReader(input))
	command.SetOut(&stdout)
	command.SetErr(&stderr)

	err := command.ExecuteContext(t.Context())

	return rendering{children: stdout.String(), warnings: stderr.String(), err: err}
}

func renderManifest(t *testing.T, manifest string) rendering {
	return render(t, manifest, "-f", "-")
}

func renderFile(t *testing.T, file string, args ...string) rendering {
	return render(t, "", append(args, "-f", file)...)
}

func writeFile(t *testing.T, text string) string {
	t.Helper()

	file := filepath.Join(t.TempDir(), "file.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())

	return file
}

// upstreamExample returns the path of a manifest that was written for an operator that this one replaces.
func upstreamExample(t *testing.T, name string) string {
	return filepath.Join(testenv.Reference(t), "compat/examples/etcd-druid", name)
}

func etcdManifest(name, spec string) string {
	return "{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: " + name + "}, spec: " + spec + "}\n"
}

func TestOurExamplesRenderWithNothingUnsupported(t *testing.T) {
	g := NewWithT(t)

	examples, err := filepath.Glob("../../examples/*.yaml")
	g.Expect(examples, err).NotTo(BeEmpty())

	for _, example := range examples {
		result := renderFile(t, example)

		runsMembers := strings.HasPrefix(filepath.Base(example), "etcd")
		hasStatefulSet := strings.Contains(result.children, "kind: StatefulSet")

		g.Expect(result.err).NotTo(HaveOccurred(), example)
		g.Expect(hasStatefulSet).To(Equal(runsMembers), example)
		g.Expect(result.warnings).NotTo(ContainSubstring("unsupported"), example)
	}
}

func TestGardenersExamplesRenderUnderItsConfiguration(t *testing.T) {
	g := NewWithT(t)
	configFile := upstreamExample(t, "operatorconfig.yaml")

	for _, example := range []string{"druid_v1alpha1_etcd.yaml", "druid_v1alpha1_etcd_localstack.yaml"} {
		result := renderFile(t, upstreamExample(t, example), "--config", configFile)

		g.Expect(result.err).NotTo(HaveOccurred(), example)
		g.Expect(result.children).To(ContainSubstring("name: etcd-test-client"))
		g.Expect(result.children).To(ContainSubstring("automountServiceAccountToken: false"))
		g.Expect(result.warnings).NotTo(ContainSubstring("unsupported"))
	}

	for _, example := range []string{"on-demand-snapshot.yaml", "druid_v1alpha1_etcdcopybackupstask.yaml"} {
		g.Expect(renderFile(t, upstreamExample(t, example)).err).NotTo(HaveOccurred(), example)
	}
}

const withClientTLS = `{replicas: 1,
	etcd: {clientUrlTls: {tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: server}}}}`

func TestRenderRefusesWhatTheAPIServerOrTheOperatorWould(t *testing.T) {
	const overLimit = "{replicas: 1, etcd: {resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}}}"

	cases := []struct{ manifest, message string }{
		{
			manifest: etcdManifest("db", "{replicas: 1, backup: {fullSnapshotSchedule: '61 * * * *'}}"),
			message:  "spec.backup.fullSnapshotSchedule",
		},
		{
			manifest: etcdManifest("db", "{replicas: 1, storageCapacity: 10 GB}"),
			message:  "spec.storageCapacity",
		},
		{
			manifest: etcdManifest("db", "{replicas: 1, storageCapacity: 100m}"),
			message:  "spec.storageCapacity: 100m is counted in bytes",
		},
		{
			manifest: etcdManifest(strings.Repeat("a", 60), "{replicas: 1}"),
			message:  "metadata.name",
		},
		{
			manifest: etcdManifest("db", "{replicas: 1, externallyManagedMemberAddresses: [192.0.2.1]}"),
			message:  "spec.externallyManagedMemberAddresses",
		},
		{
			manifest: etcdManifest("db", withClientTLS) + "---\n{apiVersion: v1, kind: Secret, metadata: {name: ca}}",
			message:  "spec.etcd.clientUrlTls.tlsCASecretRef: Secret ca has no key ca.crt",
		},
		{
			manifest: etcdManifest("db", overLimit),
			message:  "spec.etcd.resources.requests[memory]",
		},
	}

	for _, c := range cases {
		NewWithT(t).Expect(renderManifest(t, c.manifest).err).To(MatchError(ContainSubstring(c.message)))
	}
}

func TestRenderOnlyWarnsOfASecretThatIsNotInTheFile(t *testing.T) {
	g := NewWithT(t)

	result := renderManifest(t, etcdManifest("db", withClientTLS))

	g.Expect(result.err).NotTo(HaveOccurred())
	g.Expect(result.warnings).To(ContainSubstring("Secret ca was not found"))
}

func TestTheImageVectorCanBeOverwritten(t *testing.T) {
	g := NewWithT(t)
	vector := writeFile(t, "images: [{name: etcd, repository: mirror.invalid/etcd, tag: v3.6.9}]")
	t.Setenv("IMAGEVECTOR_OVERWRITE", vector)

	result := renderManifest(t, etcdManifest("db", "{replicas: 1}"))

	g.Expect(result.err).NotTo(HaveOccurred())
	g.Expect(result.children).To(ContainSubstring("image: mirror.invalid/etcd:v3.6.9"))
}

func TestTheChartsPullSecretsReachEveryKindOfPod(t *testing.T) {
	g := NewWithT(t)

	for _, example := range []string{"etcd", "etcd-backup", "copy-backups"} {
		result := renderFile(t, "../../examples/"+example+".yaml", "--image-pull-secrets=registry")

		g.Expect(result.err).NotTo(HaveOccurred(), example)
		g.Expect(result.children).To(MatchRegexp(`imagePullSecrets:\s+- name: registry\n`), example)
	}
}
