package config

import (
	"errors"

	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/convert"
)

// Operator is the program's name.
const Operator = "cluster-claim-operator"

// Config holds the content of the file that --config names, and the values of two flags.
type Config struct {
	// Namespace is the operator's own, from --operator-namespace.
	Namespace string `json:"-"`
	// AutoAdmit is --auto-admit.
	AutoAdmit bool `json:"-"`

	AWS     AWS     `json:"aws"`
	VSphere VSphere `json:"vsphere"`
	Hosted  Hosted  `json:"hosted"`
}

// Parse reads and checks a configuration file, and fills in the defaults. An error names the setting at fault.
func Parse(text []byte) (Config, error) {
	if err := checkQuantities(text); err != nil {
		return Config{}, err
	}

	parsed := Config{VSphere: defaultVSphere(), Hosted: defaultHosted()}
	if err := yaml.UnmarshalStrict(text, &parsed); err != nil {
		return Config{}, err
	}

	if err := parsed.VSphere.complete(); err != nil {
		return Config{}, err
	}

	if err := parsed.AWS.complete(); err != nil {
		return Config{}, err
	}

	if err := parsed.Hosted.complete(); err != nil {
		return Config{}, err
	}

	return parsed, nil
}

// checkQuantities has to come before decoding, since a quantity with a huge exponent would take hours to parse. It
// checks hosted.pods, the only section that is decoded into quantities.
func checkQuantities(text []byte) error {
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
	if err != nil {
		return err
	}

	if len(faults) > 0 {
		return errors.New(faults[0])
	}

	return nil
}

// Check returns an error if a cluster is invalid, or is not allowed by this configuration.
func (c Config) Check(cluster clusterspec.Cluster) error {
	if err := cluster.Check(); err != nil {
		return err
	}

	if cluster.Provider != clusterv1.ProviderVSphere {
		return nil
	}

	_, err := c.VSphere.VCenterFor(cluster)

	return err
}

// CheckNew is Check, with the further rules for a cluster that does not exist yet.
func (c Config) CheckNew(cluster clusterspec.Cluster) error {
	if err := c.Check(cluster); err != nil {
		return err
	}

	return cluster.CheckNew()
}
