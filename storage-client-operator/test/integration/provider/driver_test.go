package provider_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/container-storage-interface/spec/lib/go/csi"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const nodeName = "node-1"

// driver is one of the two as the operator has rendered it: the real csi-provisioner under the chart's
// account, and the plugin behind it. The test plays the other sidecars, the kubelet and the volume binder.
type driver struct {
	*site
	ctx        context.Context
	class      *storagev1.StorageClass
	controller csi.ControllerClient
	// configDir stands for the mounted ConfigMap.
	configDir string
}

// reportDriversReady plays the controllers that would report on the drivers' pods.
func (s *site) reportDriversReady() {
	const (
		deployment = `{"status": {"replicas": 2, "readyReplicas": 2, "availableReplicas": 2}}`
		daemonSet  = `{"status": {"desiredNumberScheduled": 1, "numberReady": 1}}`
	)

	report := func(object client.Object, name, status string) {
		object.SetNamespace(s.tenant.Namespace)
		object.SetName(name)
		s.Eventually(func() error {
			return s.api.Status().Patch(s.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(status)))
		}).Should(Succeed())
	}

	for _, name := range []string{"csi-rbdplugin", "csi-cephfsplugin"} {
		report(&appsv1.Deployment{}, name+"-provisioner", deployment)
		report(&appsv1.DaemonSet{}, name, daemonSet)
	}
}

// registerNode adds a node whose plugins report no topology, as ceph-csi's do without --domainlabels.
func (s *site) registerNode(drivers ...string) {
	registration := &storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: nodeName}}
	for _, name := range drivers {
		registration.Spec.Drivers = append(registration.Spec.Drivers, storagev1.CSINodeDriver{Name: name, NodeID: nodeName})
	}

	s.Expect(s.api.Create(s.t.Context(), testkit.FromYAML[corev1.Node]("metadata: {name: "+nodeName+"}"))).To(Succeed())
	s.Expect(s.api.Create(s.t.Context(), registration)).To(Succeed())
}

// within returns the site as a subtest sees it.
func (s *site) within(t *testing.T) *site {
	inner := *s
	inner.t = t
	inner.WithT = NewWithT(t)
	inner.DurationBundle = s.DurationBundle

	return &inner
}

func (s *site) readAtTenant(name string, into client.Object) {
	s.t.Helper()
	s.Expect(s.api.Get(s.t.Context(), client.ObjectKey{Namespace: s.tenant.Namespace, Name: name}, into)).To(Succeed())
}

// startDriver runs the provisioner Deployment of the driver of that kind, for the length of the site's test.
func (s *site) startDriver(kind, className string) driver {
	d := driver{site: s, ctx: s.t.Context(), class: &storagev1.StorageClass{}, configDir: s.t.TempDir()}
	s.readAtTenant(className, d.class)

	config := &corev1.ConfigMap{}
	s.readAtTenant("ceph-csi-configs", config)
	file := filepath.Join(d.configDir, "config.json")
	s.Expect(os.WriteFile(file, []byte(config.Data["config.json"]), 0o644)).To(Succeed())

	deployment := &appsv1.Deployment{}
	s.readAtTenant("csi-"+kind+"plugin-provisioner", deployment)
	pod := deployment.Spec.Template.Spec

	running := d.startPlugin(containerOf(pod, "csi-"+kind+"plugin"))
	d.controller = csi.NewControllerClient(running)

	// In a pod, the provisioner would find its namespace and its credentials by itself.
	args := slices.Concat(containerOf(pod, "csi-provisioner").Args, []string{
		"--csi-address=" + running.socket,
		"--leader-election-namespace=" + s.tenant.Namespace,
	})

	testenv.Run(s.t, s.accountOf(pod), testenv.Program(s.t, "csi-provisioner"), args...)

	return d
}

func (d driver) startPlugin(container corev1.Container) plugin {
	return startPlugin(d.t, filepath.Join(d.programs, "cephcsi"), container, d.configDir)
}

func containerOf(pod corev1.PodSpec, name string) corev1.Container {
	return pod.Containers[slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == name })]
}

func (s *site) accountOf(pod corev1.PodSpec) *rest.Config {
	account := &corev1.ServiceAccount{}
	s.readAtTenant(pod.ServiceAccountName, account)

	token := &authenticationv1.TokenRequest{}
	s.Expect(s.api.SubResource("token").Create(s.t.Context(), account, token)).To(Succeed())

	config := rest.AnonymousClientConfig(s.env.Config)
	config.BearerToken = token.Status.Token

	return config
}

// secret returns the one that the class names for a purpose, as a sidecar would pass it on.
func (d driver) secret(purpose string) map[string]string {
	stored := &corev1.Secret{}
	d.readAtTenant(d.class.Parameters["csi.storage.k8s.io/"+purpose+"-secret-name"], stored)

	values := map[string]string{}
	for key, value := range stored.Data {
		values[key] = string(value)
	}

	return values
}
