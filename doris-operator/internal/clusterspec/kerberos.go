package clusterspec

import (
	"cmp"
	"context"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

const (
	kerberosField = "spec.kerberosInfo"

	krb5Dir   = "/etc/krb5"
	keytabDir = "/etc/keytab"
)

// MountKerberos mounts krb5.conf and the keytabs in a group's pods, and tells the entry point where Doris expects
// them. Call Configure on the group first.
func (r *Resolver) MountKerberos(ctx context.Context, group *nodegroup.Group, kerberos *apicommon.Kerberos) {
	if kerberos == nil || *kerberos == (apicommon.Kerberos{}) {
		return
	}

	mounts := []nodegroup.FileMount{
		{Field: kerberosField + ".krb5ConfigMap", ConfigMap: kerberos.Krb5ConfigMap, Dir: krb5Dir},
		{Field: kerberosField + ".keytabSecretName", Secret: kerberos.KeytabSecretName, Dir: keytabDir},
	}

	for _, mount := range mounts {
		if mount.ObjectName() == "" {
			continue
		}

		// The content is not needed. Reading it blocks the resource while the object is missing.
		r.readFileMount(ctx, r.Cluster.Namespace, mount)

		group.FileMounts = append(group.FileMounts, mount)
	}

	// KRB5_CONFIG is set twice. The pods get the value in StartEnv. The value in Env counts only for the revision,
	// and is the path as release 0.1.0 resolved it, without the pod's variables.
	krb5Config := group.Krb5Config(group.ConfEnv())
	krb5ConfigInRevision := group.Krb5Config(conf.Env{conf.HomeVariable: group.Home()})

	keytabPath := r.MountPath(kerberosField+".keytabPath", cmp.Or(kerberos.KeytabPath, keytabDir), group)

	group.StartEnv = append(group.StartEnv, nodegroup.EnvVar("KRB5_CONFIG", krb5Config))
	group.Env = append(group.Env,
		nodegroup.EnvVar("KRB5_MOUNT_PATH", krb5Dir),
		nodegroup.EnvVar("KRB5_CONFIG", krb5ConfigInRevision),
		nodegroup.EnvVar("KEYTAB_MOUNT_PATH", keytabDir),
		nodegroup.EnvVar("KEYTAB_FINAL_USED_PATH", keytabPath),
	)
}
