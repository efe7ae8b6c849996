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

	file := filepath.Join(t.TempDir(), "config.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())

	return config.Load(file)
}

func TestWhatIsUnsetHasItsDefault(t *testing.T) {
	g := NewWithT(t)

	allDefaults, err := yaml.Marshal(config.Default())
	g.Expect(err).NotTo(HaveOccurred())

	files := []string{
		header,
		header + "controllers:\nserver: {metrics: {}, webhooks: null}\nlogConfiguration: {}\nfeatureGates: {}",
		header + "clientConnection: {qps: 0}\nleaderElection: {leaseDuration: 0s, resourceName: ''}",
		string(allDefaults),
	}

	for _, text := range files {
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
	cases := []struct{ text, message string }{
		{
			text:    "controllers: {etcd: {concurentSyncs: 2}}",
			message: "controllers.etcd.concurentSyncs: no such setting; controllers.etcd has concurrentSyncs, ",
		},
		{text: "controllers: {compaction: {enable: true}}", message: "controllers.compaction.enable: no such setting"},
		{
			text:    "Controllers: {}",
			message: "Controllers: no such setting; the top level has apiVersion, clientConnection, controllers",
		},
		{text: "controllers: {etcd: true}", message: "controllers.etcd: must be a section"},
		{text: "featureGates: {Teleport: true}", message: "featureGates.Teleport: no such setting"},
		{
			text:    "controllers: {etcd: {etcdStatusSyncPeriod: 15}}",
			message: `controllers.etcd.etcdStatusSyncPeriod: cannot be 15; it takes a value such as "15s"`,
		},
		{
			text:    "controllers: {etcd: {etcdStatusSyncPeriod: soon}}",
			message: `controllers.etcd.etcdStatusSyncPeriod: cannot be "soon"`,
		},
		{text: "controllers: {etcd: {concurrentSyncs: [1]}}", message: "controllers.etcd.concurrentSyncs: cannot be"},
		{
			text:    "controllers: {etcd: {concurrentSyncs: -1}}",
			message: "controllers.etcd.concurrentSyncs: must be positive",
		},
		{
			text:    "leaderElection: {leaseDuration: 5s}",
			message: "leaderElection.leaseDuration: must be longer than renewDeadline",
		},
		{
			text:    "leaderElection: {retryPeriod: 9s}",
			message: "leaderElection.renewDeadline: must be more than 1.2 times retryPeriod",
		},
		{text: "server: {metrics: {port: 70000}}", message: "server.metrics.port: must be from 1 to 65535"},
		{text: "logConfiguration: {logFormat: xml}", message: "logFormat: must be json or text"},
		{text: "logging: {}\nlogging: {}", message: `key "logging" already set`},
	}

	for _, c := range cases {
		_, err := load(t, header+c.text)

		namesFileAndSetting := And(ContainSubstring("config.yaml: "), ContainSubstring(c.message))
		NewWithT(t).Expect(err).To(MatchError(namesFileAndSetting), c.text)
	}
}

// beforeProtection is a file that ends where the settings of the protection webhook begin.
const beforeProtection = header + `server: {webhooks: {bindAddress: 127.0.0.1, port: 8443}}
webhooks:
  etcdComponentProtection: `

func TestProtectionSettings(t *testing.T) {
	g := NewWithT(t)

	loaded, err := load(t, beforeProtection+`{
    enabled: true,
    exemptServiceAccounts: [" system:serviceaccount:ops:vpa "],
    serviceAccountInfo: {namespace: garden, name: druid},
    reconcilerServiceAccountFQDN: "system:serviceaccount:old:druid"}`)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded.Unsupported()).To(BeEmpty())
	g.Expect(loaded.Server.Webhooks.Address()).To(Equal("127.0.0.1:8443"))
	g.Expect(loaded.Webhooks.EtcdComponentProtection.Users()).To(ConsistOf(
		"system:serviceaccount:ops:vpa",
		"system:serviceaccount:garden:druid",
		"system:serviceaccount:old:druid",
	))
}

func TestBadProtectionSettings(t *testing.T) {
	cases := []struct{ text, message string }{
		{
			text:    "{exemptServiceAccounts: [ops/vpa]}",
			message: "exemptServiceAccounts[0]: must be system:serviceaccount:NAMESPACE:NAME",
		},
		{
			text:    "{exemptServiceAccounts: vpa}",
			message: `exemptServiceAccounts: cannot be "vpa"; it takes a list of strings`,
		},
		{
			text:    "{reconcilerServiceAccountFQDN: druid}",
			message: "reconcilerServiceAccountFQDN: must be system:serviceaccount:",
		},
		{
			text:    "{serviceAccountInfo: {name: druid}}",
			message: "serviceAccountInfo: must be the name and namespace",
		},
	}

	for _, c := range cases {
		_, err := load(t, beforeProtection+c.text)

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("webhooks.etcdComponentProtection."+c.message)), c.text)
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

	loaded, err := load(t, header+
		"featureGates: {UpgradeEtcdVersion: false}\n"+
		"controllers: {secret: {concurrentSyncs: 5}, etcd: {concurrentSyncs: 5}}")

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded.Unsupported()).To(HaveExactElements(
		HavePrefix("controllers.secret.concurrentSyncs has no effect: the Etcd controller"),
		HavePrefix("featureGates.UpgradeEtcdVersion has no effect: members run stock etcd"),
	))
}

func TestGardenersSampleFile(t *testing.T) {
	g := NewWithT(t)
	sample := filepath.Join(testenv.Reference(t), "compat", "examples", "etcd-druid", "operatorconfig.yaml")

	loaded, err := config.Load(sample)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded.ClientConnection).To(Equal(config.ClientConnectionConfiguration{QPS: 150, Burst: 250}))
	g.Expect(loaded.LeaderElection.Enabled).To(BeTrue())
	g.Expect(loaded.Controllers.Etcd.EtcdMember.NotReadyThreshold.Duration).To(Equal(7 * time.Minute))
	g.Expect(loaded.Logging.LogFormat).To(Equal("text"))
	g.Expect(loaded.Unsupported()).To(ContainElement(HavePrefix("server.webhooks.tlsConfig.serverCertDir")))
	g.Expect(loaded.Server.Webhooks.Address()).To(Equal(":2750"))
	g.Expect(loaded.Webhooks.EtcdComponentProtection.Enabled).To(BeFalse())
}
