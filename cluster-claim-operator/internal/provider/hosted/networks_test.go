package hosted

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

func parseNetworks(t *testing.T, pods, services string) config.Networks {
	t.Helper()

	parsed, err := config.ParseNetworks(pods, services)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return parsed
}

func TestAClusterKeepsTheNetworksThatItWasCreatedWith(t *testing.T) {
	const record = `{"pods":"10.1.0.0/16","services":"10.2.0.0/16"}`
	settings := parseNetworks(t, "10.120.0.0/16", "10.121.0.0/16")

	for name, test := range map[string]struct {
		record  string
		created bool
		want    config.Networks
	}{
		"a new cluster": {want: settings},
		"a cluster with a record": {
			record:  record,
			created: true,
			want:    parseNetworks(t, "10.1.0.0/16", "10.2.0.0/16"),
		},
		"a cluster of format version 1": {created: true, want: parseNetworks(t, "10.244.0.0/16", "10.96.0.0/16")},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			cluster := rollout.Cluster{StagesAreRecorded: test.created}

			got, result := networksOf(cluster, test.record, settings)

			g.Expect(result.Done()).To(BeTrue())
			g.Expect(got).To(Equal(test.want))
		})
	}
}

func TestADamagedRecordOfNetworksBlocks(t *testing.T) {
	created := rollout.Cluster{StagesAreRecorded: true}
	configured := parseNetworks(t, "10.120.0.0/16", "10.121.0.0/16")

	for _, record := range []string{
		"{",
		"{}",
		`{"pods":"10.1.0.0/16"}`,
		`{"pods":"10.1.0.0/16","services":"10.1.0.0/24"}`,
	} {
		_, result := networksOf(created, record, configured)

		NewWithT(t).Expect(result).To(HaveField("Reason", "RecordDamaged"), record)
	}
}
