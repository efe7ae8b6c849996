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

	NewWithT(t).Expect(json.Marshal(etcd)).To(MatchJSON(
		`{"storageCapacity": "8Gi", "etcd": {"metrics": "extensive", "quota": "2Gi"}, "backup": {"store": {"container": "b"}}}`))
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
		NewWithT(t).Expect(before.SettingsFor(provider).Differences(after.SettingsFor(provider))).To(Equal(want), provider)
	}
}

func TestABadAWSSettingIsNamedWithItsRemedy(t *testing.T) {
	for given, want := range map[string]string{
		"apiServer: {public: true}":                "aws.apiServer.allowedCIDRs: is needed with public",
		"apiServer: {allowedCIDRs: [203.0.113.7]}": "aws.apiServer.allowedCIDRs[0]: must be an IPv4 network",
		"apiServer: {allowedCIDRs: [10.1.2.3/8]}":  "aws.apiServer.allowedCIDRs[0]",
		"addOns: [cni, Secret/cloud]":              "aws.addOns[1]: must be the name of a ConfigMap in the operator's namespace, or secret/NAME",
	} {
		_, err := config.Parse([]byte("aws: {" + given + "}"))

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), given)
	}
}

func TestEmptyPodSettingsAreTheSameAsNone(t *testing.T) {
	none := parse(t, "").SettingsFor(clusterv1.ProviderHosted)
	empty := parse(t, "hosted: {pods: {labels: {}, tolerations: []}}").SettingsFor(clusterv1.ProviderHosted)

	NewWithT(t).Expect(none.Differences(empty)).To(BeEmpty())
}

func TestContainersThatAreNotNamedMeetAUsualFloor(t *testing.T) {
	settings := parse(t,
		"hosted: {pods: {resources: {kube-scheduler: {limits: {memory: 1Gi}}}}}").SettingsFor(clusterv1.ProviderHosted)

	NewWithT(t).Expect(json.Marshal(settings.Pods.Resources)).To(MatchJSON(`{
		"default": {"requests": {"cpu": "50m", "memory": "128Mi"}},
		"kube-apiserver": {"requests": {"cpu": "50m", "memory": "384Mi"}},
		"kube-scheduler": {"limits": {"memory": "1Gi"}}}`))
}
