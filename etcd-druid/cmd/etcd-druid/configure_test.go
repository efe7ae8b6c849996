package main

import (
	"bytes"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/cli"
)

func TestTheConfigurationFileReachesTheManager(t *testing.T) {
	g := NewWithT(t)

	file := writeFile(t, `{
		apiVersion: config.druid.gardener.cloud/v1alpha1,
		kind: OperatorConfiguration,
		clientConnection: {qps: 7},
		leaderElection: {enabled: true, leaseDuration: 40s},
		server: {metrics: {port: 2751}},
		logConfiguration: {logFormat: text, logLevel: error}}`)

	flags := &options{configFile: file, operatorNamespace: "operators"}

	setup, err := flags.load()
	g.Expect(err).NotTo(HaveOccurred())

	process := cli.Settings{Client: &rest.Config{}, Manager: &manager.Options{}, Log: &zap.Options{}}
	setup.Configure(&process)

	g.Expect(process.Client.QPS).To(BeEquivalentTo(7))
	g.Expect(process.Manager.LeaderElection).To(BeTrue())
	g.Expect(*process.Manager.LeaseDuration).To(Equal(40 * time.Second))
	g.Expect(process.Manager.Metrics.BindAddress).To(Equal(":2751"))

	var output bytes.Buffer

	logger := zap.New(zap.UseFlagOptions(process.Log), zap.WriteTo(&output))
	logger.Info("quiet")
	logger.Error(nil, "loud")

	g.Expect(output.String()).To(ContainSubstring("\tloud"), "the text format has tabs")
	g.Expect(output.String()).NotTo(ContainSubstring("quiet"))
}
