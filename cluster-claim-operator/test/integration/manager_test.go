package integration_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// templateImages returns the VM image of each VSphereMachineTemplate.
func (w world) templateImages() []string {
	templates, err := capi.VSphereTemplate.List(w.ctx, w.Client)
	w.Must(err)

	var images []string

	for _, template := range templates {
		w.Expect(template.GetGeneration()).To(BeEquivalentTo(1), "a template is never edited")
		images = append(images, foreignkind.Text(&template, "spec", "template", "spec", "template"))
	}

	return images
}

func TestAnUpgradeTakesTheControlPlaneFirstAndReplacesTemplates(t *testing.T) {
	w, _ := newRunningWorld(t, onVSphere)

	withoutImage := updateOf("bare", "{updatedVersion: v1.34.0}")
	w.Expect(w.alice.Create(w.ctx, withoutImage)).To(beRefusedWith("spec.updatedVcenterTemplate"))

	w.Model.Stuck.Store(true)
	w.update("{updatedVersion: v1.34.0, updatedVcenterTemplate: newer}")

	w.Expect(w.manager().Status).To(And(
		HaveField("Phase", clusterv1.PhaseUpgrading),
		HaveField("Ready", false),
		HaveField("Version", "v1.33.0"),
	))
	w.Expect(foreignkind.Text(w.controlPlane(), "spec", "version")).To(Equal("v1.34.0"))
	w.Expect(foreignkind.Text(w.machineDeployment(), "spec", "template", "spec", "version")).To(Equal("v1.33.0"))
	w.Expect(w.templateImages()).To(ConsistOf("image", "image", "newer"))

	w.update("{updatedVersion: v1.35.0, updatedVcenterTemplate: newest}")
	w.Expect(w.manager().Spec.Version).To(Equal("v1.34.0"), "the next upgrade waits for its turn")

	w.Model.Stuck.Store(false)
	w.Must(w.Settle())

	w.Expect(w.manager().Status).To(And(HaveField("Phase", clusterv1.PhaseReady), HaveField("Version", "v1.35.0")))
	w.Expect(w.templateImages()).To(ConsistOf("newest", "newest"))
}

func TestAClusterIsNotReadyUntilClusterAPISaysSo(t *testing.T) {
	w := newWorld(t)
	w.Model.Stuck.Store(true)
	w.Model.configure = func(c *config.Config) { c.AWS.AddOns = nil }
	w.Must(w.Restart())

	w.Put(managerOf())
	w.Must(w.Settle())

	w.Expect(w.manager().Status).To(And(HaveField("Phase", clusterv1.PhaseProcessing), HaveField("Ready", false)))
	w.Expect(w.condition(clusterv1.ConditionAddOns)).To(HavePrefix("False NoneConfigured"))
}

func TestTheAdministratorsThumbprintAndIdentityWin(t *testing.T) {
	const withOwnLogin = "{spec: {providerVsphereSpec: {vcenterIp: other.test, vcenterId: me, vcenterPassword: hunter2}}}"

	w, _ := newRunningWorld(t, onVSphere, withOwnLogin)

	infrastructure := w.object(capi.VSphereCluster, "shop")
	w.Expect(foreignkind.Text(infrastructure, "spec", "thumbprint")).To(HavePrefix("CD:CD:"))
	w.Expect(foreignkind.Text(infrastructure, "spec", "identityRef", "name")).To(Equal("other"))

	everything := fmt.Sprint(w.manager(), w.controlPlane())
	w.Expect(everything).NotTo(ContainSubstring("hunter2"))
	w.Expect(everything).NotTo(ContainSubstring("usermod"))
}

func TestMissingCredentialsAreNamedAndDoNotHoldUpDeletion(t *testing.T) {
	w, _ := newRunningWorld(t, onVSphere)

	w.Must(w.Client.Delete(w.ctx, vCenterLogin()))
	w.Must(w.Settle())
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True CredentialsMissing: Secret capv-system/"))

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(w.manager().Name).To(BeEmpty())
}

func TestARootPasswordReachesTheMachineAsText(t *testing.T) {
	const password = "-it's \"a\": $(touch x) `b` {{ c }}\nline\n"

	w, _ := newRunningWorld(t, onVSphere, fmt.Sprintf("{spec: {providerVsphereSpec: {vmPassword: %q}}}", password))

	controlPlane := fmt.Sprint(w.controlPlane())
	w.Expect(controlPlane).To(ContainSubstring(capi.SetPasswordCommand))
	w.Expect(controlPlane).NotTo(ContainSubstring("touch x"))

	// The machine's command runs here, on a file of the test's. Two shell functions stand in for the programs, and
	// print the password that they are given.
	const fakePrograms = `openssl() { printf '<%s>' "$4"; }; usermod() { printf %s "$2"; }; `

	file := filepath.Join(t.TempDir(), "file")
	w.Must(os.WriteFile(file, []byte(w.rootPassword()), 0o600))
	script := fakePrograms + strings.ReplaceAll(capi.SetPasswordCommand, "/run/root-password", file)

	w.Expect(exec.CommandContext(w.ctx, "sh", "-c", script).Output()).To(BeEquivalentTo("<" + password + ">"))
}

func TestDeletionRemovesLoadBalancersThenTheClusterThenTheRest(t *testing.T) {
	w, _ := newRunningWorld(t)

	// The test's API server plays the claimed cluster too.
	w.Put(kubeconfigSecret(env.Config))

	balancer := testkit.FromYAML[corev1.Service](
		"{metadata: {name: web, finalizers: [a.test/b]}, spec: {type: LoadBalancer, ports: [{port: 80}]}}")
	cluster := w.object(capi.Cluster, "shop")

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Put(balancer)
	w.Must(w.patch(w.Client, cluster, "{metadata: {finalizers: [a.test/b]}}"))

	for _, step := range []struct {
		held    client.Object
		message string
	}{
		{held: balancer, message: "Service team/web"},
		{held: cluster, message: "Cluster shop to go"},
	} {
		w.Must(w.Settle())
		w.Expect(w.condition(component.ConditionReconciling)).To(ContainSubstring(step.message))
		w.Expect(w.object(capi.AWSCluster, "shop").GetUID()).NotTo(BeEmpty())

		step.held.SetNamespace(w.Namespace)
		w.Must(w.patch(w.Client, step.held, "{metadata: {finalizers: null}}"))
	}

	w.Must(w.Settle())

	for _, kind := range capi.Kinds {
		w.Expect(kind.List(w.ctx, w.Client)).To(BeEmpty())
	}

	w.Expect(w.manager().Name).To(BeEmpty())
}

func TestAnOrphanStaysAndIsNotHandedToTheNextClaim(t *testing.T) {
	w, _ := newRunningWorld(t)
	w.Must(w.patch(w.Client, w.manager(), settingAnnotation(clusterv1.OrphanAnnotation)))
	w.Must(w.Client.Delete(w.ctx, w.manager(), client.PropagationPolicy(metav1.DeletePropagationForeground)))

	next := claimOf("{metadata: {name: next}}")
	w.ask(next)
	w.approve(next)
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True NameInUse"))

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(w.object(capi.Cluster, "shop").GetUID()).NotTo(BeEmpty())
}
