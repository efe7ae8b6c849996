package integration_test

import (
	"reflect"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/api/crds"
	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	dorisCluster         = dorisv1.DorisCluster
	disaggregatedCluster = disaggregatedv1.DorisDisaggregatedCluster
	metaService          = metaservicev1.DorisDisaggregatedMetaService
	model                = simulator.Model

	classicSuite       = testkit.Suite[*dorisCluster, doriscluster.State, *model]
	disaggregatedSuite = testkit.Suite[*disaggregatedCluster, disaggregated.State, *model]
	metaServiceSuite   = testkit.Suite[*metaService, metaservice.State, *model]

	classicDefinition       = component.Definition[*dorisCluster, doriscluster.State]
	disaggregatedDefinition = component.Definition[*disaggregatedCluster, disaggregated.State]
	metaServiceDefinition   = component.Definition[*metaService, metaservice.State]
)

const (
	// generatedSecret stands in for every generated password and token, so that the kit can compare two runs.
	generatedSecret = "GENERATEDFORTHETESTS"

	// maxRounds is enough for a rollout of several pods.
	maxRounds = 300
)

// operatorOptions connect the operator to the simulator. The kit counts its writes through outside.
func operatorOptions(m *model, outside testkit.Outside) common.Options {
	return common.Options{
		GuardImage:     "doris-operator:1",
		Namespace:      "operators",
		AllowedFEHosts: []string{"*.example.test"},
		Admin:          doris.MySQLClient{Dial: m.Counted(outside).Dial},
		GenerateSecret: func() string { return generatedSecret },
	}
}

func defineClassic(m *model, outside testkit.Outside) classicDefinition {
	return doriscluster.Define(operatorOptions(m, outside))
}

// defineClassicWith is defineClassic with other options.
func defineClassicWith(change func(*common.Options)) func(*model, testkit.Outside) classicDefinition {
	return func(m *model, outside testkit.Outside) classicDefinition {
		options := operatorOptions(m, outside)
		change(&options)

		return doriscluster.Define(options)
	}
}

func defineDisaggregated(m *model, outside testkit.Outside) disaggregatedDefinition {
	return disaggregated.Define(operatorOptions(m, outside), m.Counted(outside).Dial)
}

func defineMetaService(m *model, outside testkit.Outside) metaServiceDefinition {
	return metaservice.Define(operatorOptions(m, outside))
}

// newSuite runs a kind under the chart's RBAC, against the simulator.
func newSuite[R component.Resource, S any](
	define func(*model, testkit.Outside) component.Definition[R, S],
) testkit.Suite[R, S, *model] {
	return testkit.Suite[R, S, *model]{
		Env:       env,
		Account:   operatorAccount,
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  simulator.New,
		Define:    define,
		Normalize: normalize,
		Rounds:    maxRounds,
		Fit:       setResources,
		// The operator copies these keys from ConfigMaps into Secrets.
		PublicKeys: []string{"fe.conf", "be.conf"},
	}
}

func newClassicSuite() classicSuite {
	return newSuite(defineClassic)
}

func newDisaggregatedSuite() disaggregatedSuite {
	return newSuite(defineDisaggregated)
}

// newDisaggregatedSuiteWithMetaService also runs the controller of DorisDisaggregatedMetaService.
func newDisaggregatedSuiteWithMetaService() disaggregatedSuite {
	suite := newDisaggregatedSuite()
	suite.NewModel = newModelWithFoundationDB
	suite.Beside = func(m *model, outside testkit.Outside) []testkit.Companion {
		return []testkit.Companion{testkit.NewCompanion(defineMetaService(m, outside))}
	}

	return suite
}

func newMetaServiceSuite() metaServiceSuite {
	suite := newSuite(defineMetaService)
	suite.NewModel = newModelWithFoundationDB

	return suite
}

// newModelWithFoundationDB returns a simulator that also plays FoundationDB's operator.
func newModelWithFoundationDB() *model {
	m := simulator.New()
	m.PlayFoundationDB(true)

	return m
}

// setResources gives the Doris containers requests and limits. The operator has to size its own containers.
func setResources(object client.Object) {
	resources := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("500m"),
		corev1.ResourceMemory: resource.MustParse("256Mi"),
	}

	for _, group := range findGroups(reflect.ValueOf(object)) {
		// A group with no image is not in use, and has to stay empty.
		if group.Image == "" {
			continue
		}

		group.Requests = resources.DeepCopy()
		group.Limits = resources.DeepCopy()
	}
}

// findGroups returns every group of Doris pods within a value, whatever the kind of the resource.
func findGroups(value reflect.Value) []*apicommon.Nodes {
	value = reflect.Indirect(value)

	// These are a nil pointer and an unexported field.
	if !value.IsValid() || !value.CanInterface() {
		return nil
	}

	if value.Type() == reflect.TypeFor[apicommon.Nodes]() {
		return []*apicommon.Nodes{value.Addr().Interface().(*apicommon.Nodes)}
	}

	var groups []*apicommon.Nodes

	switch value.Kind() {
	case reflect.Struct:
		for _, field := range value.Fields() {
			groups = append(groups, findGroups(field)...)
		}
	case reflect.Slice:
		for i := range value.Len() {
			groups = append(groups, findGroups(value.Index(i))...)
		}
	}

	return groups
}

// variablePartsOfIntent are the names of dropped FEs, and the UID and start time of a restarted pod.
var variablePartsOfIntent = regexp.MustCompile(`,"dropped":\[[^]]*\]|,"(uid|started)":"[^"]*"`)

// normalize removes from an object what may differ between two correct runs.
func normalize(object *unstructured.Unstructured) {
	annotations := object.GetAnnotations()
	if intent := annotations[intentAnnotation]; intent != "" {
		annotations[intentAnnotation] = variablePartsOfIntent.ReplaceAllString(intent, "")
		object.SetAnnotations(annotations)
	}

	// The guard's ConfigMap has the names of dropped FEs too.
	unstructured.RemoveNestedField(object.Object, "data", "dropped")

	// The autoscaler may change the size of this StatefulSet.
	if object.GetKind() == "StatefulSet" && object.GetName() == "db-cn" {
		unstructured.RemoveNestedField(object.Object, "spec", "replicas")
	}

	// Doris chooses the IDs of compute groups. Most objects do not have this field.
	field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "computeGroupStatuses")
	statuses, _ := field.([]any)

	for _, status := range statuses {
		delete(status.(map[string]any), "computeGroupId")
	}
}
