package capi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	"sigs.k8s.io/yaml"
)

const (
	kubeVIPManifestFile = "/etc/kubernetes/manifests/kube-vip.yaml"
	// The kubelet of Kubernetes 1.31 ignores hostAliases while its node has no address, so kube-vip gets a hosts file.
	kubeVIPHostsFile = "/etc/kube-vip.hosts"

	adminKubeconfig      = "/etc/kubernetes/admin.conf"
	superAdminKubeconfig = "/etc/kubernetes/super-admin.conf"
)

// addKubeVIP runs kube-vip on a master on vSphere. It holds the API server's address on whichever master leads, and
// the addresses of LoadBalancer Services.
func (s State) addKubeVIP(spec *bootstrapv1.KubeadmConfigSpec) {
	spec.Files = append(spec.Files,
		bootstrapv1.File{Path: kubeVIPHostsFile, Permissions: "0644", Content: "127.0.0.1 localhost kubernetes"},
		bootstrapv1.File{Path: kubeVIPManifestFile, Permissions: "0644", Content: s.kubeVIPManifest()},
	)

	// Until kubeadm has finished on the first master, only super-admin.conf has the rights to take kube-vip's lease.
	spec.PreKubeadmCommands = append(spec.PreKubeadmCommands, switchKubeconfig(adminKubeconfig, superAdminKubeconfig))
	spec.PostKubeadmCommands = append(spec.PostKubeadmCommands, switchKubeconfig(superAdminKubeconfig, adminKubeconfig))
}

// switchKubeconfig returns a command that changes which kubeconfig kube-vip mounts. It does so only on the first
// master, which alone has the file kubeadm.yaml.
func switchKubeconfig(from, to string) string {
	return fmt.Sprintf("if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i 's#path: %s#path: %s#' %s; fi",
		from, to, kubeVIPManifestFile)
}

func (s State) kubeVIPManifest() string {
	kubeconfig := corev1ac.HostPathVolumeSource().WithPath(adminKubeconfig)
	hosts := corev1ac.HostPathVolumeSource().WithPath(kubeVIPHostsFile).WithType(corev1.HostPathFile)

	spec := corev1ac.PodSpec().
		WithHostNetwork(true).
		WithContainers(s.kubeVIPContainer()).
		WithVolumes(
			corev1ac.Volume().WithName("kubeconfig").WithHostPath(kubeconfig),
			corev1ac.Volume().WithName("hosts").WithHostPath(hosts),
		)

	// A pod is plain data, so this cannot fail.
	text, _ := yaml.Marshal(corev1ac.Pod("kube-vip", metav1.NamespaceSystem).WithSpec(spec))

	return string(text)
}

func (s State) kubeVIPContainer() *corev1ac.ContainerApplyConfiguration {
	capabilities := corev1ac.Capabilities().WithAdd("NET_ADMIN", "NET_RAW")

	container := corev1ac.Container().
		WithName("kube-vip").
		WithImage(s.settingsOf(s.Stages.ControlPlane).KubeVIPImage).
		WithArgs("manager").
		WithSecurityContext(corev1ac.SecurityContext().WithCapabilities(capabilities)).
		WithVolumeMounts(
			corev1ac.VolumeMount().WithName("kubeconfig").WithMountPath(adminKubeconfig),
			corev1ac.VolumeMount().WithName("hosts").WithMountPath("/etc/hosts"),
		)

	environment := map[string]string{
		"address":            s.VSphere.Endpoint,
		"port":               strconv.Itoa(apiServerPort),
		"cp_enable":          "true",
		"cp_namespace":       metav1.NamespaceSystem,
		"svc_enable":         "true",
		"svc_election":       "true",
		"vip_arp":            "true",
		"vip_cidr":           "32",
		"vip_leaderelection": "true",
	}

	for _, name := range slices.Sorted(maps.Keys(environment)) {
		container.WithEnv(corev1ac.EnvVar().WithName(name).WithValue(environment[name]))
	}

	return container
}
