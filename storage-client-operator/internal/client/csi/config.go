package csi

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// Where the drivers find their clusters.
const (
	ConfigMapName = "ceph-csi-configs"
	ConfigKey     = "config.json"
)

// Entry is one of the config's, as JSON, so that one which is merely kept loses nothing.
type Entry = map[string]any

// Config holds the entries by cluster ID.
type Config map[string]Entry

// ParseConfig takes a damaged file for an empty one, as the drivers can use none of it either.
func ParseConfig(text string) Config {
	var entries []Entry
	config := Config{}
	_ = json.Unmarshal([]byte(text), &entries)

	for _, entry := range entries {
		if id, _ := entry["clusterID"].(string); id != "" {
			// Red Hat's operator has put the consumer's credential there.
			delete(entry, "storageClientID")
			config[id] = entry
		}
	}

	return config
}

// Parser remembers its last result, which callers must not change. Every claim reads the one file that lists them all.
type Parser struct {
	mutex  sync.Mutex
	text   string
	config Config
}

// Parse is ParseConfig.
func (p *Parser) Parse(text string) Config {
	p.mutex.Lock()
	defer p.mutex.Unlock()

	if text != p.text {
		p.text = text
		p.config = ParseConfig(text)
	}

	return p.config
}

func (c Config) String() string {
	entries := []Entry{}
	for _, id := range slices.Sorted(maps.Keys(c)) {
		entries = append(entries, c[id])
	}

	text, _ := json.MarshalIndent(entries, "", "  ")

	return string(text)
}

// Add puts in a claim's entry. The Secret is in the given namespace.
func (c Config) Add(claim *ocs.StorageClaim, at ocs.Location, namespace string) {
	own := Entry{"controllerPublishSecretRef": Entry{"name": at.SecretName, "namespace": namespace}}
	for key, value := range map[string]string{
		"radosNamespace":     at.RadosNamespace,
		"subvolumeGroup":     at.SubvolumeGroup,
		"kernelMountOptions": at.KernelMountOptions,
	} {
		if value != "" {
			own[key] = value
		}
	}

	id := Hash(claim.Name)

	section := "cephFS"
	if claim.Spec.IsBlock() {
		section = "rbd"
	}

	c[id] = Entry{"clusterID": id, "monitors": at.Monitors, section: own}
}

// Has reports whether the config leads to that location for the claim.
func (c Config) Has(claim *ocs.StorageClaim, at ocs.Location, namespace string) bool {
	wanted := Config{}
	id := Hash(claim.Name)
	wanted.Add(claim, at, namespace)

	return wanted.String() == Config{id: c[id]}.String()
}
