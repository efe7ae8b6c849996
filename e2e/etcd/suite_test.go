// Package etcd_test runs etcd-druid on kind, with real etcd members under real client traffic.
//
// Most specs create a cluster (cluster_test.go), disturb it while clients use it, and end by checking that no
// acknowledged write was lost (traffic_test.go). Each of the other files holds the specs of one topic.
package etcd_test

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

func TestEtcd(t *testing.T) { kind.RunSuite(t, "etcd", 3*time.Minute, 250*time.Millisecond) }

var _ = BeforeSuite(func() { api = kind.Connect(druid.AddToScheme) })
