package main

import (
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func createSite(t *testing.T, namespace, name string, labels map[string]string) *api.Website {
	site := &api.Website{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels},
		Spec:       api.WebsiteSpec{Page: "one", Expose: true},
	}

	NewWithT(t).Expect(admin.Create(t.Context(), site)).To(Succeed())

	return site
}

// reconciled returns a function that reports whether an operator has seen the site's latest generation.
func reconciled(t *testing.T, site *api.Website) func() bool {
	return func() bool {
		if err := admin.Get(t.Context(), client.ObjectKeyFromObject(site), site); err != nil {
			return false
		}

		return *site.Status.ObservedGeneration == site.Generation
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer listener.Close()

	return listener.Addr().String()
}

func fetch(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()

	body, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}

	return string(body), nil
}

func TestRunServesProbesAndMetricsAndStatusShowsTheWork(t *testing.T) {
	g := NewWithT(t)
	namespace := env.Namespace(t)
	metrics := freeAddress(t)
	probes := freeAddress(t)
	site := createSite(t, namespace, "hello", nil)
	status := func(name string) (string, error) {
		return execute(t.Context(), "", "status", name, "-n", namespace,
			"--kubeconfig", testenv.Kubeconfig(t, env.Config))
	}
	g.Expect(status("hello")).To(ContainSubstring("No status yet"))

	runOperator(t, "run", "-n", namespace, "--metrics-bind-address", metrics,
		"--health-probe-bind-address", probes, "--zap-log-level=debug")
	g.Eventually(reconciled(t, site)).Should(BeTrue())
	g.Expect(fetch("http://" + probes + "/healthz")).To(Equal("ok"))
	g.Expect(fetch("http://" + probes + "/readyz")).To(Equal("ok"))

	g.Expect(status("site/hello")).To(HavePrefix("Website " + namespace + `/hello: not ready, reconciling
├─ Steps
│  ├─ ✔ source
│  ├─ ✔ page
│  ├─ … servers: 0 of 1 servers are ready
│  └─ ✔ service
`))

	var servers appsv1.Deployment
	g.Expect(admin.Get(t.Context(), client.ObjectKeyFromObject(site), &servers)).To(Succeed())
	servers.Status = appsv1.DeploymentStatus{ObservedGeneration: servers.Generation, Replicas: 1, ReadyReplicas: 1}
	g.Expect(admin.Status().Update(t.Context(), &servers)).To(Succeed())

	ready := `quartet_resource_condition{condition="Ready",kind="Website",name="hello",` +
		`namespace="` + namespace + `"} 1`
	created := `quartet_object_changes_total{kind="Website",object_kind="Service",verb="create"} 1`
	g.Eventually(fetch).WithArguments("http://" + metrics + "/metrics").
		Should(And(ContainSubstring(ready), ContainSubstring(created)))

	g.Expect(admin.Delete(t.Context(), site)).To(Succeed())
	g.Eventually(fetch).WithArguments("http://" + metrics + "/metrics").
		ShouldNot(ContainSubstring("quartet_resource_condition"))
	g.Expect(status("hello")).Error().To(MatchError(ContainSubstring("found no hello in namespace")))
}

func TestAnOperatorKeepsToItsNamespaceAndShard(t *testing.T) {
	g := NewWithT(t)
	namespace := env.Namespace(t)
	blue := map[string]string{"shard": "blue"}
	others := []*api.Website{createSite(t, namespace, "green", nil), createSite(t, env.Namespace(t), "blue", blue)}

	runOperator(t, "-n", namespace, "--label-selector", "shard=blue")

	blueSite := createSite(t, namespace, "blue", blue)
	g.Eventually(reconciled(t, blueSite)).Should(BeTrue())

	for _, other := range others {
		g.Consistently(reconciled(t, other), 300*time.Millisecond).Should(BeFalse())
	}
}

func TestTwoShardsShareAFleetWithoutOverlap(t *testing.T) {
	g := NewWithT(t)
	namespace := env.Namespace(t)
	served := map[string]*api.Website{}
	for _, shard := range []string{"blue", "green"} {
		served[shard] = createSite(t, namespace, shard, map[string]string{"shard": shard})
	}

	stopBlue := runOperator(t, "-n", namespace, "--leader-elect", "--label-selector", "shard=blue")
	g.Eventually(reconciled(t, served["blue"])).Should(BeTrue())
	g.Consistently(reconciled(t, served["green"]), 300*time.Millisecond).Should(BeFalse())

	runOperator(t, "-n", namespace, "--leader-elect", "--label-selector", "shard=green")
	g.Eventually(reconciled(t, served["green"])).Should(BeTrue())

	stopBlue()

	laterSite := createSite(t, namespace, "later", map[string]string{"shard": "blue"})
	g.Consistently(reconciled(t, laterSite), time.Second).
		Should(BeFalse())
}

func TestAStandbyTakesOverTheLease(t *testing.T) {
	g := NewWithT(t)
	namespace := env.Namespace(t)
	holder := func() string {
		var leases coordinationv1.LeaseList
		g.Expect(admin.List(t.Context(), &leases, client.InNamespace(namespace))).To(Succeed())
		g.Expect(leases.Items).To(HaveLen(1))

		return *leases.Items[0].Spec.HolderIdentity
	}

	stopLeader := runOperator(t, "-n", namespace, "--leader-elect")

	firstSite := createSite(t, namespace, "first", nil)
	g.Eventually(reconciled(t, firstSite)).Should(BeTrue())

	leader := holder()
	runOperator(t, "-n", namespace, "--leader-elect")
	g.Consistently(holder, time.Second).Should(Equal(leader))

	stopLeader()

	secondSite := createSite(t, namespace, "second", nil)
	g.Eventually(reconciled(t, secondSite)).Should(BeTrue())
	g.Expect(holder()).NotTo(Equal(leader))
}

func TestPlanTellsAndChangesNothing(t *testing.T) {
	g := NewWithT(t)
	namespace := env.Namespace(t)
	plan := func(input string) (string, error) {
		return execute(t.Context(), input, "plan", "-f", "-", "-n", namespace,
			"--kubeconfig", testenv.Kubeconfig(t, env.Config))
	}
	g.Expect(plan(manifest("{page: one}"))).To(HaveSuffix(
		"Applying Website hello:\n  - creates ConfigMap hello-page\n  - creates Deployment hello\n"))

	site := createSite(t, namespace, "hello", nil)
	stop := runOperator(t, "-n", namespace)
	g.Eventually(reconciled(t, site)).Should(BeTrue())
	stop()

	everything := func() []client.ObjectList {
		lists := []client.ObjectList{&api.WebsiteList{}, &corev1.ConfigMapList{}, &corev1.ServiceList{}}
		for _, list := range lists {
			g.Expect(admin.List(t.Context(), list, client.InNamespace(namespace))).To(Succeed())
			list.SetResourceVersion("")
		}

		return lists
	}

	before := everything()

	g.Expect(plan(manifest("{page: one, expose: true}"))).To(Equal("Website hello: no changes.\n"))

	source := "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: new}, data: {index.html: two}}"
	g.Expect(plan(manifest("{pageFrom: new}") + source)).To(And(
		ContainSubstring("-  index.html: one\n+  index.html: two\n"),
		HaveSuffix("  - changes ConfigMap hello-page\n  - deletes Service hello\n")))

	g.Expect(plan(manifest("{page: one, replica: 2}"))).Error().To(MatchError(ContainSubstring("spec.replica")))
	g.Expect(everything()).To(Equal(before))
}

func TestAnOperatorServesSeveralNamespaces(t *testing.T) {
	g := NewWithT(t)
	first := env.Namespace(t)
	second := env.Namespace(t)
	outside := createSite(t, env.Namespace(t), "hello", nil)

	runOperator(t, "-n", first+","+second, "--leader-elect")

	firstSite := createSite(t, first, "hello", nil)
	g.Eventually(reconciled(t, firstSite)).Should(BeTrue())

	secondSite := createSite(t, second, "hello", nil)
	g.Eventually(reconciled(t, secondSite)).Should(BeTrue())
	g.Consistently(reconciled(t, outside), 300*time.Millisecond).Should(BeFalse())
}
