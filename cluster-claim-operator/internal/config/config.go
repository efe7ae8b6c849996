// Package config is what the administrator decides, and no claim can.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/shared/convert"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// Operator is the program's name.
const Operator = "cluster-claim-operator"

// Config is the file that --config names, and the flags.
type Config struct {
	// Namespace is the operator's own.
	Namespace string `json:"-"`
	AutoAdmit bool   `json:"-"`

	AWS     AWS     `json:"aws"`
	VSphere VSphere `json:"vsphere"`
	Hosted  Hosted  `json:"hosted"`
}

// VSphere is for all clusters there.
type VSphere struct {
	AddOns   []string  `json:"addOns"`
	VCenters []VCenter `json:"vCenters"`
	// Credentials is the Secret, as NAMESPACE/NAME, that the provider logs in with where there is no identity.
	Credentials  string `json:"credentials"`
	KubeVIPImage string `json:"kubeVIPImage"`
}

// VCenter is one that credentials may be sent to.
type VCenter struct {
	Server     string `json:"server"`
	Thumbprint string `json:"thumbprint"`
	// Identity names a VSphereClusterIdentity.
	Identity string `json:"identity"`
}

// Parse fills in the defaults.
func Parse(text []byte) (Config, error) {
	c := Config{
		VSphere: VSphere{
			Credentials:  "capv-system/capv-manager-bootstrap-credentials",
			KubeVIPImage: "ghcr.io/kube-vip/kube-vip:v0.6.4",
		},
		Hosted: defaultHosted(),
	}

	if err := checkValues(text); err != nil {
		return c, err
	}

	if err := yaml.UnmarshalStrict(text, &c); err != nil {
		return c, err
	}

	for i, given := range c.VSphere.VCenters {
		var err error
		c.VSphere.VCenters[i].Thumbprint, err = clusterspec.Thumbprint(given.Thumbprint)
		if err != nil {
			return c, fmt.Errorf("vsphere.vCenters[%d].thumbprint: %w", i, err)
		}
	}

	if strings.Count(c.VSphere.Credentials, "/") != 1 {
		return c, errors.New("vsphere.credentials: must be NAMESPACE/NAME")
	}

	if err := cmp.Or(c.AWS.check(), checkAddOns("vsphere", c.VSphere.AddOns), c.Hosted.complete()); err != nil {
		return c, err
	}

	return c, nil
}

// checkValues looks only at hosted.pods, which has Kubernetes' own types and so quantities.
func checkValues(text []byte) error {
	type file struct {
		Hosted struct {
			Pods Pods `json:"pods"`
		} `json:"hosted"`
	}

	object, err := yaml.YAMLToJSON(text)
	if err != nil {
		return err
	}

	faults, err := convert.Faults[file](object)
	if err != nil || len(faults) == 0 {
		return err
	}

	return errors.New(faults[0])
}

// VCenterFor returns how a cluster's vCenter is reached. The administrator's thumbprint wins, so that one edit
// follows a new certificate for all clusters.
func (v VSphere) VCenterFor(cluster clusterspec.Cluster) (VCenter, error) {
	i := slices.IndexFunc(v.VCenters, func(allowed VCenter) bool { return strings.EqualFold(allowed.Server, cluster.VSphere.Server) })
	if i < 0 {
		return VCenter{}, clusterspec.Fault{
			Field: "vsphere.vcenterIp",
			Text:  "is no vCenter that credentials may be sent to. An administrator can add it to vsphere.vCenters",
		}
	}

	found := v.VCenters[i]
	found.Thumbprint = cmp.Or(found.Thumbprint, cluster.VSphere.Thumbprint)
	if found.Thumbprint == "" {
		return found, clusterspec.Fault{
			Field: "vsphere.vcenterThumbprint",
			Text:  "is missing, and without one the vCenter would not be verified",
		}
	}

	return found, nil
}

// Check finds what is wrong with a cluster, here.
func (c Config) Check(cluster clusterspec.Cluster) error {
	err := cluster.Check()
	if err == nil && cluster.Provider == clusterv1.ProviderVSphere {
		_, err = c.VSphere.VCenterFor(cluster)
	}

	return err
}

// CheckNew finds what would keep a cluster from being made.
func (c Config) CheckNew(cluster clusterspec.Cluster) error {
	if err := c.Check(cluster); err != nil {
		return err
	}

	return cluster.CheckNew()
}

// SecretPrefix marks an add-on whose manifests are in a Secret.
const SecretPrefix = "secret/"

func checkAddOns(section string, names []string) error {
	for i, name := range names {
		if len(validation.IsDNS1123Subdomain(strings.TrimPrefix(name, SecretPrefix))) > 0 {
			return fmt.Errorf(
				"%s.addOns[%d]: must be the name of a ConfigMap in the operator's namespace, or %sNAME for a Secret",
				section, i, SecretPrefix)
		}
	}

	return nil
}
