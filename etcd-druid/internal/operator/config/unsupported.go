package config

import (
	"slices"
	"strings"
)

// unsupportedSettings are the keys of the format that have no effect here.
var unsupportedSettings = []struct {
	section string
	keys    []string
	reason  string
}{
	{"clientConnection", []string{"contentType", "acceptContentTypes"}, "the client picks the best encoding for each kind"},
	{"server.webhooks", []string{"serverCertDir", "tlsConfig.serverCertDir"}, "the operator issues the webhook's certificate itself, and holds it in memory"},
	{"controllers", []string{"disableLeaseCache"}, "members report to the operator directly, not through Leases"},
	{"controllers.etcd.etcdMember", []string{"unknownThreshold"}, "a member that does not answer is Unknown at once"},
	{"controllers.compaction", []string{
		"enabled", "concurrentSyncs", "activeDeadlineDuration", "metricsScrapeWaitDuration",
	}, "there is no compaction Job; the thresholds always bring a full snapshot forward"},
	{"controllers.secret", []string{"concurrentSyncs"}, "the Etcd controller looks after Secrets; use controllers.etcd.concurrentSyncs"},
	{"featureGates", []string{"UseEtcdWrapper", "UpgradeEtcdVersion"}, "members run stock etcd; choose its version with spec.etcd.image"},
}

// Unsupported describes, one to a line, the settings in the file that have no effect.
func (c OperatorConfiguration) Unsupported() []string { return slices.Clone(c.unsupported) }

func unsupportedReason(path string) (string, bool) {
	for _, group := range unsupportedSettings {
		if key, ok := strings.CutPrefix(path, group.section+"."); ok && slices.Contains(group.keys, key) {
			return group.reason, true
		}
	}

	return "", false
}

func unsupportedPaths() []string {
	var paths []string
	for _, group := range unsupportedSettings {
		for _, key := range group.keys {
			paths = append(paths, group.section+"."+key)
		}
	}

	return paths
}
