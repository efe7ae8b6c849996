package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/testenv"
)

const header = "apiVersion: config.druid.gardener.cloud/v1alpha1\nkind: OperatorConfiguration\n"

func load(t *testing.T, text string) (config.OperatorConfiguration, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())

	return config.Load(path)
}

func TestWhatIsUnsetHasItsDefault(t *testing.T) {
	g := NewWithT(t)
	spelledOut, err := yaml.Marshal(config.Default())
	g.Expect(err).NotTo(HaveOccurred())

	for _, text := range []string{
		header,
		header + "controllers:\nserver: {metrics: {}, webhooks: null}\nlogConfiguration: {}\nfeatureGates: {}",
		header + "clientConnection: {qps: 0}\nleaderElection: {leaseDuration: 0s, resourceName: ''}",
		string(spelledOut),
	} {
		g.Expect(load(t, text)).To(Equal(config.Default()), text)
	}
}

func TestFileSavedOnWindows(t *testing.T) {
	g := NewWithT(t)
	text := header + "server:\n  metrics:\n    bindAddress: '::1'\nlogging:\n  logLevel: debug\n"
	loaded, err := load(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded.Server.Metrics.Address()).To(Equal("[::1]:8080"))
	g.Expect(loaded.Logging).To(Equal(config.LogConfiguration{LogLevel: "debug", LogFormat: "json"}))
}

func TestErrorsNameTheSetting(t *testing.T) {
	for text, message := range map[string]string{
		"controllers: {etcd: {concurentSyncs: 2}}":          "controllers.etcd.concurentSyncs: no such setting; controllers.etcd has concurrentSyncs, ",
		"controllers: {compaction: {enable: true}}":         "controllers.compaction.enable: no such setting",
		"Controllers: {}":                                   "Controllers: no such setting; the top level has apiVersion, clientConnection, controllers",
		"controllers: {etcd: true}":                         "controllers.etcd: must be a section",
		"featureGates: {Teleport: true}":                    "featureGates.Teleport: no such setting",
		"controllers: {etcd: {etcdStatusSyncPeriod: 15}}":   `controllers.etcd.etcdStatusSyncPeriod: cannot be 15; it takes a value such as "15s"`,
		"controllers: {etcd: {etcdStatusSyncPeriod: soon}}": `controllers.etcd.etcdStatusSyncPeriod: cannot be "soon"`,
		"controllers: {etcd: {concurrentSyncs: [1]}}":       "controllers.etcd.concurrentSyncs: cannot be",
		"controllers: {etcd: {concurrentSyncs: -1}}":        "controllers.etcd.concurrentSyncs: must be positive",
		"leaderElection: {leaseDuration: 5s}":               "leaderElection.leaseDuration: must be longer than renewDeadline",
		"leaderElection: {retryPeriod: 9s}":                 "leaderElection.renewDeadline: must be more than 1.2 times retryPeriod",
		"server: {metrics: {port: 70000}}":                  "server.metrics.port: must be from 1 to 65535",
		"logConfiguration: {logFormat: xml}":                "logFormat: must be json or text",
		"logging: {}\nlogging: {}":                          `key "logging" already set`,
	} {
		_, err := load(t, header+text)
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring("config.yaml: "), ContainSubstring(message))), text)
	}
}

func TestProtectionSettings(t *testing.T) {
	g := NewWithT(t)
	const section = "server: {webhooks: {bindAddress: 127.0.0.1, port: 8443}}\nwebhooks:\n  etcdComponentProtection: "
	loaded, err := load(t, header+section+`{enabled: true, exemptServiceAccounts: [" system:serviceaccount:ops:vpa "],
    serviceAccountInfo: {namespace: garden, name: druid}, reconcilerServiceAccountFQDN: "system:serviceaccount:old:druid"}`)
	g.Expect(loaded.Unsupported(), err).To(BeEmpty())
	g.Expect(loaded.Server.Webhooks.Address()).To(Equal("127.0.0.1:8443"))
	g.Expect(loaded.Webhooks.EtcdComponentProtection.Users()).To(ConsistOf(
		"system:serviceaccount:ops:vpa", "system:serviceaccount:garden:druid", "system:serviceaccount:old:druid"))

	for text, message := range map[string]string{
		"{exemptServiceAccounts: [ops/vpa]}":    "exemptServiceAccounts[0]: must be system:serviceaccount:NAMESPACE:NAME",
		"{exemptServiceAccounts: vpa}":          `exemptServiceAccounts: cannot be "vpa"; it takes a list of strings`,
		"{reconcilerServiceAccountFQDN: druid}": "reconcilerServiceAccountFQDN: must be system:serviceaccount:",
		"{serviceAccountInfo: {name: druid}}":   "serviceAccountInfo: must be the name and namespace",
	} {
		g.Expect(load(t, header+section+text)).Error().To(MatchError(ContainSubstring("webhooks.etcdComponentProtection."+message)), text)
	}
}

func TestAnotherKindOfFileIsRefused(t *testing.T) {
	for _, text := range []string{"", "apiVersion: v1\nkind: ConfigMap"} {
		_, err := load(t, text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("kind OperatorConfiguration")))
	}
}

func TestSettingsWithoutEffectAreListed(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, header+"featureGates: {UpgradeEtcdVersion: false}\ncontrollers: {secret: {concurrentSyncs: 5}, etcd: {concurrentSyncs: 5}}")
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(loaded.Unsupported()).To(HaveExactElements(
		HavePrefix("controllers.secret.concurrentSyncs has no effect: the Etcd controller"),
		HavePrefix("featureGates.UpgradeEtcdVersion has no effect: members run stock etcd"),
	))
}

func TestUpstreamSample(t *testing.T) {
	g := NewWithT(t)
	loaded, err := config.Load(filepath.Join(testenv.Reference(t), "compat", "examples", "etcd-druid", "operatorconfig.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded.ClientConnection).To(Equal(config.ClientConnectionConfiguration{QPS: 150, Burst: 250}))
	g.Expect(loaded.LeaderElection.Enabled).To(BeTrue())
	g.Expect(loaded.Controllers.Etcd.EtcdMember.NotReadyThreshold.Duration).To(Equal(7 * time.Minute))
	g.Expect(loaded.Logging.LogFormat).To(Equal("text"))
	g.Expect(loaded.Unsupported()).To(ContainElement(HavePrefix("server.webhooks.tlsConfig.serverCertDir")))
	g.Expect(loaded.Server.Webhooks.Address()).To(Equal(":2750"))
	g.Expect(loaded.Webhooks.EtcdComponentProtection.Enabled).To(BeFalse())
}
