package client_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
)

type valuesSchema struct {
	Ref         string `json:"$ref"`
	Properties  map[string]valuesSchema
	Definitions map[string]valuesSchema
}

func TestTheChartsSchemaHasTheFieldsOfTheDriverSet(t *testing.T) {
	g := NewWithT(t)

	text, err := os.ReadFile(chart + "/values.schema.json")
	g.Expect(err).NotTo(HaveOccurred())

	var values valuesSchema
	g.Expect(json.Unmarshal(text, &values)).To(Succeed())

	text, err = crds.FS.ReadFile("storage.quartet.dev_driversets.yaml")
	g.Expect(err).NotTo(HaveOccurred())

	var crd apiextensionsv1.CustomResourceDefinition
	g.Expect(yaml.Unmarshal(text, &crd)).To(Succeed())

	var compare func(path string, value valuesSchema, field apiextensionsv1.JSONSchemaProps)

	compare = func(path string, value valuesSchema, field apiextensionsv1.JSONSchemaProps) {
		if name, refers := strings.CutPrefix(value.Ref, "#/definitions/"); refers {
			value = values.Definitions[name]
		}

		// Kubernetes' own type is left to the API server.
		if strings.HasSuffix(path, ".affinity") {
			return
		}

		g.Expect(slices.Sorted(maps.Keys(value.Properties))).To(Equal(slices.Sorted(maps.Keys(field.Properties))), path)

		for name, below := range value.Properties {
			compare(path+"."+name, below, field.Properties[name])
		}
	}

	compare("drivers", values.Properties["drivers"], crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
}

func TestHelmRefusesAMistakeInTheDriversValues(t *testing.T) {
	for value, words := range map[string]string{
		"drivers.kubeletDirectory=/k":                                "kubeletDirectory",
		"drivers.cephfs.mounter=nfs":                                 "mounter",
		"drivers.nodePlugins.containerResources.plugin.limits.cpu=1": "plugin",
	} {
		NewWithT(t).Expect(testenv.RenderChart(t.Context(), chart, "--set", value)).Error().To(MatchError(ContainSubstring(words)), value)
	}
}

func TestTheChartFitsTheAccountsAndTheProvider(t *testing.T) {
	g := NewWithT(t)

	objects, err := testenv.RenderChart(t.Context(), chart, "--set", strings.Join([]string{
		"crds.enabled=false,imagePullSecrets[0].name=registry,podLabels.team=storage,nodeSelector.pool=general",
		"driverServiceAccounts.annotations.identity=kms",
		"provider.enabled=true,provider.blockPools={rbd},provider.serviceAccount.annotations.identity=provider",
		"provider.podLabels.tier=ceph,provider.nodeSelector.network=ceph",
	}, ","))

	g.Expect(err).NotTo(HaveOccurred())

	byName := map[string]*unstructured.Unstructured{}
	for _, object := range objects {
		byName[object.GetKind()+"/"+object.GetName()] = object
	}

	driver := byName["ServiceAccount/ocs-client-operator-csi-rbd-plugin-sa"]
	g.Expect(driver.GetAnnotations()).To(Equal(map[string]string{"identity": "kms", "helm.sh/resource-policy": "keep"}))
	g.Expect(driver.Object["imagePullSecrets"]).To(HaveExactElements(HaveKeyWithValue("name", "registry")))
	g.Expect(byName["ClusterRole/"+driver.GetName()].GetAnnotations()).NotTo(HaveKey("identity"))
	g.Expect(byName["ServiceAccount/storage-provider"].GetAnnotations()).To(Equal(map[string]string{"identity": "provider"}))

	ofProvider := func(path ...string) map[string]string {
		found, _, _ := unstructured.NestedStringMap(byName["Deployment/storage-provider"].Object, append([]string{"spec", "template"}, path...)...)

		return found
	}

	g.Expect(ofProvider("metadata", "labels")).To(And(HaveKey("team"), HaveKey("tier")))
	g.Expect(ofProvider("spec", "nodeSelector")).To(Equal(map[string]string{"network": "ceph"}))
	g.Expect(json.Marshal(objects)).To(ContainSubstring("--image-pull-secrets=registry"))
}
