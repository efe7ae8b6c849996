package config

import (
	"slices"
	"strings"
)

// unsupportedSettings are the settings of Gardener's format that have no effect here.
var unsupportedSettings = []struct {
	section string
	keys    []string
	reason  string
}{
	{
		section: "clientConnection",
		keys:    []string{"contentType", "acceptContentTypes"},
		reason:  "the client picks the best encoding for each kind",
	},
	{
		section: "server.webhooks",
		keys:    []string{"serverCertDir", "tlsConfig.serverCertDir"},
		reason:  "the operator issues the webhook's certificate itself, and holds it in memory",
	},
	{
		section: "controllers",
		keys:    []string{"disableLeaseCache"},
		reason:  "members report to the operator directly, not through Leases",
	},
	{
		section: "controllers.etcd.etcdMember",
		keys:    []string{"unknownThreshold"},
		reason:  "a member that does not answer is Unknown at once",
	},
	{
		section: "controllers.compaction",
		keys:    []string{"enabled", "concurrentSyncs", "activeDeadlineDuration", "metricsScrapeWaitDuration"},
		reason:  "there is no compaction Job; reaching a threshold always starts a full snapshot",
	},
	{
		section: "controllers.secret",
		keys:    []string{"concurrentSyncs"},
		reason:  "the Etcd controller looks after Secrets; use controllers.etcd.concurrentSyncs",
	},
	{
		section: "featureGates",
		keys:    []string{"UseEtcdWrapper", "UpgradeEtcdVersion"},
		reason:  "members run stock etcd; choose its version with spec.etcd.image",
	},
}

// Unsupported returns one sentence for each setting in the file that has no effect.
func (c OperatorConfiguration) Unsupported() []string {
	return slices.Clone(c.unsupported)
}

func unsupportedReason(name string) (string, bool) {
	for _, group := range unsupportedSettings {
		key, isInSection := strings.CutPrefix(name, group.section+".")
		if isInSection && slices.Contains(group.keys, key) {
			return group.reason, true
		}
	}

	return "", false
}

func unsupportedNames() []string {
	var names []string

	for _, group := range unsupportedSettings {
		for _, key := range group.keys {
			names = append(names, group.section+"."+key)
		}
	}

	return names
}
