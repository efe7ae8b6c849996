package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

func render(t *testing.T, input string, args ...string) (output, warnings string) {
	t.Helper()

	var stdout, stderr strings.Builder
	command := cli.Command(operator())
	command.SetIn(strings.NewReader(input))
	command.SetOut(&stdout)
	command.SetErr(&stderr)
	command.SetArgs(append([]string{"render"}, args...))
	NewWithT(t).Expect(command.ExecuteContext(t.Context())).To(Succeed())

	return stdout.String(), stderr.String()
}

func objectsIn(t *testing.T, output string) []string {
	t.Helper()

	objects, err := foreignkind.Read(strings.NewReader(output))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	var names []string
	for _, object := range objects {
		names = append(names, object.GetKind()+"/"+object.GetName())
	}

	return names
}

func TestRenderShowsWhatApprovalWouldCreate(t *testing.T) {
	g := NewWithT(t)

	output, warnings := render(t, "", "-f", "../../examples/claim.yaml")
	g.Expect(warnings).To(BeEmpty())
	g.Expect(objectsIn(t, output)).
		To(ContainElements("ClusterManager/sandbox", "Etcd/etcd", "Deployment/kube-apiserver"))
	g.Expect(output).To(ContainSubstring("--cluster-cidr=10.120.0.0/16"))

	output, warnings = render(t, "", "-f", "../../examples/claim-aws.yaml")
	g.Expect(warnings).To(ContainSubstring("aws.network.vpc"))
	g.Expect(objectsIn(t, output)).
		To(ContainElements("ClusterManager/shop", "Cluster/shop", "MachineDeployment/shop-md-0"))
	g.Expect(output).To(ContainSubstring("instanceType: m6i.large"))
}

func TestRenderOfAClaimShowsNoPassword(t *testing.T) {
	g := NewWithT(t)

	const claim = `
apiVersion: claim.tmax.io/v1alpha1
kind: ClusterClaim
metadata: {name: shop}
spec:
  clusterName: shop
  provider: vSphere
  version: v1.34.3
  masterNum: 1
  workerNum: 1
  providerVsphereSpec:
    vcenterIp: vcenter.test
    vcenterTemplate: image
    vcenterKcpIp: 192.0.2.9
    vmPassword: hunter2
    vcenterPassword: hunter3
`

	output, _ := render(t, claim, "-f", "-", "--config", "testdata/vsphere.yaml")
	g.Expect(objectsIn(t, output)).To(ContainElements("ClusterManager/shop", "Secret/shop-root-password"))
	g.Expect(output).NotTo(ContainSubstring("hunter"))
}

func TestRenderOfAClaimThatWasCarriedOutSaysSo(t *testing.T) {
	g := NewWithT(t)

	output, warnings := render(t, "", "-f", "../../testdata/v1/claim-fulfilled.yaml")
	g.Expect(output).To(BeEmpty())
	g.Expect(warnings).To(ContainSubstring("has been carried out"))
}

func TestJoinCommandSaysWhyNoMachineCouldJoin(t *testing.T) {
	g := NewWithT(t)
	cluster := &clusterv1.ClusterManager{Spec: clusterv1.Shape{Provider: clusterv1.ProviderAWS}}
	g.Expect(checkJoinable(cluster)).To(MatchError(ContainSubstring("updatedWorkerNum")))

	cluster.Spec.Provider = clusterv1.ProviderHosted
	cluster.Status.ControlPlaneEndpoint = "https://kube-apiserver.hosted-1.svc:6443"
	g.Expect(checkJoinable(cluster)).To(MatchError(ContainSubstring(access.InternalOnly)))

	cluster.Status.ControlPlaneEndpoint = "https://nodes.test:30001"
	g.Expect(checkJoinable(cluster)).To(Succeed())

	cluster.Status.Conditions = []metav1.Condition{{
		Type:    clusterv1.ConditionRunsPods,
		Reason:  clusterv1.ReasonNoWorkerAddress,
		Message: "nodes.test does not resolve",
	}}

	g.Expect(checkJoinable(cluster)).To(MatchError("nodes.test does not resolve"))
}

func TestAKubeconfigThatOnlyPodsCanUseSaysWhatToSet(t *testing.T) {
	g := NewWithT(t)
	const internal = "https://kube-apiserver.hosted-1.svc:6443"

	g.Expect(kubeconfigWarning(internal, false)).To(ContainSubstring("An administrator has to set hosted.serviceType"))
	g.Expect(kubeconfigWarning(internal, true)).To(BeEmpty())
	g.Expect(kubeconfigWarning("https://nodes.test:30001", false)).To(BeEmpty())
}

// renderedWith renders one of the example claims with that configuration, and returns the objects of one kind.
func renderedWith(t *testing.T, settings, claim, kind string) []*unstructured.Unstructured {
	t.Helper()

	file := filepath.Join(t.TempDir(), "config.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(settings), 0o600)).To(Succeed())

	output, _ := render(t, "", "-f", "../../examples/"+claim, "--config", file)
	objects, err := foreignkind.Read(strings.NewReader(output))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return slices.DeleteFunc(objects, func(object *unstructured.Unstructured) bool { return object.GetKind() != kind })
}

func TestMachineSettingsMergeAtEveryDepth(t *testing.T) {
	g := NewWithT(t)

	const settings = `
aws:
  machine: {rootVolume: {encrypted: true, encryptionKey: alias/disks, type: gp3, size: 8}}
  workerMachine: {iamInstanceProfile: workers, rootVolume: {type: io2}}
`

	templates := renderedWith(t, settings, "claim-aws.yaml", "AWSMachineTemplate")
	g.Expect(templates).To(HaveLen(2))

	for i, want := range []struct{ profile, disk string }{
		{profile: "control-plane.cluster-api-provider-aws.sigs.k8s.io", disk: "gp3"},
		{profile: "workers", disk: "io2"},
	} {
		machine, _, _ := unstructured.NestedMap(templates[i].Object, "spec", "template", "spec")

		g.Expect(machine).To(HaveKeyWithValue("iamInstanceProfile", want.profile))

		g.Expect(machine).To(HaveKeyWithValue("rootVolume", And(
			HaveKeyWithValue("encrypted", true),
			HaveKeyWithValue("encryptionKey", "alias/disks"),
			HaveKeyWithValue("type", want.disk),
			HaveKeyWithValue("size", BeNumerically(">=", 20)),
		)))
	}
}

func TestAnAPIServerOnAWSIsPrivateUnlessTheAdministratorSaysOtherwise(t *testing.T) {
	g := NewWithT(t)

	private := renderedWith(t, "", "claim-aws.yaml", "AWSCluster")[0]
	g.Expect(foreignkind.Text(private, "spec", "controlPlaneLoadBalancer", "scheme")).To(Equal("internal"))

	const settings = "aws: {apiServer: {public: true, allowedCIDRs: [203.0.113.0/24]}, network: {vpc: {id: vpc-1}}}"
	public := renderedWith(t, settings, "claim-aws.yaml", "AWSCluster")[0]
	g.Expect(foreignkind.Text(public, "spec", "controlPlaneLoadBalancer", "scheme")).To(Equal("internet-facing"))
	g.Expect(foreignkind.Text(public, "spec", "network", "vpc", "id")).To(Equal("vpc-1"))
	g.Expect(fmt.Sprint(public.Object)).To(ContainSubstring("cidrBlocks:[203.0.113.0/24]"))
	g.Expect(fmt.Sprint(public.Object)).To(ContainSubstring("VXLAN"))
}
