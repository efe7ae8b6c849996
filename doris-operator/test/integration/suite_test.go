package integration_test

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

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
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	classic              = dorisv1.DorisCluster
	disaggregatedCluster = disaggregatedv1.DorisDisaggregatedCluster
	metaService          = metaservicev1.DorisDisaggregatedMetaService
	model                = simulator.Model
)

const (
	claim      = "persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}"
	externalFE = "fe.example.test"
)

var (
	env     *testenv.Env
	account *rest.Config
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../api/crds"}}, func(started *testenv.Env) (err error) {
		env = started
		account, err = env.InstallChartRBAC("../../../charts/doris-operator")

		return errors.Join(err, env.InstallAnyShape(simulator.FoundationDB, "foundationdbclusters", apiextensionsv1.NamespaceScoped))
	}, dorisv1.AddToScheme, disaggregatedv1.AddToScheme, metaservicev1.AddToScheme)
}

// generated is the same in every run, so that the kit can compare them.
func generated() string { return "GENERATEDFORTHETESTS" }

// suiteOf runs a kind under the chart's RBAC, against the simulator.
func suiteOf[R component.Resource, X any](kind func(disaggregated.Dial) common.Kind[R, X]) testkit.Suite[R, common.State[X], *model] {
	return testkit.Suite[R, common.State[X], *model]{
		Env:       env,
		Account:   account,
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  simulator.New,
		Normalize: normalize,
		Rounds:    300,
		Fit:       fit,
		// The operator copies these from ConfigMaps.
		PublicKeys: []string{"fe.conf", "be.conf"},
		Define: func(m *model, outside testkit.Outside) component.Definition[R, common.State[X]] {
			dial := m.Counted(outside).Dial

			return common.Define(kind(dial), common.Options{
				GuardImage:     "doris-operator:1",
				Namespace:      "operators",
				AllowedFEHosts: []string{"*.example.test"},
				Admin:          doris.Network{Dial: dial},
				Generate:       generated,
			})
		},
	}
}

func classicSuite() testkit.Suite[*classic, doriscluster.State, *model] {
	return suiteOf(func(disaggregated.Dial) common.Kind[*classic, doriscluster.Extra] { return doriscluster.Kind() })
}

func disaggregatedSuite() testkit.Suite[*disaggregatedCluster, disaggregated.State, *model] {
	return suiteOf(disaggregated.Kind)
}

func metaServiceSuite() testkit.Suite[*metaService, metaservice.State, *model] {
	suite := suiteOf(func(disaggregated.Dial) common.Kind[*metaService, metaservice.Extra] { return metaservice.Kind() })
	suite.NewModel = func() *model {
		m := simulator.New()
		m.PlayFoundationDB(true)

		return m
	}

	return suite
}

// fit sizes the Doris containers, and says nothing of the operator's own.
func fit(object client.Object) {
	size := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("500m"),
		corev1.ResourceMemory: resource.MustParse("256Mi"),
	}

	for _, group := range groupsOf(object) {
		group.Requests = size.DeepCopy()
		group.Limits = size.DeepCopy()
	}
}

// groupsOf finds every group of Doris pods in an object of any kind.
func groupsOf(object client.Object) (groups []*apicommon.Nodes) {
	var walk func(reflect.Value)

	walk = func(value reflect.Value) {
		value = reflect.Indirect(value)
		switch {
		case !value.IsValid() || !value.CanInterface():
		case value.Type() == reflect.TypeFor[apicommon.Nodes]():
			groups = append(groups, value.Addr().Interface().(*apicommon.Nodes))
		case value.Kind() == reflect.Struct:
			for _, field := range value.Fields() {
				walk(field)
			}
		case value.Kind() == reflect.Slice:
			for i := range value.Len() {
				walk(value.Index(i))
			}
		}
	}

	walk(reflect.ValueOf(object))

	// The shapes that a disaggregated cluster does not use are empty, and have to stay so.
	return slices.DeleteFunc(groups, func(group *apicommon.Nodes) bool { return group.Image == "" })
}

// incidentalInRecord are the names of dropped FEs, and the UID and start time of a pod that has been restarted.
var incidentalInRecord = regexp.MustCompile(`,"dropped":\[[^]]*\]|,"(uid|started)":"[^"]*"`)

// normalize takes out those and the IDs of compute groups, which tell of the way there.
func normalize(object *unstructured.Unstructured) {
	if annotations := object.GetAnnotations(); annotations[doris.IntentAnnotation] != "" {
		annotations[doris.IntentAnnotation] = incidentalInRecord.ReplaceAllString(annotations[doris.IntentAnnotation], "")
		object.SetAnnotations(annotations)
	}

	unstructured.RemoveNestedField(object.Object, "data", "dropped")

	// Its size is the autoscaler's to change.
	if object.GetKind() == "StatefulSet" && object.GetName() == "db-cn" {
		unstructured.RemoveNestedField(object.Object, "spec", "replicas")
	}

	groups, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "computeGroupStatuses")
	list, _ := groups.([]any)
	for _, group := range list {
		delete(group.(map[string]any), "computeGroupId")
	}
}

// named is a resource called "db", with each YAML merged into its spec in turn.
func named[T any, R interface {
	*T
	client.Object
}](specs ...string) R {
	resource := R(new(T))
	resource.SetName("db")
	editing[R](specs...)(resource)

	return resource
}

func editing[R client.Object](specs ...string) func(R) {
	return func(resource R) {
		for _, spec := range specs {
			if err := yaml.UnmarshalStrict([]byte("spec: "+spec), resource); err != nil {
				panic(err)
			}
		}
	}
}

// cluster has volumes for all its data.
func cluster(frontends, backends int, specs ...string) *classic {
	base := fmt.Sprintf(
		"{feSpec: {image: 'fe:1', replicas: %d, persistentVolumes: [{name: meta, %s}]}, beSpec: {image: "+
			"'be:1', replicas: %d, persistentVolumes: [{name: data, %[2]s}]}}", frontends, claim, backends)
	return named[classic](append([]string{base}, specs...)...)
}

// cloud has the shape with a meta service of its own.
func cloud(specs ...string) *disaggregatedCluster {
	const base = "{metaService: {image: 'ms:1', replicas: 1, fdb: {address: 'a:b@fdb:4501'}}, feSpec: {image: 'fe:1', replicas: 1, persistentVolumes: [{" + claim + "}]}}"
	return named[disaggregatedCluster](append([]string{base}, specs...)...)
}

// registered has the shape with disMS, and needs registeredObjects and a meta service that runs.
func registered(specs ...string) *disaggregatedCluster {
	const base = "{disMS: {name: meta}, instanceConfigMap: instance, feSpec: {image: 'fe:1', replicas: 2, persistentVolume: {" + claim + "}}}"
	return named[disaggregatedCluster](append([]string{base}, specs...)...)
}

func registeredObjects() []client.Object {
	meta := named[metaService]("{ms: {image: 'ms:1', replicas: 1}}")
	meta.Name = "meta"

	return []client.Object{meta, instanceConf("instance", "first-key"), instanceConf("rotated", "second-key")}
}

// withMetaService has the controller of DorisDisaggregatedMetaService run beside.
func withMetaService(suite testkit.Suite[*disaggregatedCluster, disaggregated.State, *model]) testkit.Suite[*disaggregatedCluster, disaggregated.State, *model] {
	beside := metaServiceSuite()
	suite.NewModel = beside.NewModel
	suite.Beside = func(m *model, outside testkit.Outside) []testkit.Companion {
		return []testkit.Companion{testkit.NewCompanion(beside.Define(m, outside))}
	}

	return suite
}

func instanceConf(name, key string) *corev1.ConfigMap {
	return configMap(name, "instance.conf", `{"instance_id": "i1", "name": "one", "user_id": "u", "vault": {"obj_info":
		{"ak": "id-of-`+key+`", "sk": "`+key+`", "bucket": "b", "prefix": "p", "endpoint": "s3.example.test", "external_endpoint": "s3.example.test", "region": "r", "provider": "S3"}}}`)
}

func configMap(name string, pairs ...string) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{}}
	for i := 0; i < len(pairs); i += 2 {
		object.Data[pairs[i]] = pairs[i+1]
	}

	return object
}

func secret(name string, pairs ...string) *corev1.Secret {
	object := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{}}
	for key, value := range configMap(name, pairs...).Data {
		object.Data[key] = []byte(value)
	}

	return object
}
