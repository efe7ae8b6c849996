package capi

import (
	"encoding/base64"
	"maps"

	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

const (
	passwordFile = "/run/root-password"
	// passwordKey is the entry in the Secret that holds the root password.
	passwordKey = "base64"
)

// SetPasswordCommand sets root's password on a new machine. It reads the password from a file, so that no part of it
// is ever run as a command. The "x" keeps the shell from dropping a line break at the end.
const SetPasswordCommand = `p=$(cat ` + passwordFile + `; echo x) && ` +
	`usermod -p "$(openssl passwd -6 -- "${p%x}")" root; ` +
	`rm -f ` + passwordFile

func (s State) vSphereClusterSpec() fields {
	spec := fields{
		"server":               s.vCenter.Server,
		"thumbprint":           s.vCenter.Thumbprint,
		"controlPlaneEndpoint": fields{"host": s.VSphere.Endpoint, "port": apiServerPort},
	}

	if s.vCenter.Identity != "" {
		spec["identityRef"] = fields{"kind": "VSphereClusterIdentity", "name": s.vCenter.Identity}
	}

	return spec
}

// vSphereMachineSpec has no thumbprint, so a machine uses the cluster's. A new certificate then replaces no machine.
func (s State) vSphereMachineSpec(image string) fields {
	device := fields{"networkName": s.VSphere.Network, "dhcp4": true}

	spec := fields{
		"server":       s.vCenter.Server,
		"template":     image,
		"cloneMode":    "fullClone",
		"numCPUs":      s.VSphere.CPUs,
		"memoryMiB":    s.VSphere.MemoryMiB,
		"diskGiB":      s.VSphere.DiskGiB,
		"datacenter":   s.VSphere.DataCenter,
		"datastore":    s.VSphere.DataStore,
		"folder":       s.VSphere.Folder,
		"resourcePool": s.VSphere.ResourcePool,
		"network":      fields{"devices": []fields{device}},
	}

	// What the claim leaves out gets vCenter's default.
	maps.DeleteFunc(spec, func(_ string, value any) bool { return value == "" })

	return spec
}

func (s State) passwordSecretName() string {
	return s.Name + "-root-password"
}

func (s State) renderRootPassword() []runtime.ApplyConfiguration {
	// If the present key cannot decrypt the password, its Secret stays as it is, because Secrets are retained.
	if s.VSphere.Password == "" || seal.IsEncrypted(s.VSphere.Password) {
		return nil
	}

	// cloud-init expands templates in a file's plain content, so the password is passed in base64.
	encoded := base64.StdEncoding.EncodeToString([]byte(s.VSphere.Password))

	secret := corev1ac.Secret(s.passwordSecretName(), s.Namespace).
		WithLabels(s.labels()).
		WithData(map[string][]byte{passwordKey: []byte(encoded)})

	return []runtime.ApplyConfiguration{secret}
}

// addVSphereNodeSetup gives a machine its host name, and root's password if the claim has one.
func (s State) addVSphereNodeSetup(spec *bootstrapv1.KubeadmConfigSpec) {
	spec.PreKubeadmCommands = append(spec.PreKubeadmCommands,
		`hostnamectl set-hostname "{{ ds.meta_data.hostname }}"`,
		`echo "127.0.0.1 {{ ds.meta_data.hostname }} {{ local_hostname }}" >>/etc/hosts`,
	)

	if s.VSphere.Password == "" {
		return
	}

	spec.PreKubeadmCommands = append(spec.PreKubeadmCommands, SetPasswordCommand)
	spec.Files = append(spec.Files, bootstrapv1.File{
		Path:        passwordFile,
		Permissions: "0600",
		Encoding:    bootstrapv1.Base64,
		ContentFrom: bootstrapv1.FileSource{
			Secret: bootstrapv1.SecretFileSource{Name: s.passwordSecretName(), Key: passwordKey},
		},
	})
}
