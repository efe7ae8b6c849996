package capi

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

const (
	apiPort      = 6443
	passwordFile = "/run/root-password"
	// SetPassword takes the password from a file, so that no part of it is ever read as a command. The x keeps a
	// final line break.
	SetPassword = `p=$(cat ` + passwordFile + `; echo x) && usermod -p "$(openssl passwd -6 -- "${p%x}")" root; rm -f ` + passwordFile

	vipManifest = "/etc/kubernetes/manifests/kube-vip.yaml"
	// The kubelet of Kubernetes 1.31 ignores hostAliases while its node has no address, so kube-vip gets a hosts file.
	vipHosts = "/etc/kube-vip.hosts"
	// Until kubeadm has finished on the first master, only super-admin.conf has the rights to take kube-vip's lease.
	whileFounding = "if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i 's#path: /etc/kubernetes/%s#path: /etc/kubernetes/%s#' " + vipManifest + "; fi"
)

func (s State) vsphereCluster() fields {
	cluster := fields{
		"server":               s.vCenter.Server,
		"thumbprint":           s.vCenter.Thumbprint,
		"controlPlaneEndpoint": fields{"host": s.VSphere.Endpoint, "port": apiPort},
	}

	if s.vCenter.Identity != "" {
		cluster["identityRef"] = fields{"kind": "VSphereClusterIdentity", "name": s.vCenter.Identity}
	}

	return cluster
}

// vsphereMachine has no thumbprint, and so takes the cluster's: a new certificate replaces no machine.
func (s State) vsphereMachine(image string) fields {
	v := s.VSphere
	machine := fields{
		"server":       s.vCenter.Server,
		"template":     image,
		"cloneMode":    "fullClone",
		"numCPUs":      v.CPUs,
		"memoryMiB":    v.MemoryMiB,
		"diskGiB":      v.DiskGiB,
		"datacenter":   v.DataCenter,
		"datastore":    v.DataStore,
		"folder":       v.Folder,
		"resourcePool": v.ResourcePool,
		"network":      fields{"devices": []fields{{"networkName": v.Network, "dhcp4": true}}},
	}

	maps.DeleteFunc(machine, func(_ string, value any) bool { return value == "" })

	return machine
}

func (s State) passwordSecret() string { return s.Name + "-root-password" }

// renderPassword encodes it once more, since cloud-init expands templates in a file's plain content.
func (s State) renderPassword() []runtime.ApplyConfiguration {
	// A password that the present key cannot open stays in its Secret, which is retained.
	if s.VSphere.Password == "" || seal.IsConcealed(s.VSphere.Password) {
		return nil
	}

	return []runtime.ApplyConfiguration{corev1ac.Secret(s.passwordSecret(), s.Namespace).WithLabels(s.metadata("").Labels).
		WithData(map[string][]byte{"base64": base64.StdEncoding.AppendEncode(nil, []byte(s.VSphere.Password))})}
}

func (s State) prepareVSphereNode(config fields, master bool) {
	var files []fields
	before := []string{`hostnamectl set-hostname "{{ ds.meta_data.hostname }}"`, `echo "127.0.0.1 {{ ds.meta_data.hostname }} {{ local_hostname }}" >>/etc/hosts`}
	if s.VSphere.Password != "" {
		before = append(before, SetPassword)

		files = append(files, fields{
			"path":        passwordFile,
			"permissions": "0600",
			"encoding":    "base64",
			"contentFrom": fields{"secret": fields{"name": s.passwordSecret(), "key": "base64"}},
		})
	}

	if master {
		files = append(files,
			fields{"path": vipHosts, "permissions": "0644", "content": "127.0.0.1 localhost kubernetes"},
			fields{"path": vipManifest, "permissions": "0644", "content": s.kubeVIP()},
		)

		before = append(before, fmt.Sprintf(whileFounding, "admin.conf", "super-admin.conf"))
		config["postKubeadmCommands"] = []string{fmt.Sprintf(whileFounding, "super-admin.conf", "admin.conf")}
	}

	config["preKubeadmCommands"] = before
	if files != nil {
		config["files"] = files
	}
}

// kubeVIP holds the API server's address on whichever master leads, and those of LoadBalancer Services.
func (s State) kubeVIP() string {
	const kubeconfig = "/etc/kubernetes/admin.conf"

	container := corev1ac.Container().
		WithName("kube-vip").
		WithImage(s.settingsOf(s.Stages.ControlPlane).KubeVIPImage).
		WithArgs("manager").
		WithSecurityContext(corev1ac.SecurityContext().WithCapabilities(corev1ac.Capabilities().WithAdd("NET_ADMIN", "NET_RAW"))).
		WithVolumeMounts(
			corev1ac.VolumeMount().WithName("kubeconfig").WithMountPath(kubeconfig),
			corev1ac.VolumeMount().WithName("hosts").WithMountPath("/etc/hosts"),
		)

	settings := map[string]string{
		"address":            s.VSphere.Endpoint,
		"port":               fmt.Sprint(apiPort),
		"cp_enable":          "true",
		"cp_namespace":       metav1.NamespaceSystem,
		"svc_enable":         "true",
		"svc_election":       "true",
		"vip_arp":            "true",
		"vip_cidr":           "32",
		"vip_leaderelection": "true",
	}

	for _, name := range slices.Sorted(maps.Keys(settings)) {
		container.WithEnv(corev1ac.EnvVar().WithName(name).WithValue(settings[name]))
	}

	pod := corev1ac.PodSpec().
		WithHostNetwork(true).
		WithContainers(container).
		WithVolumes(
			corev1ac.Volume().WithName("kubeconfig").WithHostPath(corev1ac.HostPathVolumeSource().WithPath(kubeconfig)),
			corev1ac.Volume().WithName("hosts").WithHostPath(corev1ac.HostPathVolumeSource().WithPath(vipHosts).WithType(corev1.HostPathFile)),
		)

	text, _ := yaml.Marshal(corev1ac.Pod("kube-vip", metav1.NamespaceSystem).WithSpec(pod))

	return string(text)
}
