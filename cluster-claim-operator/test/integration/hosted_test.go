package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/golden"
)

func (w world) deployment(namespace, name string) *appsv1.Deployment {
	deployment := &appsv1.Deployment{}
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: namespace, Name: name}, deployment))

	return deployment
}

func useNodePorts(c *config.Config) {
	c.Hosted.ServiceType = corev1.ServiceTypeNodePort
	c.Hosted.NodeAddress = "nodes.test"
}

func (w world) restartWithNetworks(pods, services string) {
	networks, err := config.ParseNetworks(pods, services)
	w.Must(err)

	w.restartWith(func(c *config.Config) { c.Hosted.Networks = networks })
}

func (w world) expectNetworks(namespace, pods, services string) {
	arguments := w.deployment(namespace, "kube-controller-manager").Spec.Template.Spec.Containers[0].Args

	w.Expect(arguments).To(ContainElements("--cluster-cidr="+pods, "--service-cluster-ip-range="+services))
	w.expectReady()
}

func TestAHostedClusterKeepsItsNetworks(t *testing.T) {
	w, _ := newRunningWorld(t, asHosted)
	namespace := w.hostedNamespace()
	w.expectNetworks(namespace, "10.120.0.0/16", "10.121.0.0/16")

	w.restartWithNetworks("10.1.0.0/16", "10.2.0.0/16")
	w.Must(w.patch(w.Client, w.manager(), "{metadata: {annotations: {"+clusterv1.NetworksAnnotation+": null}}}"))
	w.Must(w.Settle())

	w.expectNetworks(namespace, "10.120.0.0/16", "10.121.0.0/16")
}

func TestAReleasedHostedClusterKeepsItsNetworks(t *testing.T) {
	w := newWorld(t)

	manager := golden.Sample[clusterManager](t, released+"manager-hosted.yaml")
	manager.UID = ""

	keyring := golden.Sample[corev1.Secret](t, released+"hosted-keyring.yaml")
	keyring.UID = ""

	namespace := namespaceNamed(keyring.Namespace)
	namespace.Annotations = map[string]string{"quartet.dev/adopt": "shop"}

	// The release gave an Etcd no quota if the administrator had configured any setting of it.
	etcd := hosted.Etcd.New()
	etcd.SetNamespace(keyring.Namespace)
	etcd.SetName("etcd")
	etcd.SetLabels(map[string]string{"app.kubernetes.io/managed-by": config.Operator})
	etcd.SetAnnotations(namespace.Annotations)

	w.Put(namespace, keyring, etcd, manager)
	w.Must(w.Settle())
	w.Must(w.reread(etcd))

	w.Expect(foreignkind.Text(etcd, "spec", "storageCapacity")).To(Equal("8Gi"))
	w.Expect(foreignkind.Text(etcd, "spec", "etcd", "quota")).
		To(BeEmpty(), "its database may be larger than the default")
	w.expectNetworks(w.hostedNamespace(), "10.244.0.0/16", "10.96.0.0/16")

	dns := w.Model.Workloads.Object(addons.ID{Kind: "Service", Namespace: "kube-system", Name: "kube-dns"})
	w.Expect(foreignkind.Text(dns, "spec", "clusterIP")).To(Equal("10.96.0.10"))
}

func TestAnOrphanThatIsTakenBackKeepsItsNetworks(t *testing.T) {
	w := newWorld(t)
	w.Put(managerOf(asHosted, settingAnnotation(clusterv1.OrphanAnnotation)))
	w.Must(w.Settle())
	namespace := w.hostedNamespace()

	w.Must(w.Client.Delete(w.ctx, w.manager()))
	w.restartWithNetworks("10.1.0.0/16", "10.2.0.0/16")

	w.Put(managerOf(asHosted))
	w.Must(w.Settle())
	w.expectNetworks(namespace, "10.120.0.0/16", "10.121.0.0/16")
}

func TestReadyFollowsTheWorkersOnceOneHasJoined(t *testing.T) {
	w, _ := newRunningWorld(t, asHosted)
	w.hostedNamespace()

	report := func(survey addons.Survey) {
		w.Model.Workloads.Report(survey)
		w.Must(w.Settle())
	}

	w.Expect(w.condition(clusterv1.ConditionRunsPods)).To(And(
		HavePrefix("False NoWorkerAddress"),
		ContainSubstring("hosted.serviceType"),
	))
	w.Expect(w.condition(clusterv1.ConditionAddOns)).To(HavePrefix("False NoneConfigured"))

	w.restartWith(useNodePorts)
	w.annotate(clusterv1.UpdateSettingsAnnotation)
	w.Expect(w.condition(clusterv1.ConditionRunsPods)).To(HavePrefix("False NoWorkers"))
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"))

	report(addons.Survey{Workers: 1})
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("False WorkersNotReady"))

	w.update("{updatedVersion: v1.34.0}")
	w.update("{updatedVersion: v1.35.0}")
	w.Expect(w.manager().Status.Version).To(Equal("v1.35.0"), "machines that are down hold up no upgrade")

	report(addons.Survey{Workers: 2, ReadyWorkers: 1})
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"))
	w.Expect(w.manager().Status.WorkerRun).To(BeEquivalentTo(1))

	report(addons.Survey{Problem: "connection refused"})
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("False APIServerNotAnswering"))

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.Settle())
	w.Expect(w.manager().Name).To(BeEmpty(), "a cluster that does not answer can be deleted")
}

func TestAHostedAddOnThatIsMissingOrMistypedStallsUntilItIsMended(t *testing.T) {
	w, _ := newRunningWorld(t, asHosted)
	w.hostedNamespace()

	publish := func(manifest string) {
		w.Put(&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: "hosted-cni"},
			Data:       map[string]string{"cni.yaml": manifest},
		})
		w.Must(w.Settle())
	}

	w.restartWith(func(c *config.Config) { c.Hosted.AddOns = []string{"hosted-cni"} })
	w.Expect(w.condition(component.ConditionStalled)).
		To(HavePrefix("True AddOnMissing: the add-on hosted-cni is no ConfigMap"))

	publish("kind: [")
	w.Expect(w.condition(component.ConditionStalled)).
		To(HavePrefix("True AddOnInvalid: an administrator has to correct key cni.yaml of ConfigMap hosted-cni"))

	publish("{apiVersion: v1, kind: ConfigMap, metadata: {name: cni}, data: {pods: '${POD_NETWORK}'}}")
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("False"))

	applied := w.Model.Workloads.Object(addons.ID{Kind: "ConfigMap", Name: "cni"})
	w.Expect(foreignkind.Text(applied, "data", "pods")).To(Equal("10.120.0.0/16"))
}

func TestAHostedControlPlaneRestartsWhenACertificateChanges(t *testing.T) {
	w, _ := newRunningWorld(t, asHosted)
	namespace := w.hostedNamespace()

	settledGeneration := func() int64 {
		w.Must(w.Settle())

		return w.deployment(namespace, "kube-apiserver").Generation
	}

	before := settledGeneration()

	w.Put(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "etcd-client-tls"},
		Data:       map[string][]byte{"tls.crt": []byte("second")},
	})
	w.Expect(settledGeneration()).To(BeNumerically(">", before))

	before = settledGeneration()

	w.restartWith(useNodePorts)
	w.Expect(settledGeneration()).To(Equal(before), "the cluster keeps its settings")

	w.annotate(clusterv1.UpdateSettingsAnnotation)
	w.Expect(settledGeneration()).To(BeNumerically(">", before), "the serving certificate has a new name")
	w.Expect(w.manager().Status.ControlPlaneEndpoint).To(HavePrefix("https://nodes.test:3"))

	w.Expect(w.alice.Get(w.ctx, client.ObjectKey{Name: "keyring"}, &corev1.Secret{})).To(beRefusedWith("forbidden"))
}
