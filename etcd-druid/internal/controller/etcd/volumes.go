package etcd

import (
	"crypto/tls"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	configVolume = "etcd-config-file"
	runVolume    = "etcd-agent-run"
	orderVolume  = "etcd-agent-order"

	tlsMount = "/var/etcd/ssl"
	caFile   = "ca.crt"
)

// tlsVolumes name the volumes of one listener's Secrets. Peers call each other with their server certificates.
type tlsVolumes struct{ ca, server, client string }

var (
	clientTLS = tlsVolumes{ca: "etcd-ca", server: "etcd-server-tls", client: "etcd-client-tls"}
	peerTLS   = tlsVolumes{ca: "etcd-peer-ca", server: "etcd-peer-server-tls"}

	ownVolumes = []string{
		configVolume, runVolume, orderVolume,
		clientTLS.ca, clientTLS.server, clientTLS.client, peerTLS.ca, peerTLS.server, backupTLSVolume,
	}
)

func tlsFile(volume, file string) string { return path.Join(tlsMount, volume, file) }

// volumes returns the pod's volumes, and the etcd container's mounts.
func (d design) volumes() (volumes []*corev1ac.VolumeApplyConfiguration, mounts []*corev1ac.VolumeMountApplyConfiguration) {
	orders := corev1ac.DownwardAPIVolumeSource().WithItems(annotationFile(member.OrderAnnotation, member.OrderFile))
	if hasStore(d.Spec) {
		orders.WithItems(annotationFile(member.BackupRequestAnnotation, member.BackupRequestFile))
	}

	volumes = append(volumes,
		corev1ac.Volume().WithName(configVolume).WithConfigMap(corev1ac.ConfigMapVolumeSource().WithName(d.configMap())),
		corev1ac.Volume().WithName(runVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()),
		corev1ac.Volume().WithName(orderVolume).WithDownwardAPI(orders))

	mounts = append(mounts, mount(d.claimTemplate(), member.DataMount), mount(runVolume, member.RunMount), mount(orderVolume, member.OrderMount).WithReadOnly(true))

	// Only the named keys are mounted: a CA's Secret often holds its private key too.
	addSecret := func(volume, secret string, items ...*corev1ac.KeyToPathApplyConfiguration) {
		volumes = append(volumes, secretVolume(volume, secret, items...))
		mounts = append(mounts, tlsVolumeMount(volume))
	}

	addListener := func(names tlsVolumes, config *v1alpha1.TLSConfig) {
		cert := item(corev1.TLSCertKey, corev1.TLSCertKey)
		key := item(corev1.TLSPrivateKeyKey, corev1.TLSPrivateKeyKey)
		addSecret(names.ca, config.TLSCASecretRef.Name, item(*config.TLSCASecretRef.DataKey, caFile))
		addSecret(names.server, config.ServerTLSSecretRef.Name, cert, key)

		if names.client != "" && config.ClientTLSSecretRef.Name != "" {
			addSecret(names.client, config.ClientTLSSecretRef.Name, cert, key)
		}
	}

	if config := d.clientSecurity(); config != nil {
		addListener(clientTLS, config)
	}

	if config := d.peerSecurity(); config != nil {
		addListener(peerTLS, &config.TLSConfig)
	}

	return append(volumes, convertAll[corev1ac.VolumeApplyConfiguration](d.Spec.Volumes)...),
		append(mounts, convertAll[corev1ac.VolumeMountApplyConfiguration](d.Spec.Etcd.VolumeMounts)...)
}

func secretVolume(
	name, secret string, items ...*corev1ac.KeyToPathApplyConfiguration,
) *corev1ac.VolumeApplyConfiguration {
	return corev1ac.Volume().WithName(name).WithSecret(corev1ac.SecretVolumeSource().WithSecretName(secret).WithDefaultMode(0o440).WithItems(items...))
}

func tlsVolumeMount(volume string) *corev1ac.VolumeMountApplyConfiguration {
	return mount(volume, path.Join(tlsMount, volume)).WithReadOnly(true)
}

func annotationFile(annotation, file string) *corev1ac.DownwardAPIVolumeFileApplyConfiguration {
	return corev1ac.DownwardAPIVolumeFile().WithPath(file).WithFieldRef(podField("metadata.annotations['" + annotation + "']"))
}

func mount(volume, at string) *corev1ac.VolumeMountApplyConfiguration {
	return corev1ac.VolumeMount().WithName(volume).WithMountPath(at)
}

func item(key, file string) *corev1ac.KeyToPathApplyConfiguration {
	return corev1ac.KeyToPath().WithKey(key).WithPath(file)
}

// tlsConfigFor calls a member with the Secrets that its own pod mounts, which during a rollout are not
// always the spec's. It is nil for a member that serves plain text.
func (s secrets) tlsConfigFor(pod *corev1.Pod) (*tls.Config, error) {
	files := map[string]map[string][]byte{}
	for _, volume := range pod.Spec.Volumes {
		if volume.Secret == nil {
			continue
		}

		files[volume.Name] = map[string][]byte{}
		if secret := s[volume.Secret.SecretName]; secret != nil {
			for _, item := range volume.Secret.Items {
				files[volume.Name][item.Path] = secret.Data[item.Key]
			}
		}
	}

	if files[clientTLS.ca] == nil {
		return nil, nil
	}

	own, separate := files[clientTLS.client]
	if !separate {
		own = files[clientTLS.server]
	}

	config, err := member.Credentials{
		CA:         files[clientTLS.ca][caFile],
		ServerCert: files[clientTLS.server][corev1.TLSCertKey],
		Cert:       own[corev1.TLSCertKey],
		Key:        own[corev1.TLSPrivateKeyKey],
	}.TLSConfig()
	if err != nil {
		return nil, fmt.Errorf("the Secrets of spec.etcd.clientUrlTls that pod %s mounts: %w", pod.Name, err)
	}

	return config, nil
}
