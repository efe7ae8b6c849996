package integration_test

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/quartet-operators/quartet/cluster-claim-operator/api/crds"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/quota"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clusterclaim"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	policycontroller "github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/updateclaim"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// model is the simulator, together with what the operator gets at its next start.
type model struct {
	*simulator.Model
	key       seal.Key
	configure func(*config.Config)
}

func newModel() *model {
	return &model{Model: simulator.New(sealKey), key: sealKey, configure: func(*config.Config) {}}
}

// controller is one kind's definition, in the two forms that the kit takes.
type controller struct {
	// definition is a component.Definition.
	definition any
	companion  testkit.Companion
}

func controllerOf[R component.Resource, S any](definition component.Definition[R, S]) controller {
	return controller{definition: definition, companion: testkit.NewCompanion(definition)}
}

// allControllers returns the production controllers, connected to the model.
func allControllers(m *model, outside testkit.Outside) []controller {
	configured := settings
	m.configure(&configured)

	claimOperator := claims.NewOperator(configured, m.key)

	return []controller{
		controllerOf(clusterclaim.Define(claimOperator)),
		controllerOf(updateclaim.Define(claimOperator)),
		controllerOf(clustermanager.Define(configured, m.key, m.Workloads.Through(outside))),
		controllerOf(policycontroller.Define()),
	}
}

// definitionOf returns the controller of the kind R.
func definitionOf[R component.Resource, S any](m *model, outside testkit.Outside) component.Definition[R, S] {
	for _, each := range allControllers(m, outside) {
		if definition, isOwn := each.definition.(component.Definition[R, S]); isOwn {
			return definition
		}
	}

	panic("no controller has that kind and state")
}

// companionsOf returns the controllers of all other kinds.
func companionsOf[R component.Resource, S any](m *model, outside testkit.Outside) []testkit.Companion {
	var companions []testkit.Companion

	for _, each := range allControllers(m, outside) {
		if _, isOwn := each.definition.(component.Definition[R, S]); !isOwn {
			companions = append(companions, each.companion)
		}
	}

	return companions
}

// suiteOf returns the kit's suite for one kind, with the other controllers running beside it.
func suiteOf[R component.Resource, S any]() testkit.Suite[R, S, *model] {
	return testkit.Suite[R, S, *model]{
		Env:           env,
		Account:       release.Account,
		Namespace:     "team",
		Scheme:        clientgoscheme.Scheme,
		CRDs:          crds.FS,
		NewModel:      newModel,
		Define:        definitionOf[R, S],
		Beside:        companionsOf[R, S],
		Normalize:     normalize,
		Irreplaceable: []string{capi.Cluster.Name, capi.AWSCluster.Name, capi.ControlPlane.Name, hosted.Etcd.Name},
	}
}

// normalize removes keys, and whatever follows from a UID or from the time.
func normalize(object *unstructured.Unstructured) {
	varying := [][]string{
		{"metadata", "annotations", seal.RequestAnnotation},
		{"metadata", "annotations", seal.GrantAnnotation},
		{"status", "decision"},
		{"metadata", "labels", "claims.quartet.dev/cluster-id"},
		{"spec", "clusterSelector"},
		{"spec", "template", "metadata", "annotations"},
	}

	for _, fieldPath := range varying {
		unstructured.RemoveNestedField(object.Object, fieldPath...)
	}

	isHosted := strings.HasPrefix(object.GetNamespace(), "hosted-") || strings.HasPrefix(object.GetName(), "hosted-")
	if isHosted || object.GetName() == quota.LedgerName {
		delete(object.Object, "data")
	}
}
