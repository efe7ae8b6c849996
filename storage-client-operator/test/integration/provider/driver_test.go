package provider_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/container-storage-interface/spec/lib/go/csi"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testenv"
)

const nodeName = "node-1"

// driver is one of the two CSI drivers, as the operator has rendered it: the real csi-provisioner under the chart's
// account, and the plugin behind it. The test acts as the other sidecars, the kubelet and the volume binder.
type driver struct {
	*site
	ctx        context.Context
	class      *storagev1.StorageClass
	controller csi.ControllerClient
	// configDir takes the place of the mounted ConfigMap.
	configDir string
}

// reportDriversReady acts as the Kubernetes controllers that would report on the drivers' pods.
func (s *site) reportDriversReady() {
	const (
		deploymentStatus = `{"status": {"replicas": 2, "readyReplicas": 2, "availableReplicas": 2}}`
		daemonSetStatus  = `{"status": {"desiredNumberScheduled": 1, "numberReady": 1}}`
	)

	report := func(workload client.Object, name, patch string) {
		workload.SetNamespace(s.clientRelease.Namespace)
		workload.SetName(name)

		// The operator may not have created the workload yet.
		s.Eventually(func() error {
			return s.api.Status().Patch(s.t.Context(), workload, mergePatch(patch))
		}).Should(Succeed())
	}

	for _, name := range []string{"csi-rbdplugin", "csi-cephfsplugin"} {
		report(&appsv1.Deployment{}, name+"-provisioner", deploymentStatus)
		report(&appsv1.DaemonSet{}, name, daemonSetStatus)
	}
}

// registerNode adds a node whose plugins report no topology, like those of ceph-csi without --domainlabels.
func (s *site) registerNode(driverNames ...string) {
	registration := &storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: nodeName}}
	for _, name := range driverNames {
		entry := storagev1.CSINodeDriver{Name: name, NodeID: nodeName}
		registration.Spec.Drivers = append(registration.Spec.Drivers, entry)
	}

	s.create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}})
	s.create(registration)
}

// startDriver runs the provisioner Deployment of the driver "rbd" or "cephfs", until the site's test ends.
func (s *site) startDriver(driverType, className string) driver {
	d := driver{site: s, ctx: s.t.Context(), class: &storagev1.StorageClass{}, configDir: s.t.TempDir()}
	s.readAtClient(className, d.class)
	d.writeConfigFile()

	pluginName := "csi-" + driverType + "plugin"

	deployment := &appsv1.Deployment{}
	s.readAtClient(pluginName+"-provisioner", deployment)
	pod := deployment.Spec.Template.Spec

	running := d.startPlugin(*pods.Container(&pod, pluginName))
	d.controller = csi.NewControllerClient(running)

	// In a pod, the provisioner would find its namespace and its credentials by itself.
	args := slices.Concat(pods.Container(&pod, "csi-provisioner").Args, []string{
		"--csi-address=" + running.socket,
		"--leader-election-namespace=" + s.clientRelease.Namespace,
	})

	testenv.Run(s.t, s.credentialsOf(pod.ServiceAccountName), testenv.Program(s.t, "csi-provisioner"), args...)

	return d
}

func (d driver) writeConfigFile() {
	configMap := &corev1.ConfigMap{}
	d.readAtClient("ceph-csi-configs", configMap)

	file := filepath.Join(d.configDir, "config.json")
	d.Expect(os.WriteFile(file, []byte(configMap.Data["config.json"]), 0o644)).To(Succeed())
}

func (d driver) startPlugin(container corev1.Container) plugin {
	simulator := filepath.Join(d.binDir, "cephcsi")

	return startPlugin(d.t, simulator, container, d.configDir)
}

// credentialsOf returns a connection to the API server as one of the chart's ServiceAccounts.
func (s *site) credentialsOf(accountName string) *rest.Config {
	account := &corev1.ServiceAccount{}
	s.readAtClient(accountName, account)

	token := &authenticationv1.TokenRequest{}
	s.Expect(s.api.SubResource("token").Create(s.t.Context(), account, token)).To(Succeed())

	config := rest.AnonymousClientConfig(s.env.Config)
	config.BearerToken = token.Status.Token

	return config
}

// secret returns the Secret that the driver's class names for a purpose.
func (d driver) secret(purpose string) map[string]string {
	return d.secretOfClass(d.class, purpose)
}
