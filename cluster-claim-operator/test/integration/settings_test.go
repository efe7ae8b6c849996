package integration_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// order sets one of the administrator's annotations.
func (w world) order(annotation string) {
	w.Must(w.patch(w.Client, w.manager(), "{metadata: {annotations: {"+annotation+": 'true'}}}"))
	w.Must(w.Settle())
}

func (w world) configure(change func(*config.Config)) {
	w.Model.configure = change
	w.Must(w.Restart())
	w.Must(w.Settle())
}

func (w world) condition(name string) string {
	return testkit.Condition(w.manager(), name)
}

// masters and workers are all that Cluster API replaces those machines for.
func (w world) masters() string {
	spec, _, _ := unstructured.NestedMap(w.part(capi.ControlPlane, "shop-control-plane").Object, "spec")

	return seal.Text([]any{spec["version"], spec["kubeadmConfigSpec"], spec["machineTemplate"]})
}

func (w world) workers() string {
	template, _, _ := unstructured.NestedMap(w.part(capi.MachineDeployment, "shop-md-0").Object, "spec", "template")

	return seal.Text(template)
}

func changeMachines(c *config.Config) {
	c.AWS.Machine = foreignkind.Fields{
		"imageLookupOrg": "210987654321",
		"rootVolume":     foreignkind.Fields{"encrypted": true},
	}
}

// hyperCloudCluster has the names and the shape of those that HyperCloud's operator makes.
const hyperCloudCluster = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  clusterNetwork: {pods: {cidrBlocks: [192.168.0.0/16]}}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: shop}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: shop-control-plane}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: shop}
spec: {region: ap-northeast-2, controlPlaneLoadBalancer: {loadBalancerType: classic}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: shop-control-plane}
spec: {template: {spec: {instanceType: t3.medium}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: shop-md-0}
spec: {template: {spec: {instanceType: t3.medium}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: shop-md-0}
spec: {template: {spec: {preKubeadmCommands: [echo theirs]}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: shop-control-plane}
spec:
  replicas: 1
  version: v1.33.0
  kubeadmConfigSpec: {postKubeadmCommands: [echo theirs]}
  machineTemplate:
    spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: shop-control-plane}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: shop-md-0}
spec:
  clusterName: shop
  replicas: 1
  selector: {}
  template:
    spec:
      clusterName: shop
      version: v1.33.0
      bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: shop-md-0}}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: shop-md-0}
`

// offeredByHyperCloud returns that cluster's objects, as its administrator has annotated them for adoption.
func offeredByHyperCloud(g Gomega) []client.Object {
	parts, err := foreignkind.Read(strings.NewReader(hyperCloudCluster))
	g.Expect(err).NotTo(HaveOccurred())

	var objects []client.Object
	for _, part := range parts {
		part.SetAnnotations(map[string]string{"quartet.dev/adopt": "shop"})
		objects = append(objects, part)
	}

	return objects
}

func TestAnEditOfTheSettingsReplacesNoMachineUntilTheClusterIsMoved(t *testing.T) {
	for name, move := range map[string]func(world){
		"by an update claim":  func(w world) { w.change("{updateSettings: true}") },
		"by an upgrade":       func(w world) { w.change("{updatedVersion: v1.33.1}") },
		"by an administrator": func(w world) { w.order(clusterv1.UpdateSettingsAnnotation) },
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := running(t)
			masters := w.masters()
			workers := w.workers()

			w.configure(changeMachines)
			w.change("{updatedWorkerNum: 2}")
			w.Expect([]string{w.masters(), w.workers()}).To(Equal([]string{masters, workers}))
			w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix(
				"False SettingsChanged: the cluster keeps its earlier settings for aws.masterMachine, " +
					"aws.workerMachine"))

			w.Model.stuck.Store(true)
			move(w)
			w.Expect(w.masters()).NotTo(Equal(masters))
			w.Expect(w.workers()).To(Equal(workers), "the control plane goes first")

			w.Model.stuck.Store(false)
			w.Must(w.Settle())
			w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix("True"))
			w.Expect(w.manager().Annotations).NotTo(HaveKey(clusterv1.UpdateSettingsAnnotation))
			w.Expect(capi.AWSTemplate.List(w.ctx, w.Client)).To(And(HaveLen(2), HaveEach(
				WithTransform(seal.Text, ContainSubstring(`"encrypted":true`)))))
		})
	}
}

// putReleased restores a manager of format version 1, with the children that the release gave it.
func (w world) putReleased(t *testing.T, name string) {
	text, err := os.ReadFile("../../testdata/v1/children-" + name + ".yaml")
	w.Must(err)

	children, err := foreignkind.Read(strings.NewReader(string(text)))
	w.Must(err)

	for _, child := range children {
		// The sample has only digests of a Secret's values.
		if child.GetKind() == "Secret" {
			continue
		}

		w.Must(w.Client.Apply(w.ctx, client.ApplyConfigurationFromUnstructured(child), client.FieldOwner(config.Operator)))
	}

	manager := golden.Sample[clusterManager](t, "../../testdata/v1/manager-"+name+".yaml")
	manager.UID = ""
	w.Put(manager)
}

func TestAnUpgradeOfTheOperatorReplacesNoMachine(t *testing.T) {
	w := newWorld(t)
	w.putReleased(t, "aws")
	masters := w.masters()
	workers := w.workers()

	w.configure(changeMachines)

	w.Expect(w.manager().Status.Ready).To(BeTrue(), "%v", w.manager().Status.PendingSteps)
	w.Expect([]string{w.masters(), w.workers()}).To(Equal([]string{masters, workers}))
	w.Expect(capi.AWSTemplate.List(w.ctx, w.Client)).To(HaveLen(2), "new machines can still be made")
	w.Expect(foreignkind.Number(w.part(capi.ControlPlane, "shop-control-plane"), "spec", "rollout", "before", "certificatesExpiryDays")).To(BeEquivalentTo(30))
	w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix("False KeptAsFound"))
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("False OpenToInternet"))

	w.configure(func(c *config.Config) { c.AWS.APIServer.AllowedCIDRs = []string{"203.0.113.0/24"} })
	w.configure(func(*config.Config) {})
	w.Expect(seal.Text(w.part(capi.AWSCluster, "shop"))).To(And(ContainSubstring("203.0.113.0/24"), Not(ContainSubstring(`"scheme"`))))
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("False NoNATGateway"))

	gateways := client.RawPatch(types.MergePatchType, []byte(`{"status": {"networkStatus": {"natGatewaysIPs": ["192.0.2.1"]}}}`))
	w.Must(w.Client.Status().Patch(w.ctx, w.part(capi.AWSCluster, "shop"), gateways))
	w.Must(w.Settle())
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("True AllowedCIDRs"))
}

func TestNothingIsBuiltOnAWSUntilItsAPIServerCouldBeReached(t *testing.T) {
	w := newWorld(t)
	w.Put(managerOf())

	w.configure(func(c *config.Config) { c.AWS.Network = nil })
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True NetworkNotChosen"))
	w.Expect(capi.AWSCluster.List(w.ctx, w.Client)).To(BeEmpty())

	w.configure(func(*config.Config) {})
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("True PrivateAddress"))
	w.Expect(w.manager().Status.Ready).To(BeTrue())
}

func TestAnUpgradeThatTheReleaseBeganEndsWithoutReplacingTheMastersAgain(t *testing.T) {
	w := newWorld(t)
	w.putReleased(t, "vsphere-upgrading")
	w.Must(w.patch(w.Client, w.part(capi.MachineDeployment, "shop-md-0"),
		"{spec: {template: {spec: {version: v1.33.0}}}}"))
	masters := w.masters()

	w.Must(w.Settle())

	w.Expect(w.manager().Status).To(And(HaveField("Ready", true), HaveField("Version", "v1.34.0")))
	w.Expect(w.masters()).To(Equal(masters))
	w.Expect(w.workers()).To(ContainSubstring("v1.34.0"))
}

func TestAdoptingAHyperCloudClusterReplacesNoMachine(t *testing.T) {
	w := newWorld(t)
	w.Put(offeredByHyperCloud(w)...)
	masters := w.masters()
	workers := w.workers()

	// The test's garbage collector must find the owner, so it has the UID of an object that exists.
	const owned = "{metadata: {ownerReferences: [{apiVersion: tmax.io/v1, kind: TemplateInstance, name: shop-x, uid: %s}]}}"
	w.Must(w.patch(w.Client, w.part(capi.Cluster, "shop"), fmt.Sprintf(owned, w.part(capi.AWSCluster, "shop").GetUID())))
	w.Put(managerOf())
	w.Must(w.Settle())
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True ForeignOwner"))

	w.Must(w.patch(w.Client, w.part(capi.Cluster, "shop"), "{metadata: {ownerReferences: null}}"))
	w.Must(w.Settle())
	w.Expect(w.manager().Status.Ready).To(BeTrue(), "%v", w.manager().Status.PendingSteps)
	w.Expect([]string{w.masters(), w.workers()}).To(Equal([]string{masters, workers}))
	w.Expect(capi.HealthCheck.List(w.ctx, w.Client)).To(BeEmpty())

	w.order(clusterv1.UpdateSettingsAnnotation)
	w.Expect(w.masters()).To(And(ContainSubstring("shop-master-"), Not(ContainSubstring("echo theirs"))))
	w.Expect(w.workers()).To(ContainSubstring("shop-worker-"))
	w.Expect(capi.HealthCheck.List(w.ctx, w.Client)).To(HaveLen(2))
	w.Expect(foreignkind.Text(w.part(capi.AWSCluster, "shop"), "spec", "controlPlaneLoadBalancer", "loadBalancerType")).To(Equal("classic"))
}

func TestAVersionThatNeverCameUpCanBeCalledOff(t *testing.T) {
	for _, way := range []string{"v1.33.0", "v1.33.5", "v1.34.0"} {
		t.Run(way, func(t *testing.T) {
			w, _ := running(t)
			w.Model.stuck.Store(true)
			w.change("{updatedVersion: v1.33.55}")

			w.change("{updatedVersion: " + way + "}")
			w.Expect(w.masters()).To(ContainSubstring(`"` + way + `"`))

			w.Model.stuck.Store(false)
			w.Must(w.Settle())
			w.Expect(w.manager().Status).To(And(HaveField("Ready", true), HaveField("Version", way)))
			w.Expect(w.alice.Create(w.ctx, updateOf("back", "{updatedVersion: v1.32.0}"))).To(MatchError(ContainSubstring("cannot be downgraded")))
		})
	}
}

func TestASecretAddOnReachesTheClusterAndNotTheTeamsNamespace(t *testing.T) {
	const cloud = `{apiVersion: v1, kind: Secret, metadata: {name: cloud}, stringData: {"${VCENTER_SERVER}.password": hunter2, place: "${VCENTER_DATACENTER}"}}`
	const cni = `{apiVersion: v1, kind: ConfigMap, metadata: {name: cni}, data: {pods: "${POD_NETWORK}"}}`

	w, _ := running(t, "spec: "+onVSphere, "{spec: {providerVsphereSpec: {vcenterDataCenter: Seoul}}}")
	w.Put(
		&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: "cloud"},
			Data:       map[string][]byte{"cloud.yaml": []byte(cloud)},
		},
		&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: "cni"},
			Data:       map[string]string{"cni.yaml": cni},
		},
	)

	w.configure(func(c *config.Config) { c.VSphere.AddOns = []string{"cni", "secret/cloud"} })
	w.Expect(w.manager().Status.Ready).To(BeFalse(), "there is no cluster to call yet")

	kubeconfig := access.Kubeconfig("shop", "https://shop.test", []byte("ca"), pki.Pair{})
	w.Put(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "shop-kubeconfig"},
		Data:       map[string][]byte{"value": kubeconfig},
	})

	w.Must(w.Settle())
	w.Expect(w.manager().Status.Ready).To(BeTrue(), "%v", w.manager().Status.PendingSteps)

	applied := w.Model.hosted.object(addons.ID{Kind: "Secret", Name: "cloud"})
	w.Expect(applied.Object["stringData"]).To(Equal(foreignkind.Fields{
		"vcenter.test.password": "hunter2",
		"place":                 "Seoul",
	}))

	var secrets corev1.SecretList
	var configMaps corev1.ConfigMapList
	w.Must(w.Client.List(w.ctx, &secrets, client.InNamespace(w.Namespace)))
	w.Must(w.Client.List(w.ctx, &configMaps, client.InNamespace(w.Namespace)))
	w.Expect(secrets.Items).To(ConsistOf(HaveField("Name", "shop-kubeconfig")))
	w.Expect(configMaps.Items).To(ConsistOf(HaveField("Data", HaveKeyWithValue("cni.yaml", ContainSubstring("pods: 10.0.0.0/16")))))
}
