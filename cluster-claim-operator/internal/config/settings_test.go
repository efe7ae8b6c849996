package config_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

func parse(t *testing.T, text string) config.Config {
	t.Helper()

	settings, err := config.Parse([]byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return settings
}

func TestOneEtcdSettingKeepsTheDefaultsBesideIt(t *testing.T) {
	settings := parse(t, "hosted: {etcd: {etcd: {metrics: extensive}, backup: {store: {container: b}}}}")

	etcd := settings.Hosted.With(settings.SettingsFor(clusterv1.ProviderHosted)).Etcd

	NewWithT(t).Expect(json.Marshal(etcd)).To(MatchJSON(`{
		"storageCapacity": "8Gi",
		"etcd": {"metrics": "extensive", "quota": "2Gi"},
		"backup": {"store": {"container": "b"}}}`))
}

func TestOnlyWhatGoesIntoAClustersMachinesOrPodsDiffers(t *testing.T) {
	before := parse(t, "")

	after := parse(t, `
aws: {addOns: [cni], workerMachine: {spot: true}, apiServer: {allowedCIDRs: [10.0.0.0/8]}}
hosted: {serviceType: LoadBalancer, addOns: [secret/cni], etcd: {backup: {store: {container: b}}}}
`)

	for provider, want := range map[string][]string{
		clusterv1.ProviderAWS:     {"aws.workerMachine"},
		clusterv1.ProviderVSphere: nil,
		clusterv1.ProviderHosted:  {"hosted.serviceType"},
	} {
		differences := before.SettingsFor(provider).Differences(after.SettingsFor(provider))

		NewWithT(t).Expect(differences).To(Equal(want), provider)
	}
}

func TestABadAWSSettingIsNamedWithItsRemedy(t *testing.T) {
	for _, test := range []struct{ given, want string }{
		{given: "apiServer: {public: true}", want: "aws.apiServer.allowedCIDRs: is needed with public"},
		{
			given: "apiServer: {allowedCIDRs: [203.0.113.7]}",
			want:  "aws.apiServer.allowedCIDRs[0]: must be an IPv4 network",
		},
		{given: "apiServer: {allowedCIDRs: [10.1.2.3/8]}", want: "aws.apiServer.allowedCIDRs[0]"},
		{
			given: "addOns: [cni, Secret/cloud]",
			want:  "aws.addOns[1]: must be the name of a ConfigMap in the operator's namespace, or secret/NAME",
		},
	} {
		_, err := config.Parse([]byte("aws: {" + test.given + "}"))

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(test.want)), test.given)
	}
}

func TestEmptyPodSettingsAreTheSameAsNone(t *testing.T) {
	none := parse(t, "").SettingsFor(clusterv1.ProviderHosted)
	empty := parse(t, "hosted: {pods: {labels: {}, tolerations: []}}").SettingsFor(clusterv1.ProviderHosted)

	NewWithT(t).Expect(none.Differences(empty)).To(BeEmpty())
}

func TestContainersThatAreNotNamedGetDefaultRequests(t *testing.T) {
	configured := parse(t, "hosted: {pods: {resources: {kube-scheduler: {limits: {memory: 1Gi}}}}}")

	settings := configured.SettingsFor(clusterv1.ProviderHosted)

	NewWithT(t).Expect(json.Marshal(settings.Pods.Resources)).To(MatchJSON(`{
		"default": {"requests": {"cpu": "50m", "memory": "128Mi"}},
		"kube-apiserver": {"requests": {"cpu": "50m", "memory": "384Mi"}},
		"kube-scheduler": {"limits": {"memory": "1Gi"}}}`))
}
