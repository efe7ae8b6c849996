package driverset

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

func renderSCC(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.serves[platform.SCC] || s.set.Spec.External {
		return nil, nil
	}

	var users []string
	for _, d := range s.drivers() {
		for _, part := range []string{"provisioner", "plugin"} {
			users = append(users, "system:serviceaccount:"+s.set.Namespace+":"+d.account(part))
		}
	}

	anybody := foreignkind.Fields{"type": "RunAsAny"}

	return []runtime.ApplyConfiguration{platform.SCC.Render(metav1.ObjectMeta{Name: "ocs-csi-scc"}, foreignkind.Fields{
		"users":                    users,
		"allowPrivilegedContainer": true,
		"allowedCapabilities":      []string{"SYS_ADMIN"},
		"readOnlyRootFilesystem":   false,
		"allowHostDirVolumePlugin": true,
		"allowHostNetwork":         true,
		"allowHostPID":             true,
		"allowHostPorts":           true,
		"allowHostIPC":             false,
		"runAsUser":                anybody,
		"seLinuxContext":           anybody,
		"fsGroup":                  anybody,
		"supplementalGroups":       anybody,
		"volumes":                  []string{"configMap", "emptyDir", "hostPath", "projected"},
	})}, nil
}

const (
	consoleName = "ocs-client-operator-console"
	consolePort = 9001
	// consoleConf serves the image's files, and writes only below /tmp.
	consoleConf = `pid /tmp/nginx.pid;
error_log stderr;
events {}
http {
  include /etc/nginx/mime.types;
  access_log off;
  client_body_temp_path /tmp/body;
  proxy_temp_path /tmp/proxy;
  fastcgi_temp_path /tmp/fastcgi;
  uwsgi_temp_path /tmp/uwsgi;
  scgi_temp_path /tmp/scgi;
  server {
    listen 9001 ssl;
    ssl_certificate /var/serving-cert/tls.crt;
    ssl_certificate_key /var/serving-cert/tls.key;
    root /opt/app-root/src;
    add_header Cache-Control no-cache;
  }
}
`
)

// renderConsole names its Deployment after the plugin, since OLM owns the one that Red Hat's operator comes with.
func renderConsole(s State) ([]runtime.ApplyConfiguration, error) {
	const plugin = "odf-client-console"
	namespace := s.set.Namespace

	image := s.set.Spec.Images.Console
	if image == "" || !s.serves[platform.ConsolePlugin] {
		return nil, nil
	}

	pod := corev1ac.PodSpec().WithAutomountServiceAccountToken(false).
		WithVolumes(fromConfigMap(plugin), corev1ac.Volume().WithName("certificate").WithSecret(corev1ac.SecretVolumeSource().WithSecretName(plugin))).
		WithContainers(corev1ac.Container().WithName("console").WithImage(image).WithPorts(corev1ac.ContainerPort().WithContainerPort(consolePort)).WithVolumeMounts(
			corev1ac.VolumeMount().WithName(plugin).WithMountPath("/etc/nginx/nginx.conf").WithSubPath("nginx.conf"), corev1ac.VolumeMount().WithName("certificate").WithMountPath("/var/serving-cert")))

	// The drivers have the chart's pull secrets from their ServiceAccounts, and this pod has no account of its own.
	settings := behindMesh(s.set.Spec.Console)
	settings.ImagePullSecrets = s.pullSecrets.Or(settings.ImagePullSecrets)

	return []runtime.ApplyConfiguration{
		corev1ac.ConfigMap(plugin, namespace).WithData(map[string]string{"nginx.conf": consoleConf}),
		corev1ac.Service(consoleName, namespace).WithAnnotations(map[string]string{"service.beta.openshift.io/serving-cert-secret-name": plugin}).
			WithSpec(corev1ac.ServiceSpec().WithSelector(map[string]string{"app": plugin}).WithPorts(corev1ac.ServicePort().WithName("console-port").WithPort(consolePort))),
		appsv1ac.Deployment(plugin, namespace).WithSpec(appsv1ac.DeploymentSpec().WithReplicas(1).WithSelector(selector(plugin)).WithTemplate(template(plugin, pod, settings, nil))),
		platform.ConsolePlugin.Render(metav1.ObjectMeta{Name: plugin}, foreignkind.Fields{"spec": foreignkind.Fields{
			"displayName": "Storage clients",
			"backend": foreignkind.Fields{
				"type": "Service",
				"service": foreignkind.Fields{
					"namespace": namespace,
					"name":      consoleName,
					"port":      consolePort,
					"basePath":  "/",
				},
			},
		}}),
	}, nil
}
