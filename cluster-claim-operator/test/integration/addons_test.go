package integration_test

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// cniManifest has what real CNIs have: a kind of its own, no namespace, and values that the API server rewrites.
const cniManifest = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.cni.test}
spec:
  group: cni.test
  scope: Cluster
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: cni.test/v1
kind: Pool
metadata: {name: pods, namespace: ignored}
spec: {cidr: "${POD_NETWORK}"}
---
apiVersion: v1
kind: Secret
metadata: {name: cni}
stringData: {key: value}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: cni}
spec:
  selector: {matchLabels: {app: cni}}
  template:
    metadata: {labels: {app: cni}}
    spec:
      containers: [{name: cni, image: example.invalid/cni, resources: {requests: {cpu: 0.1}}}]
`

// fixedNames resolves every name to one usable address, twice, and to loopback.
type fixedNames struct{}

func (fixedNames) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{
		netip.MustParseAddr("::ffff:192.0.2.1"),
		netip.MustParseAddr("127.0.0.1"),
		netip.MustParseAddr("192.0.2.1"),
	}, nil
}

// workload is a real API server that plays a hosted cluster.
type workload struct {
	*WithT
	ctx      context.Context
	api      client.Client
	clusters *addons.Client
	target   addons.Target
}

func startHostedWorkload(t *testing.T) *workload {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	server := testenv.StartFor(t, testenv.Options{}).Config

	api, err := client.New(server, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())

	// The Service network is that of every test's API server.
	settings, err := config.Parse([]byte("hosted: {serviceNetwork: 10.0.0.0/16}"))
	g.Expect(err).NotTo(HaveOccurred())

	return &workload{
		WithT:    g,
		ctx:      t.Context(),
		api:      api,
		clusters: addons.NewClient(fixedNames{}),
		target: addons.Target{
			Server: server.Host,
			Login:  pki.Pair{Cert: server.CertData, Key: server.KeyData},
			Settings: addons.Settings{
				Version:        "v1.34.3",
				KubeProxyImage: "example.invalid/kube-proxy",
				Images:         settings.Hosted.Images,
				Networks:       settings.Hosted.Networks,
				Host:           "nodes.test",
				APIPort:        30001,
				TunnelPort:     30002,
				CA:             server.CAData,
				Manifests:      []addons.Manifest{{Source: "cni", Key: "cni.yaml", Text: cniManifest}},
			},
		},
	}
}

func (c *workload) survey() addons.Survey {
	return c.clusters.Survey(c.ctx, c.target)
}

// converge applies add-ons until a survey finds none outdated.
func (c *workload) converge() {
	c.Eventually(func(g Gomega) {
		survey := c.survey()
		g.Expect(survey.Problem).To(BeEmpty())

		if len(survey.Outdated) > 0 {
			g.Expect(c.clusters.Apply(c.ctx, c.target, survey)).To(BeEmpty())
		}

		g.Expect(survey.Outdated).To(BeEmpty())
	}).Should(Succeed())
}

func (c *workload) read(namespace, name string, into client.Object) {
	c.Expect(c.api.Get(c.ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)).To(Succeed())
}

func (c *workload) allows(user, group string, what authorizationv1.ResourceAttributes) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               user,
		Groups:             []string{group},
		ResourceAttributes: &what,
	}}

	err := c.api.Create(c.ctx, review)

	return review.Status.Allowed, err
}

func TestAddOnsInARealAPIServer(t *testing.T) {
	c := startHostedWorkload(t)
	c.converge()

	// The cases share one API server, and each finds what the one before has left.
	for _, test := range []struct {
		name string
		run  func(*workload)
	}{
		{name: "an operator that has restarted finds nothing to do", run: checkRestart},
		{name: "a machine may join, and do nothing else", run: checkJoiningRights},
		{name: "an edit is undone until the owner takes the object over", run: checkDriftAndTakeOver},
		{name: "a mistake in the manifests undoes no replacement", run: checkReplacements},
		{name: "a refused object does not hold the others up", run: checkRefusal},
		{name: "workers and their add-ons are counted", run: checkWorkers},
		{name: "a reply is not read past a limit", run: checkHugeReplies},
		{name: "a cluster that does not answer gives the same survey every time", run: checkNoAnswer},
	} {
		t.Run(test.name, func(t *testing.T) {
			copied := *c
			copied.WithT = NewWithT(t)
			copied.SetDefaultEventuallyTimeout(time.Minute)

			test.run(&copied)
		})
	}
}

func checkRestart(c *workload) {
	c.clusters = addons.NewClient(fixedNames{})

	survey := c.survey()
	c.Expect(survey.Addresses).To(ConsistOf(netip.MustParseAddr("192.0.2.1")))
	c.Expect(survey.Outdated).To(BeEmpty())
	c.Expect(c.survey()).To(Equal(survey))
}

func checkJoiningRights(c *workload) {
	type permission = authorizationv1.ResourceAttributes

	readConfigMap := func(namespace, name string) permission {
		return permission{Verb: "get", Resource: "configmaps", Namespace: namespace, Name: name}
	}

	createSigningRequest := func(subresource string) permission {
		return permission{
			Verb:        "create",
			Group:       "certificates.k8s.io",
			Resource:    "certificatesigningrequests",
			Subresource: subresource,
		}
	}

	for _, test := range []struct {
		user, group     string
		allowed, denied []permission
	}{
		{
			user:    "system:anonymous",
			group:   "system:unauthenticated",
			allowed: []permission{readConfigMap("kube-public", "cluster-info")},
			denied:  []permission{readConfigMap("kube-system", "kubeadm-config")},
		},
		{
			user:  "system:bootstrap:abcdef",
			group: access.JoiningGroup,
			allowed: []permission{
				readConfigMap("kube-system", "kubeadm-config"),
				readConfigMap("kube-system", "kubelet-config"),
				{Verb: "get", Resource: "nodes", Name: "new"},
				createSigningRequest(""),
				createSigningRequest("nodeclient"),
			},
			denied: []permission{
				readConfigMap("kube-system", "coredns"),
				{Verb: "get", Resource: "secrets", Namespace: "kube-system"},
			},
		},
		{
			user:    "system:node:a",
			group:   "system:nodes",
			allowed: []permission{createSigningRequest("selfnodeclient")},
		},
		{
			user:    addons.KubeletClient,
			allowed: []permission{{Verb: "get", Resource: "nodes", Subresource: "proxy"}},
		},
		{
			user:    addons.TunnelServer,
			allowed: []permission{{Verb: "create", Group: "authentication.k8s.io", Resource: "tokenreviews"}},
		},
	} {
		for _, what := range test.allowed {
			c.Eventually(c.allows).WithArguments(test.user, test.group, what).Should(BeTrue(), "%s: %+v", test.user, what)
		}

		for _, what := range test.denied {
			c.Eventually(c.allows).WithArguments(test.user, test.group, what).Should(BeFalse(), "%s: %+v", test.user, what)
		}
	}
}

func checkDriftAndTakeOver(c *workload) {
	corefile := &corev1.ConfigMap{}
	edit := func() {
		corefile.Data["Corefile"] = "the owner's"
		c.Expect(c.api.Update(c.ctx, corefile)).To(Succeed())
		c.converge()
		c.read("kube-system", "coredns", corefile)
	}

	c.read("kube-system", "coredns", corefile)
	edit()
	c.Expect(corefile.Data["Corefile"]).To(ContainSubstring("cluster.local"))

	delete(corefile.Labels, addons.Label)
	edit()
	c.Expect(corefile.Data["Corefile"]).To(Equal("the owner's"))

	c.Expect(c.api.Delete(c.ctx, corefile)).To(Succeed())
	c.converge()
	c.read("kube-system", "coredns", corefile)
	c.Expect(corefile.Data["Corefile"]).To(ContainSubstring("cluster.local"))

	// The controller manager signs cluster-info for each token.
	info := &corev1.ConfigMap{}
	c.read("kube-public", "cluster-info", info)
	info.Data["jws-kubeconfig-abcdef"] = "signature"
	c.Expect(c.api.Update(c.ctx, info)).To(Succeed())
	c.Expect(c.survey().Outdated).To(BeEmpty())
}

func checkReplacements(c *workload) {
	const own = "{apiVersion: v1, kind: ConfigMap, " +
		"metadata: {namespace: kube-system, name: coredns}, data: {Corefile: own}}"

	c.target.Settings.Manifests = []addons.Manifest{{Text: own}}
	c.converge()

	c.target.Settings.Manifests = []addons.Manifest{{Text: "[" + own}}
	c.Expect(c.survey()).To(And(HaveField("InvalidManifest", Not(BeEmpty())), HaveField("Outdated", BeEmpty())))

	c.target.Settings.Manifests = nil
	c.target.Settings.ManifestsMissing = true
	c.Expect(c.survey().Outdated).To(BeEmpty())

	c.target.Settings.ManifestsMissing = false
	c.Expect(c.survey().Outdated).To(ConsistOf(HaveField("Name", "coredns")))
	c.converge()
}

func checkRefusal(c *workload) {
	const manifest = `
{apiVersion: v1, kind: Service, metadata: {name: broken}, spec: {ports: [{port: 99999}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: later}}
`

	c.target.Settings.Manifests = []addons.Manifest{{Text: manifest}}

	c.Expect(c.clusters.Apply(c.ctx, c.target, c.survey())).To(ConsistOf(And(
		HaveField("Object.Name", "broken"),
		HaveField("Refused", true),
		HaveField("Message", ContainSubstring("spec.ports[0].port")),
	)))

	c.read("default", "later", &corev1.ConfigMap{})

	// What the administrator no longer names stays, since it may hold the owner's data.
	c.read("default", "cni", &appsv1.DaemonSet{})
}

func checkWorkers(c *workload) {
	c.Expect(c.api.Create(c.ctx, testkit.FromYAML[corev1.Node]("metadata: {name: starting}"))).To(Succeed())
	c.Expect(c.api.Create(c.ctx, testkit.FromYAML[corev1.Node](
		"{metadata: {name: ready}, status: {conditions: [{type: Ready, status: 'True'}]}}"))).To(Succeed())

	c.Expect(c.survey()).To(And(
		HaveField("Workers", BeEquivalentTo(2)),
		HaveField("ReadyWorkers", BeEquivalentTo(1)),
		HaveField("Down", ConsistOf(HaveField("Name", "coredns"), HaveField("Name", addons.TunnelAgent))),
	))

	dns := &appsv1.Deployment{}
	c.read("kube-system", "coredns", dns)
	dns.Status = appsv1.DeploymentStatus{Replicas: 2, ReadyReplicas: 1}
	c.Expect(c.api.Status().Update(c.ctx, dns)).To(Succeed())

	agents := &appsv1.DaemonSet{}
	c.read("kube-system", addons.TunnelAgent, agents)
	agents.Status = appsv1.DaemonSetStatus{DesiredNumberScheduled: 2, NumberReady: 1}
	c.Expect(c.api.Status().Update(c.ctx, agents)).To(Succeed())
	c.Expect(c.survey()).To(And(HaveField("Down", BeEmpty()), HaveField("Outdated", BeEmpty())))

	// The owner's own kube-proxy has to work too.
	proxies := &appsv1.DaemonSet{}
	c.read("kube-system", "kube-proxy", proxies)
	delete(proxies.Labels, addons.Label)
	c.Expect(c.api.Update(c.ctx, proxies)).To(Succeed())
	proxies.Status.DesiredNumberScheduled = 2
	c.Expect(c.api.Status().Update(c.ctx, proxies)).To(Succeed())
	c.Expect(c.survey().Down).To(ConsistOf(HaveField("Name", "kube-proxy")))
}

func checkHugeReplies(c *workload) {
	for i := range 20 {
		node := testkit.FromYAML[corev1.Node](fmt.Sprintf("metadata: {name: huge-%d}", i))
		node.Spec.ProviderID = strings.Repeat("x", 1<<20)
		c.Expect(c.api.Create(c.ctx, node)).To(Succeed())
	}

	c.Expect(c.survey().Problem).To(ContainSubstring("too large"))
}

func checkNoAnswer(c *workload) {
	address, err := testenv.FindFreeAddress()
	c.Expect(err).NotTo(HaveOccurred())
	c.target.Server = "https://" + address

	c.Expect(c.survey()).To(Equal(addons.Survey{Problem: "connection refused"}))
}
