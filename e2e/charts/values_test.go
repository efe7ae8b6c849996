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
	s := newSite(t)
	other := s.Namespace(t)

	for name, value := range map[string]string{
		"etcd-druid":     "{" + s.namespace + "," + other + "}",
		"doris-operator": s.namespace + `\,` + other,
	} {
		config, err := s.InstallChartRBAC(charts+name, "--set", "watchNamespace="+value)
		s.Expect(err).NotTo(HaveOccurred())

		operator, err := client.New(config, client.Options{})
		s.Expect(err).NotTo(HaveOccurred())

		listSecrets := func(namespace string) error {
			return operator.List(t.Context(), &corev1.SecretList{}, client.InNamespace(namespace))
		}

		s.Expect(listSecrets(s.namespace)).To(Succeed())
		s.Expect(listSecrets(other)).To(Succeed())
		s.Expect(listSecrets("default")).To(MatchError(apierrors.IsForbidden, "IsForbidden"))

		objects, err := testenv.RenderChart(t.Context(), charts+name, "--set", "crds.enabled=false,watchNamespace="+value)
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(objects).To(HaveEach(WithTransform((*unstructured.Unstructured).GetNamespace, Not(BeEmpty()))), "nothing is cluster-wide")
		s.Expect(json.Marshal(objects)).To(ContainSubstring("--namespace=" + s.namespace + "," + other))
	}
}

func TestDorisWebhooksCanBeHadWithWatchNamespace(t *testing.T) {
	testenv.Program(t, "helm")

	for values, served := range map[string]bool{
		"watchNamespace=":                        true,
		"webhooks.enabled=false":                 false,
		"watchNamespace=a":                       false,
		"watchNamespace=a,webhooks.enabled=true": true,
	} {
		objects, err := testenv.RenderChart(t.Context(), charts+"doris-operator", "--set", "crds.enabled=false,"+values)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())

		text, err := json.Marshal(objects)
		NewWithT(t).Expect(strings.Contains(string(text), "--enable-webhooks"), err).To(Equal(served), values)
	}
}

func TestEveryChartTakesTheCommonValues(t *testing.T) {
	testenv.Program(t, "helm")
	g := NewWithT(t)
	digest := "sha256:" + strings.Repeat("a", 64)
	for _, name := range operators {
		objects, err := testenv.RenderChart(t.Context(), charts+name,
			"--set", "serviceMonitor.enabled=true,networkPolicy.enabled=true,nodeSelector.disk=ssd,image.digest="+digest)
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
	s := newSite(t)
	name := "cluster-claim-operator"
	s.helm("install", name, charts+name, "--set", "crds.enabled=false")

	for _, step := range []struct {
		value    string
		strategy appsv1.DeploymentStrategyType
	}{
		{value: "false", strategy: appsv1.RecreateDeploymentStrategyType},
		{value: "true", strategy: appsv1.RollingUpdateDeploymentStrategyType},
	} {
		s.helm("upgrade", name, charts+name, "--reuse-values", "--set", "leaderElection="+step.value)

		deployment := &appsv1.Deployment{}
		s.Expect(s.Get(t.Context(), client.ObjectKey{Namespace: s.namespace, Name: name}, deployment)).To(Succeed())
		s.Expect(deployment.Spec.Strategy.Type).To(Equal(step.strategy))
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
		objects, err := testenv.RenderChart(t.Context(), chart, "--set", values)
		g.Expect(err).NotTo(HaveOccurred())
		files := objects[slices.IndexFunc(objects,
			func(o *unstructured.Unstructured) bool { return o.GetKind() == "ConfigMap" })]
		g.Expect(files.Object["data"]).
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
