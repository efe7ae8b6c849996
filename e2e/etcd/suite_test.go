package etcd_test

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const (
	operator = kind.Operator("etcd-druid")

	// The releases that hack/cluster puts on the nodes.
	etcd35 = "3.5.36"
	etcd36 = "3.6.17"
	etcd37 = "3.7.4"
)

var api client.WithWatch

func TestEtcd(t *testing.T) {
	if kind.Name() == "" {
		t.Skip("this suite needs its kind cluster: run `make e2e SUITE=etcd`")
	}
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(3 * time.Minute)
	SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	SetDefaultConsistentlyDuration(15 * time.Second)
	SetDefaultConsistentlyPollingInterval(500 * time.Millisecond)
	EnforceDefaultTimeoutsWhenUsingContexts()
	RunSpecs(t, "etcd-druid")
}

var _ = BeforeSuite(func() {
	log.SetLogger(GinkgoLogr)
	api = kind.Connect(druid.AddToScheme)
})
