package etcd

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/convert"
)

// The volumes that the operator adds to a member's pod.
const (
	configVolume = "etcd-config-file"
	runVolume    = "etcd-agent-run"
	orderVolume  = "etcd-agent-order"

	clientCAVolume   = "etcd-ca"
	serverCertVolume = "etcd-server-tls"
	clientCertVolume = "etcd-client-tls"

	peerCAVolume   = "etcd-peer-ca"
	peerCertVolume = "etcd-peer-server-tls"

	backupCertVolume = "backup-restore-server-tls"
)

var operatorVolumes = []string{
	configVolume, runVolume, orderVolume,
	clientCAVolume, serverCertVolume, clientCertVolume,
	peerCAVolume, peerCertVolume,
	backupCertVolume,
}

const (
	// tlsMountRoot has one directory for each TLS volume.
	tlsMountRoot = "/var/etcd/ssl"
	caFile       = "ca.crt"
	tlsFileMode  = 0o440
)

// volumes returns the pod's volumes, except for those that only the backup container needs.
func (d desiredCluster) volumes() []*corev1ac.VolumeApplyConfiguration {
	configMap := corev1ac.ConfigMapVolumeSource().WithName(d.configMapName())

	// The kubelet writes the operator's orders from the pod's annotations into these files.
	orders := corev1ac.DownwardAPIVolumeSource().WithItems(annotationFile(member.OrderAnnotation, member.OrderFile))
	if hasStore(d.Spec) {
		orders.WithItems(annotationFile(member.BackupRequestAnnotation, member.BackupRequestFile))
	}

	agentVolumes := []*corev1ac.VolumeApplyConfiguration{
		corev1ac.Volume().WithName(configVolume).WithConfigMap(configMap),
		corev1ac.Volume().WithName(runVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()),
		corev1ac.Volume().WithName(orderVolume).WithDownwardAPI(orders),
	}

	usersVolumes := convert.Must[[]*corev1ac.VolumeApplyConfiguration](d.Spec.Volumes)

	return slices.Concat(agentVolumes, d.clientTLSVolumes(), d.peerTLSVolumes(), usersVolumes)
}

func (d desiredCluster) clientTLSVolumes() []*corev1ac.VolumeApplyConfiguration {
	config := d.clientTLS()
	if config == nil {
		return nil
	}

	volumes := []*corev1ac.VolumeApplyConfiguration{
		caVolume(clientCAVolume, config.TLSCASecretRef),
		keyPairVolume(serverCertVolume, config.ServerTLSSecretRef.Name),
	}

	if name := config.ClientTLSSecretRef.Name; name != "" {
		volumes = append(volumes, keyPairVolume(clientCertVolume, name))
	}

	return volumes
}

func (d desiredCluster) peerTLSVolumes() []*corev1ac.VolumeApplyConfiguration {
	config := d.peerTLS()
	if config == nil {
		return nil
	}

	return []*corev1ac.VolumeApplyConfiguration{
		caVolume(peerCAVolume, config.TLSCASecretRef),
		keyPairVolume(peerCertVolume, config.ServerTLSSecretRef.Name),
	}
}

// caVolume holds only the CA's certificates. Its Secret often has the CA's private key too.
func caVolume(name string, secret v1alpha1.SecretReference) *corev1ac.VolumeApplyConfiguration {
	return secretVolume(name, secret.Name, corev1ac.KeyToPath().WithKey(*secret.DataKey).WithPath(caFile))
}

func keyPairVolume(name, secretName string) *corev1ac.VolumeApplyConfiguration {
	return secretVolume(name, secretName,
		corev1ac.KeyToPath().WithKey(corev1.TLSCertKey).WithPath(corev1.TLSCertKey),
		corev1ac.KeyToPath().WithKey(corev1.TLSPrivateKeyKey).WithPath(corev1.TLSPrivateKeyKey),
	)
}

func secretVolume(
	name, secretName string, items ...*corev1ac.KeyToPathApplyConfiguration,
) *corev1ac.VolumeApplyConfiguration {
	secret := corev1ac.SecretVolumeSource().WithSecretName(secretName).WithDefaultMode(tlsFileMode).WithItems(items...)

	return corev1ac.Volume().WithName(name).WithSecret(secret)
}

func annotationFile(annotation, file string) *corev1ac.DownwardAPIVolumeFileApplyConfiguration {
	return corev1ac.DownwardAPIVolumeFile().
		WithPath(file).
		WithFieldRef(podField("metadata.annotations['" + annotation + "']"))
}

func mount(volume, mountPath string) *corev1ac.VolumeMountApplyConfiguration {
	return corev1ac.VolumeMount().WithName(volume).WithMountPath(mountPath)
}

func tlsMount(volume string) *corev1ac.VolumeMountApplyConfiguration {
	return mount(volume, path.Join(tlsMountRoot, volume)).WithReadOnly(true)
}

func tlsMounts(volumes []*corev1ac.VolumeApplyConfiguration) []*corev1ac.VolumeMountApplyConfiguration {
	var mounts []*corev1ac.VolumeMountApplyConfiguration
	for _, volume := range volumes {
		mounts = append(mounts, tlsMount(*volume.Name))
	}

	return mounts
}

// tlsFile returns the path that a file of a TLS volume has inside a container.
func tlsFile(volume, file string) string {
	return path.Join(tlsMountRoot, volume, file)
}
