package client_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
)

// valuesSchema is the part of a JSON schema that these tests read.
type valuesSchema struct {
	Ref         string `json:"$ref"`
	Properties  map[string]valuesSchema
	Definitions map[string]valuesSchema
}

func TestTheChartsSchemaHasTheFieldsOfTheDriverSet(t *testing.T) {
	g := NewWithT(t)

	schemaText, err := os.ReadFile(chart + "/values.schema.json")
	g.Expect(err).NotTo(HaveOccurred())

	var values valuesSchema
	g.Expect(json.Unmarshal(schemaText, &values)).To(Succeed())

	crdText, err := crds.FS.ReadFile("storage.quartet.dev_driversets.yaml")
	g.Expect(err).NotTo(HaveOccurred())

	var crd apiextensionsv1.CustomResourceDefinition
	g.Expect(yaml.Unmarshal(crdText, &crd)).To(Succeed())

	var expectSameFields func(path string, inChart valuesSchema, inCRD apiextensionsv1.JSONSchemaProps)

	expectSameFields = func(path string, inChart valuesSchema, inCRD apiextensionsv1.JSONSchemaProps) {
		if name, isReference := strings.CutPrefix(inChart.Ref, "#/definitions/"); isReference {
			inChart = values.Definitions[name]
		}

		// The chart leaves Kubernetes' own type to the API server.
		if strings.HasSuffix(path, ".affinity") {
			return
		}

		chartFields := slices.Sorted(maps.Keys(inChart.Properties))
		crdFields := slices.Sorted(maps.Keys(inCRD.Properties))
		g.Expect(chartFields).To(Equal(crdFields), path)

		for _, name := range chartFields {
			expectSameFields(path+"."+name, inChart.Properties[name], inCRD.Properties[name])
		}
	}

	spec := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	expectSameFields("drivers", values.Properties["drivers"], spec)
}

func TestHelmRefusesAMistakeInTheDriversValues(t *testing.T) {
	cases := []struct {
		value     string
		wantError string
	}{
		{value: "drivers.kubeletDirectory=/k", wantError: "kubeletDirectory"},
		{value: "drivers.cephfs.mounter=nfs", wantError: "mounter"},
		{value: "drivers.nodePlugins.containerResources.plugin.limits.cpu=1", wantError: "plugin"},
	}

	for _, test := range cases {
		_, err := testenv.RenderChart(t.Context(), chart, "--set", test.value)

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(test.wantError)), test.value)
	}
}

func TestTheChartsValuesReachTheAccountsAndTheProvider(t *testing.T) {
	g := NewWithT(t)

	values := []string{
		"crds.enabled=false",
		"imagePullSecrets[0].name=registry",
		"podLabels.team=storage",
		"nodeSelector.pool=general",
		"driverServiceAccounts.annotations.identity=kms",
		"provider.enabled=true",
		"provider.blockPools={rbd}",
		"provider.serviceAccount.annotations.identity=provider",
		"provider.podLabels.tier=ceph",
		"provider.nodeSelector.network=ceph",
	}

	objects, err := testenv.RenderChart(t.Context(), chart, "--set", strings.Join(values, ","))
	g.Expect(err).NotTo(HaveOccurred())

	byName := map[string]*unstructured.Unstructured{}
	for _, object := range objects {
		byName[object.GetKind()+"/"+object.GetName()] = object
	}

	driverAccount := byName["ServiceAccount/ocs-client-operator-csi-rbd-plugin-sa"]
	wantAnnotations := map[string]string{"identity": "kms", "helm.sh/resource-policy": "keep"}
	g.Expect(driverAccount.GetAnnotations()).To(Equal(wantAnnotations))
	g.Expect(driverAccount.Object["imagePullSecrets"]).To(HaveExactElements(HaveKeyWithValue("name", "registry")))
	g.Expect(byName["ClusterRole/"+driverAccount.GetName()].GetAnnotations()).NotTo(HaveKey("identity"))

	providerAccount := byName["ServiceAccount/storage-provider"]
	g.Expect(providerAccount.GetAnnotations()).To(Equal(map[string]string{"identity": "provider"}))

	providerPod := convert.Must[appsv1.Deployment](byName["Deployment/storage-provider"]).Spec.Template
	g.Expect(providerPod.Labels).To(And(HaveKey("team"), HaveKey("tier")))
	g.Expect(providerPod.Spec.NodeSelector).To(Equal(map[string]string{"network": "ceph"}))

	g.Expect(json.Marshal(objects)).To(ContainSubstring("--image-pull-secrets=registry"))
}
