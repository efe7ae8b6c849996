package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// masters returns all the fields whose change would make Cluster API replace the masters.
func (w world) masters() string {
	spec, _, _ := unstructured.NestedMap(w.controlPlane().Object, "spec")

	return asjson.Text([]any{spec["version"], spec["kubeadmConfigSpec"], spec["machineTemplate"]})
}

// workers returns all the fields whose change would make Cluster API replace the workers.
func (w world) workers() string {
	template, _, _ := unstructured.NestedMap(w.machineDeployment().Object, "spec", "template")

	return asjson.Text(template)
}

func changeMachines(c *config.Config) {
	c.AWS.Machine = foreignkind.Fields{
		"imageLookupOrg": "210987654321",
		"rootVolume":     foreignkind.Fields{"encrypted": true},
	}
}

func changeNothing(*config.Config) {}

func TestAnEditOfTheSettingsReplacesNoMachineUntilTheClusterIsUpdated(t *testing.T) {
	for name, updateSettings := range map[string]func(world){
		"by an update claim":  func(w world) { w.update("{updateSettings: true}") },
		"by an upgrade":       func(w world) { w.update("{updatedVersion: v1.33.1}") },
		"by an administrator": func(w world) { w.annotate(clusterv1.UpdateSettingsAnnotation) },
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := newRunningWorld(t)
			masters := w.masters()
			workers := w.workers()

			w.restartWith(changeMachines)
			w.update("{updatedWorkerNum: 2}")

			w.Expect(w.masters()).To(Equal(masters))
			w.Expect(w.workers()).To(Equal(workers))
			w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix(
				"False SettingsChanged: the cluster keeps its earlier settings for aws.masterMachine, " +
					"aws.workerMachine"))

			w.Model.Stuck.Store(true)
			updateSettings(w)

			w.Expect(w.masters()).NotTo(Equal(masters))
			w.Expect(w.workers()).To(Equal(workers), "the control plane goes first")

			w.Model.Stuck.Store(false)
			w.Must(w.Settle())

			w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix("True"))
			w.Expect(w.manager().Annotations).NotTo(HaveKey(clusterv1.UpdateSettingsAnnotation))

			beEncrypted := WithTransform(asjson.Text, ContainSubstring(`"encrypted":true`))
			w.Expect(capi.AWSTemplate.List(w.ctx, w.Client)).To(And(HaveLen(2), HaveEach(beEncrypted)))
		})
	}
}

func TestNothingIsBuiltOnAWSUntilItsAPIServerCouldBeReached(t *testing.T) {
	w := newWorld(t)
	w.Put(managerOf())

	w.restartWith(func(c *config.Config) { c.AWS.Network = nil })
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True NetworkNotChosen"))
	w.Expect(capi.AWSCluster.List(w.ctx, w.Client)).To(BeEmpty())

	w.restartWith(changeNothing)
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("True PrivateAddress"))
	w.expectReady()
}

func TestAVersionThatNeverCameUpCanBeCalledOff(t *testing.T) {
	for _, replacement := range []string{"v1.33.0", "v1.33.5", "v1.34.0"} {
		t.Run(replacement, func(t *testing.T) {
			w, _ := newRunningWorld(t)
			w.Model.Stuck.Store(true)
			w.update("{updatedVersion: v1.33.55}")

			w.update("{updatedVersion: " + replacement + "}")
			w.Expect(w.masters()).To(ContainSubstring(`"` + replacement + `"`))

			w.Model.Stuck.Store(false)
			w.Must(w.Settle())
			w.Expect(w.manager().Status).To(And(HaveField("Ready", true), HaveField("Version", replacement)))

			downgrade := updateOf("back", "{updatedVersion: v1.32.0}")
			w.Expect(w.alice.Create(w.ctx, downgrade)).To(beRefusedWith("cannot be downgraded"))
		})
	}
}

func TestASecretAddOnReachesTheClusterAndNotTheTeamsNamespace(t *testing.T) {
	const cloud = `
apiVersion: v1
kind: Secret
metadata: {name: cloud}
stringData: {"${VCENTER_SERVER}.password": hunter2, place: "${VCENTER_DATACENTER}"}
`
	const cni = `{apiVersion: v1, kind: ConfigMap, metadata: {name: cni}, data: {pods: "${POD_NETWORK}"}}`

	w, _ := newRunningWorld(t, onVSphere, "{spec: {providerVsphereSpec: {vcenterDataCenter: Seoul}}}")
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

	w.restartWith(func(c *config.Config) { c.VSphere.AddOns = []string{"cni", "secret/cloud"} })
	w.Expect(w.manager().Status.Ready).To(BeFalse(), "there is no cluster to call yet")

	// Only the simulator is called at this address.
	simulated := &rest.Config{Host: "https://shop.test", TLSClientConfig: rest.TLSClientConfig{CAData: []byte("ca")}}
	w.Put(kubeconfigSecret(simulated))
	w.Must(w.Settle())
	w.expectReady()

	applied := w.Model.Workloads.Object(addons.ID{Kind: "Secret", Name: "cloud"})
	w.Expect(applied.Object["stringData"]).To(Equal(foreignkind.Fields{
		"vcenter.test.password": "hunter2",
		"place":                 "Seoul",
	}))

	var secrets corev1.SecretList
	w.Must(w.Client.List(w.ctx, &secrets, client.InNamespace(w.Namespace)))
	w.Expect(secrets.Items).To(ConsistOf(HaveField("Name", "shop-kubeconfig")))

	var configMaps corev1.ConfigMapList
	w.Must(w.Client.List(w.ctx, &configMaps, client.InNamespace(w.Namespace)))
	w.Expect(configMaps.Items).To(ConsistOf(
		HaveField("Data", HaveKeyWithValue("cni.yaml", ContainSubstring("pods: 10.0.0.0/16"))),
	))
}
