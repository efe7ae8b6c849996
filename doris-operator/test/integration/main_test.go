package integration_test

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/rest"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/testenv"
)

const crdDir = "../../api/crds"

// All tests share one API server.
var (
	env             *testenv.Env
	operatorAccount *rest.Config
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{crdDir}}, setUp,
		dorisv1.AddToScheme, disaggregatedv1.AddToScheme, metaservicev1.AddToScheme)
}

func setUp(started *testenv.Env) error {
	account, err := started.InstallChartRBAC("../../../charts/doris-operator")
	if err != nil {
		return err
	}

	env = started
	operatorAccount = account

	return env.InstallAnyShape(simulator.FoundationDB, "foundationdbclusters", apiextensionsv1.NamespaceScoped)
}
