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
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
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

// tenant is a real API server that plays a hosted cluster.
type tenant struct {
	*WithT
	ctx      context.Context
	api      client.Client
	clusters *addons.Client
	target   addons.Target
}

func startTenant(t *testing.T) *tenant {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	server := testenv.StartFor(t, testenv.Options{}).Config

	api, err := client.New(server, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())

	// The Service network is that of every test's API server.
	settings, err := config.Parse([]byte("hosted: {serviceNetwork: 10.0.0.0/16}"))
	g.Expect(err).NotTo(HaveOccurred())

	return &tenant{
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

func (c *tenant) survey() addons.Survey {
	return c.clusters.Survey(c.ctx, c.target)
}

func (c *tenant) converge() {
	c.Eventually(func(g Gomega) {
		survey := c.survey()
		g.Expect(survey.Problem).To(BeEmpty())

		if len(survey.Outdated) > 0 {
			g.Expect(c.clusters.Apply(c.ctx, c.target, survey)).To(BeEmpty())
		}

		g.Expect(survey.Outdated).To(BeEmpty())
	}).Should(Succeed())
}

func (c *tenant) read(namespace, name string, into client.Object) {
	c.Expect(c.api.Get(c.ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)).To(Succeed())
}

func (c *tenant) allows(user, group string, what authorizationv1.ResourceAttributes) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               user,
		Groups:             []string{group},
		ResourceAttributes: &what,
	}}

	err := c.api.Create(c.ctx, review)

	return review.Status.Allowed, err
}

func TestAddOnsInARealAPIServer(t *testing.T) {
	c := startTenant(t)
	c.converge()

	for _, test := range []struct {
		name string
		run  func(*tenant)
	}{
		{"an operator that has restarted finds nothing to do", restIsQuiet},
		{"a machine may join, and do nothing else", joiningRights},
		{"an edit is undone until the owner takes the object over", driftAndTakeOver},
		{"a mistake in the manifests does not undo the administrator's replacements", replacementsStay},
		{"a refused object does not hold the others up", refusal},
		{"workers and their add-ons are counted", workers},
		{"a reply is not read past a limit", hugeReplies},
		{"a cluster that does not answer gives the same survey every time", silence},
	} {
		t.Run(test.name, func(t *testing.T) {
			own := *c
			own.WithT = NewWithT(t)
			own.SetDefaultEventuallyTimeout(time.Minute)
			test.run(&own)
		})
	}
}

func restIsQuiet(c *tenant) {
	c.clusters = addons.NewClient(fixedNames{})

	survey := c.survey()
	c.Expect(survey.Addresses).To(ConsistOf(netip.MustParseAddr("192.0.2.1")))
	c.Expect(survey.Outdated).To(BeEmpty())
	c.Expect(c.survey()).To(Equal(survey))
}

func joiningRights(c *tenant) {
	type attributes = authorizationv1.ResourceAttributes

	const (
		machine = "system:bootstrap:abcdef"
		csr     = "certificatesigningrequests"
	)

	configMap := func(namespace, name string) attributes {
		return attributes{Verb: "get", Resource: "configmaps", Namespace: namespace, Name: name}
	}

	for _, test := range []struct {
		user, group string
		what        attributes
		allowed     bool
	}{
		{"system:anonymous", "system:unauthenticated", configMap("kube-public", "cluster-info"), true},
		{machine, access.JoiningGroup, configMap("kube-system", "kubeadm-config"), true},
		{machine, access.JoiningGroup, configMap("kube-system", "kubelet-config"), true},
		{machine, access.JoiningGroup, attributes{Verb: "get", Resource: "nodes", Name: "new"}, true},
		{machine, access.JoiningGroup, attributes{Verb: "create", Group: "certificates.k8s.io", Resource: csr}, true},
		{machine, access.JoiningGroup, attributes{
			Verb:        "create",
			Group:       "certificates.k8s.io",
			Resource:    csr,
			Subresource: "nodeclient",
		}, true},
		{"system:node:a", "system:nodes", attributes{
			Verb:        "create",
			Group:       "certificates.k8s.io",
			Resource:    csr,
			Subresource: "selfnodeclient",
		}, true},
		{addons.KubeletClient, "", attributes{Verb: "get", Resource: "nodes", Subresource: "proxy"}, true},
		{addons.TunnelServer, "", attributes{
			Verb:     "create",
			Group:    "authentication.k8s.io",
			Resource: "tokenreviews",
		}, true},

		{"system:anonymous", "system:unauthenticated", configMap("kube-system", "kubeadm-config"), false},
		{machine, access.JoiningGroup, configMap("kube-system", "coredns"), false},
		{machine, access.JoiningGroup, attributes{Verb: "get", Resource: "secrets", Namespace: "kube-system"}, false},
	} {
		c.Eventually(c.allows).WithArguments(test.user, test.group, test.what).Should(Equal(test.allowed), "%+v", test)
	}
}

func driftAndTakeOver(c *tenant) {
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

func replacementsStay(c *tenant) {
	const own = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: coredns}, data: {Corefile: own}}"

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

func refusal(c *tenant) {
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

func workers(c *tenant) {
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

func hugeReplies(c *tenant) {
	for i := range 20 {
		node := testkit.FromYAML[corev1.Node](fmt.Sprintf("metadata: {name: huge-%d}", i))
		node.Spec.ProviderID = strings.Repeat("x", 1<<20)
		c.Expect(c.api.Create(c.ctx, node)).To(Succeed())
	}

	c.Expect(c.survey().Problem).To(ContainSubstring("too large"))
}

func silence(c *tenant) {
	address, err := testenv.FindFreeAddress()
	c.Expect(err).NotTo(HaveOccurred())
	c.target.Server = "https://" + address

	c.Expect(c.survey()).To(Equal(addons.Survey{Problem: "connection refused"}))
}
