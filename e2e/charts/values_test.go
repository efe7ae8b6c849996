package charts_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
)

func TestWatchNamespaceConfinesTheOperator(t *testing.T) {
	server := newServer(t)
	other := server.Namespace(t)

	for name, value := range map[string]string{
		"etcd-druid":     "{" + server.namespace + "," + other + "}",
		"doris-operator": server.namespace + `\,` + other,
	} {
		config, err := server.InstallChartRBAC(charts+name, "--set", "watchNamespace="+value)
		server.Expect(err).NotTo(HaveOccurred())

		operator, err := client.New(config, client.Options{})
		server.Expect(err).NotTo(HaveOccurred())

		listSecrets := func(namespace string) error {
			return operator.List(t.Context(), &corev1.SecretList{}, client.InNamespace(namespace))
		}

		server.Expect(listSecrets(server.namespace)).To(Succeed())
		server.Expect(listSecrets(other)).To(Succeed())
		server.Expect(listSecrets("default")).To(MatchError(apierrors.IsForbidden, "IsForbidden"))

		objects, err := testenv.RenderChart(t.Context(), charts+name,
			"--set", "crds.enabled=false,watchNamespace="+value)
		server.Expect(err).NotTo(HaveOccurred())

		beNamespaced := WithTransform((*unstructured.Unstructured).GetNamespace, Not(BeEmpty()))
		server.Expect(objects).To(HaveEach(beNamespaced), "nothing is cluster-wide")
		server.Expect(json.Marshal(objects)).To(ContainSubstring("--namespace=" + server.namespace + "," + other))
	}
}

func TestDorisWebhooksCanBeHadWithWatchNamespace(t *testing.T) {
	testenv.Program(t, "helm")

	g := NewWithT(t)

	for values, served := range map[string]bool{
		"watchNamespace=":                        true,
		"webhooks.enabled=false":                 false,
		"watchNamespace=a":                       false,
		"watchNamespace=a,webhooks.enabled=true": true,
	} {
		objects, err := testenv.RenderChart(t.Context(), charts+"doris-operator", "--set", "crds.enabled=false,"+values)
		g.Expect(err).NotTo(HaveOccurred())

		text, err := json.Marshal(objects)
		g.Expect(err).NotTo(HaveOccurred())

		hasFlag := strings.Contains(string(text), "--enable-webhooks")
		g.Expect(hasFlag).To(Equal(served), values)
	}
}

func TestEveryChartTakesTheCommonValues(t *testing.T) {
	testenv.Program(t, "helm")
	g := NewWithT(t)
	digest := "sha256:" + strings.Repeat("a", 64)
	values := "serviceMonitor.enabled=true,networkPolicy.enabled=true,nodeSelector.disk=ssd,image.digest=" + digest

	for _, name := range operators {
		objects, err := testenv.RenderChart(t.Context(), charts+name, "--set", values)
		g.Expect(err).NotTo(HaveOccurred())

		byKind := map[string]string{}
		for _, object := range objects {
			byKind[object.GetKind()] = fmt.Sprint(object.Object["spec"])
		}

		g.Expect(byKind).To(And(HaveKey("ServiceMonitor"), HaveKey("NetworkPolicy")), name)
		g.Expect(byKind["Deployment"]).To(And(ContainSubstring("/"+name+"@"+digest), ContainSubstring("disk:ssd")))
	}
}

func TestLeaderElectionCanBeTurnedOffAndOnAgain(t *testing.T) {
	server := newServer(t)
	name := "cluster-claim-operator"
	server.helm("install", name, charts+name, "--set", "crds.enabled=false")

	for _, step := range []struct {
		value    string
		strategy appsv1.DeploymentStrategyType
	}{
		{value: "false", strategy: appsv1.RecreateDeploymentStrategyType},
		{value: "true", strategy: appsv1.RollingUpdateDeploymentStrategyType},
	} {
		server.helm("upgrade", name, charts+name, "--reuse-values", "--set", "leaderElection="+step.value)

		deployment := &appsv1.Deployment{}
		key := client.ObjectKey{Namespace: server.namespace, Name: name}
		server.Expect(server.Get(t.Context(), key, deployment)).To(Succeed())
		server.Expect(deployment.Spec.Strategy.Type).To(Equal(step.strategy))
	}
}

func TestAgentImage(t *testing.T) {
	testenv.Program(t, "helm")

	digest := "sha256:" + strings.Repeat("a", 64)
	for values, image := range map[string]string{
		"image.repository=mirror.test/druid,image.tag=next":                  "mirror.test/druid:next",
		"image.repository=mirror.test/druid,image.digest=" + digest:          "mirror.test/druid@" + digest,
		"imageVector[0].name=etcd-agent,imageVector[0].ref=own.test/agent:1": "own.test/agent:1",
	} {
		g := NewWithT(t)
		objects, err := testenv.RenderChart(t.Context(), etcdChart, "--set", values)
		g.Expect(err).NotTo(HaveOccurred())

		isConfigMap := func(object *unstructured.Unstructured) bool { return object.GetKind() == "ConfigMap" }
		configMap := objects[slices.IndexFunc(objects, isConfigMap)]
		g.Expect(configMap.Object["data"]).
			To(HaveKeyWithValue("images.yaml", MatchYAML(`images: [{name: etcd-agent, ref: "`+image+`"}]`)))
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	testenv.Program(t, "helm")

	for values, complaint := range map[string]string{
		"replica=2":                       "replica",
		"image.digest=latest":             "digest",
		"replicas=2,leaderElection=false": "needs leaderElection",
	} {
		for _, name := range operators {
			NewWithT(t).Expect(testenv.RenderChart(t.Context(), charts+name, "--set", values)).Error().
				To(MatchError(ContainSubstring(complaint)), name)
		}
	}
}
