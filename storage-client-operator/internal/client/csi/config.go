package csi

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// The ConfigMap and the key of the drivers' config file.
const (
	ConfigMapName = "ceph-csi-configs"
	ConfigKey     = "config.json"
)

// The sections of an entry, one for each driver.
const (
	rbdSection    = "rbd"
	cephFSSection = "cephFS"
)

// Entry is one cluster in the config file. It is untyped, so that an entry which somebody else wrote loses nothing.
type Entry = map[string]any

// Config is the drivers' config file. It has the entries by their cluster IDs.
type Config map[string]Entry

// ParseConfig reads the config file. It treats a damaged file as empty, because the drivers cannot use it either.
func ParseConfig(text string) Config {
	var entries []Entry
	_ = json.Unmarshal([]byte(text), &entries)

	config := Config{}
	for _, entry := range entries {
		clusterID, _ := entry["clusterID"].(string)
		if clusterID == "" {
			continue
		}

		// Red Hat's operator stores the consumer's credential in this field.
		delete(entry, "storageClientID")

		config[clusterID] = entry
	}

	return config
}

// String returns the text of the config file, with the entries sorted by cluster ID.
func (c Config) String() string {
	// An empty file must be [], and not null.
	entries := []Entry{}
	for _, clusterID := range slices.Sorted(maps.Keys(c)) {
		entries = append(entries, c[clusterID])
	}

	// The entries hold only values from JSON, and strings, so this cannot fail.
	text, _ := json.MarshalIndent(entries, "", "  ")

	return string(text)
}

// Add sets the entry for a claim. The claim's Secrets are in the given namespace.
func (c Config) Add(claim *ocs.StorageClaim, location ocs.Location, namespace string) {
	settings := Entry{
		"controllerPublishSecretRef": Entry{"name": location.SecretName, "namespace": namespace},
	}
	setUnlessEmpty(settings, "radosNamespace", location.RadosNamespace)
	setUnlessEmpty(settings, "subvolumeGroup", location.SubvolumeGroup)
	setUnlessEmpty(settings, "kernelMountOptions", location.KernelMountOptions)

	section := cephFSSection
	if claim.Spec.IsBlock() {
		section = rbdSection
	}

	clusterID := ClusterID(claim.Name)
	c[clusterID] = Entry{"clusterID": clusterID, "monitors": location.Monitors, section: settings}
}

func setUnlessEmpty(entry Entry, key, value string) {
	if value != "" {
		entry[key] = value
	}
}

// Has reports whether the claim's entry is exactly the one that Add would set.
func (c Config) Has(claim *ocs.StorageClaim, location ocs.Location, namespace string) bool {
	desired := Config{}
	desired.Add(claim, location, namespace)

	clusterID := ClusterID(claim.Name)
	actual := Config{clusterID: c[clusterID]}

	// They are compared as text, because a parsed entry has other Go types than a new one.
	return actual.String() == desired.String()
}

// LocationOf returns an entry's RADOS namespace and subvolume group, or nil if there is no such entry.
func (c Config) LocationOf(clusterID string) *ocs.Location {
	entry := c[clusterID]
	if entry == nil {
		return nil
	}

	setting := func(section, key string) string {
		value, _, _ := unstructured.NestedString(entry, section, key)

		return value
	}

	return &ocs.Location{
		RadosNamespace: cmp.Or(setting(rbdSection, "radosNamespace"), setting(cephFSSection, "radosNamespace")),
		SubvolumeGroup: setting(cephFSSection, "subvolumeGroup"),
	}
}

// CachingParser is ParseConfig with a cache of the last result. Every claim reads the one file that lists all
// claims, so parsing it each time would be slow. Its zero value is ready for use.
type CachingParser struct {
	mu     sync.Mutex
	text   string
	config Config
}

// Parse reads the config file. Callers share the result, and must not change it.
func (p *CachingParser) Parse(text string) Config {
	p.mu.Lock()
	defer p.mu.Unlock()

	if text != p.text {
		p.text = text
		p.config = ParseConfig(text)
	}

	return p.config
}
