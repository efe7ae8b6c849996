package etcd

import (
	"crypto/tls"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// tlsConfigFor returns the settings for calling a member, or nil if it serves plain text. It uses the Secrets that
// the member's own pod mounts, which during a rollout are not always those of the spec.
func (s secrets) tlsConfigFor(pod *corev1.Pod) (*tls.Config, error) {
	caFiles := s.mountedFiles(pod, clientCAVolume)
	if caFiles == nil {
		return nil, nil
	}

	serverFiles := s.mountedFiles(pod, serverCertVolume)

	clientFiles := s.mountedFiles(pod, clientCertVolume)
	if clientFiles == nil {
		clientFiles = serverFiles
	}

	credentials := member.Credentials{
		CA:         caFiles[caFile],
		ServerCert: serverFiles[corev1.TLSCertKey],
		Cert:       clientFiles[corev1.TLSCertKey],
		Key:        clientFiles[corev1.TLSPrivateKeyKey],
	}

	tlsConfig, err := credentials.TLSConfig()
	if err != nil {
		return nil, fmt.Errorf("the Secrets of spec.etcd.clientUrlTls that pod %s mounts: %w", pod.Name, err)
	}

	return tlsConfig, nil
}

// mountedFiles returns the files of one of a pod's Secret volumes, by name. It is nil if the pod has no such volume,
// and empty if the Secret is missing.
func (s secrets) mountedFiles(pod *corev1.Pod, volumeName string) map[string][]byte {
	for _, volume := range pod.Spec.Volumes {
		if volume.Name != volumeName || volume.Secret == nil {
			continue
		}

		files := map[string][]byte{}

		if secret := s[volume.Secret.SecretName]; secret != nil {
			for _, item := range volume.Secret.Items {
				files[item.Path] = secret.Data[item.Key]
			}
		}

		return files
	}

	return nil
}
