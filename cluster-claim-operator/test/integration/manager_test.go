package integration_test

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// part is empty if it does not exist.
func (w world) part(kind foreignkind.Kind, name string) *unstructured.Unstructured {
	found := kind.New()
	w.Read(name, found)

	return found
}

func (w world) change(asked string) {
	change := updateOf("change-"+strings.ToLower(rand.Text()), asked)
	w.ask(change)
	w.approve(change)
}

func TestAnUpgradeTakesTheControlPlaneFirstAndReplacesTemplates(t *testing.T) {
	w, _ := running(t, "spec: "+onVSphere)
	images := func() (names []string) {
		all, err := capi.VSphereTemplate.List(w.ctx, w.Client)
		w.Must(err)

		for i := range all {
			w.Expect(all[i].GetGeneration()).To(BeEquivalentTo(1), "a template is never edited")
			names = append(names, foreignkind.Text(&all[i], "spec", "template", "spec", "template"))
		}

		return names
	}

	w.Expect(w.alice.Create(w.ctx, updateOf("bare", "{updatedVersion: v1.34.0}"))).To(MatchError(ContainSubstring("spec.updatedVcenterTemplate")))
	w.Model.stuck.Store(true)
	w.change("{updatedVersion: v1.34.0, updatedVcenterTemplate: newer}")
	w.Expect(w.manager().Status).To(And(HaveField("Phase", clusterv1.PhaseUpgrading), HaveField("Ready", false), HaveField("Version", "v1.33.0")))
	w.Expect(foreignkind.Text(w.part(capi.ControlPlane, "shop-control-plane"), "spec", "version")).To(Equal("v1.34.0"))
	w.Expect(foreignkind.Text(w.part(capi.MachineDeployment, "shop-md-0"), "spec", "template", "spec", "version")).To(Equal("v1.33.0"))
	w.Expect(images()).To(ConsistOf("image", "image", "newer"))

	w.change("{updatedVersion: v1.35.0, updatedVcenterTemplate: newest}")
	w.Expect(w.manager().Spec.Version).To(Equal("v1.34.0"), "the next waits its turn")
	w.Model.stuck.Store(false)
	w.Must(w.Settle())
	w.Expect(w.manager().Status).To(And(HaveField("Phase", clusterv1.PhaseReady), HaveField("Version", "v1.35.0")))
	w.Expect(images()).To(ConsistOf("newest", "newest"))
}

func TestReadyNeedsEvidence(t *testing.T) {
	w := newWorld(t)
	w.Model.stuck.Store(true)
	w.Model.configure = func(c *config.Config) { c.AWS.AddOns = nil }
	w.Must(w.Restart())
	w.Put(managerOf())
	w.Must(w.Settle())
	w.Expect(w.manager().Status).To(And(HaveField("Phase", clusterv1.PhaseProcessing), HaveField("Ready", false)))
	w.Expect(testkit.Condition(w.manager(), "AddOns")).To(HavePrefix("False NoneConfigured"))
}

func TestAThumbprintHasOneSpellingAndTheAdministratorsWins(t *testing.T) {
	for _, text := range []string{thumbprint, strings.ToLower(thumbprint), strings.Repeat("aB", 20), " " + thumbprint + "\n"} {
		NewWithT(t).Expect(clusterspec.NormalizeThumbprint(text)).To(Equal(thumbprint))
	}

	w, _ := running(t, "spec: "+onVSphere,
		"{spec: {providerVsphereSpec: {vcenterIp: other.test, vcenterId: me, vcenterPassword: hunter2}}}")
	w.Expect(foreignkind.Text(w.part(capi.VSphereCluster, "shop"), "spec", "thumbprint")).To(HavePrefix("CD:CD:"))
	w.Expect(foreignkind.Text(w.part(capi.VSphereCluster, "shop"), "spec", "identityRef", "name")).To(Equal("other"))
	w.Expect(fmt.Sprint(w.manager(), w.part(capi.ControlPlane, "shop-control-plane"))).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring("usermod")))
}

func TestMissingCredentialsAreNamedAndDoNotHoldUpDeletion(t *testing.T) {
	w, _ := running(t, "spec: "+onVSphere)
	w.Must(w.Client.Delete(w.ctx, given()[0]))
	w.Must(w.Settle())
	w.Expect(testkit.Condition(w.manager(), component.ConditionStalled)).To(HavePrefix(
		"True CredentialsMissing: Secret capv-system/"))
	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(w.manager().Name).To(BeEmpty())
}

func TestARootPasswordReachesTheMachineAsText(t *testing.T) {
	const password = "-it's \"a\": $(touch x) `b` {{ c }}\nline\n"
	w, _ := running(t, "spec: "+onVSphere, fmt.Sprintf("{spec: {providerVsphereSpec: {vmPassword: %q}}}", password))
	stored := &corev1.Secret{}
	dir := t.TempDir()
	w.Read("shop-root-password", stored)
	w.Expect(fmt.Sprint(w.part(capi.ControlPlane, "shop-control-plane"))).To(And(ContainSubstring(capi.SetPassword), Not(ContainSubstring("touch x"))))
	content, err := base64.StdEncoding.DecodeString(string(stored.Data["base64"]))
	w.Must(errors.Join(err, os.WriteFile(filepath.Join(dir, "file"), content, 0o600)))
	script := `openssl() { printf '<%s>' "$4"; }; usermod() { printf %s "$2"; }; ` + strings.ReplaceAll(capi.SetPassword, "/run/root-password", filepath.Join(dir, "file"))
	w.Expect(exec.CommandContext(w.ctx, "sh", "-c", script).Output()).To(BeEquivalentTo("<" + password + ">"))
}

func TestDeletionRemovesLoadBalancersThenTheClusterThenTheRest(t *testing.T) {
	w, _ := running(t)

	// This API server plays the cluster too.
	w.Put(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "shop-kubeconfig"},
		Data: map[string][]byte{
			"value": access.Kubeconfig("shop", env.Config.Host, env.Config.CAData, pki.Pair{
				Cert: env.Config.CertData,
				Key:  env.Config.KeyData,
			}),
		},
	})

	balancer := testkit.FromYAML[corev1.Service](
		"{metadata: {name: web, finalizers: [a.test/b]}, spec: {type: LoadBalancer, ports: [{port: 80}]}}")
	cluster := w.part(capi.Cluster, "shop")
	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Put(balancer)
	w.Must(w.patch(w.Client, cluster, "{metadata: {finalizers: [a.test/b]}}"))

	for _, step := range []struct {
		held  client.Object
		words string
	}{{balancer, "Service team/web"}, {cluster, "Cluster shop to go"}} {
		w.Must(w.Settle())
		w.Expect(testkit.Condition(w.manager(), component.ConditionReconciling)).To(ContainSubstring(step.words))
		w.Expect(w.part(capi.AWSCluster, "shop").GetUID()).NotTo(BeEmpty())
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
	w, _ := running(t)
	w.Must(w.patch(w.Client, w.manager(), "{metadata: {annotations: {"+clusterv1.OrphanAnnotation+": 'true'}}}"))
	w.Must(w.Client.Delete(w.ctx, w.manager(), client.PropagationPolicy(metav1.DeletePropagationForeground)))
	next := claimOf("{metadata: {name: next}}")
	w.ask(next)
	w.approve(next)
	w.Expect(testkit.Condition(w.manager(), component.ConditionStalled)).To(HavePrefix("True NameInUse"))
	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(w.part(capi.Cluster, "shop").GetUID()).NotTo(BeEmpty())
}

func TestAHostedControlPlaneRestartsWhenACertificateChanges(t *testing.T) {
	w, _ := running(t, asHosted)
	grant, _ := key.ReadGrant(w.manager())
	at := client.ObjectKey{Namespace: hosted.NamespaceFor(rollout.IDOf(w.manager(), grant)), Name: "kube-apiserver"}
	t.Cleanup(func() {
		_ = w.Client.Delete(context.WithoutCancel(w.ctx), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: at.Namespace}})
	})

	generation := func() int64 {
		found := &appsv1.Deployment{}
		w.Must(errors.Join(w.Settle(), w.Client.Get(w.ctx, at, found)))

		return found.Generation
	}

	before := generation()

	w.Put(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: at.Namespace, Name: "etcd-client-tls"},
		Data:       map[string][]byte{"tls.crt": []byte("second")},
	})

	w.Expect(generation()).To(BeNumerically(">", before))

	before = generation()

	w.Model.configure = func(c *config.Config) {
		c.Hosted.ServiceType = corev1.ServiceTypeNodePort
		c.Hosted.NodeAddress = "nodes.test"
	}

	w.Must(w.Restart())
	w.Expect(generation()).To(Equal(before), "the cluster keeps its settings")

	w.order(clusterv1.UpdateSettingsAnnotation)
	w.Expect(generation()).To(BeNumerically(">", before), "the serving certificate has a new name")
	w.Expect(w.manager().Status.ControlPlaneEndpoint).To(HavePrefix("https://nodes.test:3"))
	w.Expect(w.alice.Get(w.ctx, client.ObjectKey{Name: "keyring"}, &corev1.Secret{})).To(MatchError(ContainSubstring("forbidden")))
}

func TestAKubeconfigSecretCannotRunAPluginOrReadAFile(t *testing.T) {
	const text = `{current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}], clusters: [{name: a, cluster: {server: "https://a.test", certificate-authority-data: YQ==}}],
		users: [{name: a, user: {tokenFile: /token, exec: {command: sh}}}]}`
	NewWithT(t).Expect(access.FromKubeconfig([]byte(text))).To(Equal(&rest.Config{
		Host:            "https://a.test",
		TLSClientConfig: rest.TLSClientConfig{CAData: []byte("a")},
	}))
}
