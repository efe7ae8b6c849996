package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// VSphere holds the settings for all clusters on vSphere.
type VSphere struct {
	// AddOns are ConfigMaps and Secrets in the operator's namespace, whose manifests are applied to each cluster.
	AddOns   []string  `json:"addOns"`
	VCenters []VCenter `json:"vCenters"`
	// Credentials is the Secret, as NAMESPACE/NAME, that the provider logs in with where there is no identity.
	Credentials  string `json:"credentials"`
	KubeVIPImage string `json:"kubeVIPImage"`
}

// VCenter is a server that the administrator's credentials may be sent to.
type VCenter struct {
	Server     string `json:"server"`
	Thumbprint string `json:"thumbprint"`
	// Identity names a VSphereClusterIdentity.
	Identity string `json:"identity"`
}

func defaultVSphere() VSphere {
	return VSphere{
		Credentials:  "capv-system/capv-manager-bootstrap-credentials",
		KubeVIPImage: "ghcr.io/kube-vip/kube-vip:v0.6.4",
	}
}

// complete checks the settings, and normalizes their spelling.
func (v *VSphere) complete() error {
	for i, vCenter := range v.VCenters {
		thumbprint, err := clusterspec.NormalizeThumbprint(vCenter.Thumbprint)
		if err != nil {
			return fmt.Errorf("vsphere.vCenters[%d].thumbprint: %w", i, err)
		}

		v.VCenters[i].Thumbprint = thumbprint
	}

	if strings.Count(v.Credentials, "/") != 1 {
		return errors.New("vsphere.credentials: must be NAMESPACE/NAME")
	}

	return checkAddOns("vsphere", v.AddOns)
}

// VCenterFor returns the allowed vCenter that a cluster names, or an error if there is none.
func (v VSphere) VCenterFor(cluster clusterspec.Cluster) (VCenter, error) {
	index := slices.IndexFunc(v.VCenters, func(allowed VCenter) bool {
		return strings.EqualFold(allowed.Server, cluster.VSphere.Server)
	})
	if index < 0 {
		return VCenter{}, clusterspec.FieldError{
			Field: "vsphere.vcenterIp",
			Text:  "is no vCenter that credentials may be sent to. An administrator can add it to vsphere.vCenters",
		}
	}

	// The administrator's thumbprint wins, so that one edit gives all clusters a new certificate.
	vCenter := v.VCenters[index]
	vCenter.Thumbprint = cmp.Or(vCenter.Thumbprint, cluster.VSphere.Thumbprint)

	if vCenter.Thumbprint == "" {
		return vCenter, clusterspec.FieldError{
			Field: "vsphere.vcenterThumbprint",
			Text:  "is missing, and without one the vCenter would not be verified",
		}
	}

	return vCenter, nil
}
