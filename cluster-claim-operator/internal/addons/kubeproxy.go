package addons

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

const (
	kubeProxyName = "kube-proxy"
	kubeProxyDir  = "/var/lib/kube-proxy"
)

func kubeProxy(settings Settings) []runtime.ApplyConfiguration {
	configuration := toYAML(kubeProxyConfiguration(settings))
	kubeconfig := toYAML(kubeProxyKubeconfig(settings))

	return []runtime.ApplyConfiguration{
		corev1ac.ServiceAccount(kubeProxyName, metav1.NamespaceSystem),
		bindClusterRole(kubeProxyName, "system:node-proxier", systemAccount(kubeProxyName)),
		corev1ac.ConfigMap(kubeProxyName, metav1.NamespaceSystem).WithData(map[string]string{
			"config.conf":     configuration,
			"kubeconfig.conf": kubeconfig,
		}),
		daemonSet(kubeProxyName, configuration+kubeconfig, kubeProxyPod(settings)),
	}
}

func kubeProxyConfiguration(settings Settings) fields {
	return fields{
		"apiVersion":       "kubeproxy.config.k8s.io/v1alpha1",
		"kind":             "KubeProxyConfiguration",
		"clientConnection": fields{"kubeconfig": kubeProxyDir + "/kubeconfig.conf"},
		"clusterCIDR":      settings.Networks.Pods.String(),
		"mode":             "iptables",
		// Zero leaves the kernel's limit alone. A worker that is a container may not set it, and
		// kube-proxy would exit.
		"conntrack": fields{"maxPerCore": 0},
	}
}

// kubeProxyKubeconfig names the real endpoint, since the Service address works only once kube-proxy runs.
func kubeProxyKubeconfig(settings Settings) fields {
	const name = "hosted"

	cluster := fields{
		"server":                "https://" + settings.endpoint(),
		"certificate-authority": accountDir + "/ca.crt",
	}

	return fields{
		"apiVersion":      "v1",
		"kind":            "Config",
		"clusters":        []fields{{"name": name, "cluster": cluster}},
		"users":           []fields{{"name": name, "user": fields{"tokenFile": accountDir + "/token"}}},
		"contexts":        []fields{{"name": name, "context": fields{"cluster": name, "user": name}}},
		"current-context": name,
	}
}

func kubeProxyPod(settings Settings) *corev1ac.PodSpecApplyConfiguration {
	const (
		lockPath    = "/run/xtables.lock"
		modulesPath = "/lib/modules"
	)

	container := corev1ac.Container().
		WithName(kubeProxyName).
		WithImage(settings.KubeProxyImage).
		WithCommand("kube-proxy", "--config="+kubeProxyDir+"/config.conf", "--hostname-override=$(NODE_NAME)").
		WithEnv(envFromField("NODE_NAME", "spec.nodeName")).
		WithResources(requests("20m", "32Mi")).
		WithSecurityContext(corev1ac.SecurityContext().WithPrivileged(true)).
		WithVolumeMounts(
			mount(kubeProxyName, kubeProxyDir),
			mount("iptables-lock", lockPath),
			mount("kernel-modules", modulesPath).WithReadOnly(true),
		)

	lock := corev1ac.HostPathVolumeSource().WithPath(lockPath).WithType(corev1.HostPathFileOrCreate)
	modules := corev1ac.HostPathVolumeSource().WithPath(modulesPath)

	return corev1ac.PodSpec().
		WithHostNetwork(true).
		WithServiceAccountName(kubeProxyName).
		WithContainers(container).
		WithVolumes(
			configMapVolume(kubeProxyName),
			corev1ac.Volume().WithName("iptables-lock").WithHostPath(lock),
			corev1ac.Volume().WithName("kernel-modules").WithHostPath(modules),
		)
}
