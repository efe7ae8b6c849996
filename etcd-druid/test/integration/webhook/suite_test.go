// These tests install the chart's webhook configuration in a real API server, and run the operator with the
// Deployment's own arguments. No pods run.
package webhook_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testenv"
)

var (
	env *testenv.Env
	// admin has every right, and is not exempt from the webhook.
	admin client.Client
)

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)

	options := testenv.Options{CRDs: []string{"../../../api/crds/druid.gardener.cloud_etcds.yaml"}}

	testenv.Main(m, options, connect, v1alpha1.AddToScheme)
}

func connect(started *testenv.Env) error {
	api, err := client.New(started.Config, client.Options{})
	if err != nil {
		return err
	}

	env = started
	admin = api

	return nil
}

func beRefused() OmegaMatcher {
	return MatchError(ContainSubstring("belongs to Etcd"))
}
