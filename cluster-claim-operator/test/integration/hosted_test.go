package integration_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// home is the hosted cluster's namespace, which goes when the test ends.
func (w world) home(t *testing.T) string {
	return w.homeOf(t, w.manager())
}

func (w world) homeOf(t *testing.T, manager *clusterManager) string {
	grant, _ := key.ReadGrant(manager)
	home := hosted.NamespaceFor(rollout.IDOf(manager, grant))

	t.Cleanup(func() {
		_ = w.Client.Delete(context.WithoutCancel(w.ctx), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}})
	})

	return home
}

func (w world) reconfigure(change func(*config.Hosted)) {
	w.Model.configure = func(c *config.Config) { change(&c.Hosted) }
	w.Must(w.Restart())
	w.Must(w.Settle())
}

func (w world) useNetworks(pods, services string) {
	networks, err := config.ParseNetworks(pods, services)
	w.Must(err)

	w.reconfigure(func(h *config.Hosted) { h.Networks = networks })
}

func (w world) expectNetworks(home, pods, services string) {
	controllers := &appsv1.Deployment{}
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: home, Name: "kube-controller-manager"}, controllers))

	w.Expect(controllers.Spec.Template.Spec.Containers[0].Args).
		To(ContainElements("--cluster-cidr="+pods, "--service-cluster-ip-range="+services))
	w.Expect(w.manager().Status.Ready).To(BeTrue(), "%v", w.manager().Status.PendingSteps)
}

func TestAHostedClusterKeepsItsNetworks(t *testing.T) {
	w, _ := running(t, asHosted)
	home := w.home(t)
	w.expectNetworks(home, "10.120.0.0/16", "10.121.0.0/16")

	w.useNetworks("10.1.0.0/16", "10.2.0.0/16")
	w.Must(w.patch(w.Client, w.manager(), "{metadata: {annotations: {"+seal.NetworksAnnotation+": null}}}"))
	w.Must(w.Settle())
	w.expectNetworks(home, "10.120.0.0/16", "10.121.0.0/16")
}

func TestAReleasedHostedClusterKeepsItsNetworks(t *testing.T) {
	w := newWorld(t)
	restored := golden.Sample[clusterManager](t, "../../testdata/v1/manager-hosted.yaml")
	restored.UID = ""

	keyring := golden.Sample[corev1.Secret](t, "../../testdata/v1/hosted-keyring.yaml")
	keyring.UID = ""

	// An Etcd that had a setting of the administrator's had no quota.
	etcd := hosted.Etcd.New()
	etcd.SetNamespace(keyring.Namespace)
	etcd.SetName("etcd")
	etcd.SetLabels(map[string]string{"app.kubernetes.io/managed-by": config.Operator})
	etcd.SetAnnotations(map[string]string{"quartet.dev/adopt": "shop"})

	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:        keyring.Namespace,
		Annotations: etcd.GetAnnotations(),
	}}

	w.Put(home, keyring, etcd, restored)
	w.Must(w.Settle())
	w.Must(w.Client.Get(w.ctx, client.ObjectKeyFromObject(etcd), etcd))
	w.Expect(foreignkind.Text(etcd, "spec", "storageCapacity")).To(Equal("8Gi"))
	w.Expect(foreignkind.Text(etcd, "spec", "etcd", "quota")).To(BeEmpty(),
		"its database may be larger than the default")
	w.expectNetworks(w.home(t), "10.244.0.0/16", "10.96.0.0/16")

	dns := w.Model.hosted.object(addons.ID{Kind: "Service", Namespace: "kube-system", Name: "kube-dns"})
	w.Expect(foreignkind.Text(dns, "spec", "clusterIP")).To(Equal("10.96.0.10"))
}

func TestAnOrphanThatIsTakenBackKeepsItsNetworks(t *testing.T) {
	w := newWorld(t)
	w.Put(managerOf(asHosted, "{metadata: {annotations: {"+clusterv1.OrphanAnnotation+": 'true'}}}"))
	w.Must(w.Settle())
	home := w.home(t)

	w.Must(w.Client.Delete(w.ctx, w.manager()))
	w.useNetworks("10.1.0.0/16", "10.2.0.0/16")

	w.Put(managerOf(asHosted))
	w.Must(w.Settle())
	w.expectNetworks(home, "10.120.0.0/16", "10.121.0.0/16")
}

func TestReadyFollowsTheWorkersOnceOneHasJoined(t *testing.T) {
	w, _ := running(t, asHosted)
	w.home(t)
	condition := func(name string) string { return testkit.Condition(w.manager(), name) }

	finds := func(survey addons.Survey) {
		w.Model.hosted.report(survey)
		w.Must(w.Settle())
	}

	w.Expect(condition(clusterv1.ConditionRunsPods)).To(And(HavePrefix("False NoWorkerAddress"), ContainSubstring("hosted.serviceType")))
	w.Expect(condition(clusterv1.ConditionAddOns)).To(HavePrefix("False NoneConfigured"))

	w.reconfigure(func(h *config.Hosted) {
		h.ServiceType = corev1.ServiceTypeNodePort
		h.NodeAddress = "nodes.test"
	})

	w.order(clusterv1.UpdateSettingsAnnotation)
	w.Expect(condition(clusterv1.ConditionRunsPods)).To(HavePrefix("False NoWorkers"))
	w.Expect(condition(component.ConditionReady)).To(HavePrefix("True"))

	finds(addons.Survey{Workers: 1})
	w.Expect(condition(component.ConditionReady)).To(HavePrefix("False WorkersNotReady"))

	w.change("{updatedVersion: v1.34.0}")
	w.change("{updatedVersion: v1.35.0}")
	w.Expect(w.manager().Status.Version).To(Equal("v1.35.0"), "machines that are down hold up no upgrade")

	finds(addons.Survey{Workers: 2, ReadyWorkers: 1})
	w.Expect(condition(component.ConditionReady)).To(HavePrefix("True"))
	w.Expect(w.manager().Status.WorkerRun).To(BeEquivalentTo(1))

	finds(addons.Survey{Problem: "connection refused"})
	w.Expect(condition(component.ConditionReady)).To(HavePrefix("False APIServerNotAnswering"))

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(w.manager().Name).To(BeEmpty(), "a cluster that does not answer can be deleted")
}

func TestAHostedAddOnThatIsMissingOrMistypedStallsUntilItIsMended(t *testing.T) {
	w, _ := running(t, asHosted)
	w.home(t)
	stalled := func() string { return testkit.Condition(w.manager(), component.ConditionStalled) }

	publish := func(text string) {
		w.Put(&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: "hosted-cni"},
			Data:       map[string]string{"cni.yaml": text},
		})

		w.Must(w.Settle())
	}

	w.reconfigure(func(h *config.Hosted) { h.AddOns = []string{"hosted-cni"} })
	w.Expect(stalled()).To(HavePrefix("True AddOnMissing: the add-on hosted-cni is no ConfigMap"))

	publish("kind: [")
	w.Expect(stalled()).To(HavePrefix(
		"True AddOnInvalid: an administrator has to correct key cni.yaml of ConfigMap hosted-cni"))

	publish("{apiVersion: v1, kind: ConfigMap, metadata: {name: cni}, data: {pods: '${POD_NETWORK}'}}")
	w.Expect(stalled()).To(HavePrefix("False"))

	applied := w.Model.hosted.object(addons.ID{Kind: "ConfigMap", Name: "cni"})
	w.Expect(foreignkind.Text(applied, "data", "pods")).To(Equal("10.120.0.0/16"))
}
