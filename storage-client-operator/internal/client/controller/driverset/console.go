package driverset

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	// consolePluginName is also the name of the plugin's Deployment, ConfigMap and Secret. The Deployment cannot have
	// the Service's name, because OLM owns a Deployment of that name where Red Hat's operator has been installed.
	consolePluginName  = "odf-client-console"
	consoleServiceName = "ocs-client-operator-console"
	consolePort        = 9001

	// consoleNginxConfig serves the image's files, and writes only below /tmp.
	consoleNginxConfig = `pid /tmp/nginx.pid;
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

// renderConsole renders the plugin for OpenShift's web console, if the settings name an image for it.
func renderConsole(state State) ([]runtime.ApplyConfiguration, error) {
	if state.set.Spec.Images.Console == "" || !state.serves[platform.ConsolePlugin] {
		return nil, nil
	}

	namespace := state.set.Namespace
	configMap := corev1ac.ConfigMap(consolePluginName, namespace).
		WithData(map[string]string{"nginx.conf": consoleNginxConfig})

	return []runtime.ApplyConfiguration{
		configMap,
		consoleService(namespace),
		consoleDeployment(state),
		consolePlugin(namespace),
	}, nil
}

func consoleService(namespace string) runtime.ApplyConfiguration {
	spec := corev1ac.ServiceSpec().
		WithSelector(appLabel(consolePluginName)).
		WithPorts(corev1ac.ServicePort().WithName("console-port").WithPort(consolePort))

	// OpenShift creates a Secret of that name, with a certificate for the Service.
	annotations := map[string]string{"service.beta.openshift.io/serving-cert-secret-name": consolePluginName}

	return corev1ac.Service(consoleServiceName, namespace).WithAnnotations(annotations).WithSpec(spec)
}

func consoleDeployment(state State) runtime.ApplyConfiguration {
	const certificateVolume = "certificate"

	nginx := corev1ac.Container().
		WithName("console").
		WithImage(state.set.Spec.Images.Console).
		WithPorts(corev1ac.ContainerPort().WithContainerPort(consolePort)).
		WithVolumeMounts(
			volumeMount(consolePluginName, "/etc/nginx/nginx.conf").WithSubPath("nginx.conf"),
			volumeMount(certificateVolume, "/var/serving-cert"),
		)

	certificate := corev1ac.Volume().
		WithName(certificateVolume).
		WithSecret(corev1ac.SecretVolumeSource().WithSecretName(consolePluginName))

	pod := corev1ac.PodSpec().
		WithAutomountServiceAccountToken(false).
		WithVolumes(configMapVolume(consolePluginName), certificate).
		WithContainers(nginx)

	// The drivers get the chart's pull secrets from their ServiceAccounts. This pod has no account of its own.
	settings := withMeshAnnotations(state.set.Spec.Console)
	settings.ImagePullSecrets = state.pullSecrets.Or(settings.ImagePullSecrets)

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(1).
		WithSelector(appSelector(consolePluginName)).
		WithTemplate(newPodTemplate(consolePluginName, pod, settings, nil))

	return appsv1ac.Deployment(consolePluginName, state.set.Namespace).WithSpec(spec)
}

func consolePlugin(namespace string) runtime.ApplyConfiguration {
	spec := foreignkind.Fields{
		"displayName": "Storage clients",
		"backend": foreignkind.Fields{
			"type": "Service",
			"service": foreignkind.Fields{
				"namespace": namespace,
				"name":      consoleServiceName,
				"port":      consolePort,
				"basePath":  "/",
			},
		},
	}

	return platform.ConsolePlugin.Render(metav1.ObjectMeta{Name: consolePluginName}, foreignkind.Fields{"spec": spec})
}
