package simulator

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/mysqlcli"
	"github.com/quartet-operators/quartet/shared/component"
)

// scriptedCluster is a rendered resource whose containers are real processes. The test plays the kubelet.
type scriptedCluster struct {
	*WithT
	t   *testing.T
	sim *engine.Sim

	scripts, guardProgram string
	// clientPort is where the stand-in for mysql reaches the test.
	clientPort int

	objects    client.Client
	services   map[string]*corev1.Service
	pods       map[string]*corev1.Pod
	containers map[string]*scriptedContainer
	lives      int
}

func newScriptedCluster(t *testing.T, release engine.Release, scripts, guardProgram string) *scriptedCluster {
	c := &scriptedCluster{
		WithT:        NewWithT(t),
		t:            t,
		sim:          engine.New(),
		scripts:      scripts,
		guardProgram: guardProgram,
		services:     map[string]*corev1.Service{},
		pods:         map[string]*corev1.Pod{},
		containers:   map[string]*scriptedContainer{},
	}

	c.sim.Release, c.sim.Services = release, c.endpoints

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = listener.Close() })

	c.clientPort = listener.Addr().(*net.TCPAddr).Port
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}

			go c.serveClient(conn)
		}
	}()

	return c
}

// render gives the cluster the operator's children for the resource ns/db, whose ConfigMap is called conf.
func (c *scriptedCluster) render(manifest string, conf map[string]string) {
	kinds := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(scheme.AddToScheme, dorisv1.AddToScheme, disaggregatedv1.AddToScheme)
	c.Expect(builder.AddToScheme(kinds)).To(Succeed())
	c.objects = fake.NewClientBuilder().WithObjects(&corev1.ConfigMap{ObjectMeta: named("conf"), Data: conf}).Build()

	options := common.Options{GuardImage: "doris-operator", Admin: doris.Network{}}
	var kind component.Blueprint = doriscluster.Define(options)
	if strings.Contains(manifest, "DorisDisaggregatedCluster") {
		kind = disaggregated.Define(options, nil)
	}

	resource := kind.NewResource()
	c.Expect(yaml.UnmarshalStrict([]byte(manifest), resource)).To(Succeed())
	resource.SetNamespace("ns")
	resource.SetName("db")

	preview, err := kind.Render(c.t.Context(), kinds, c.objects, resource)
	c.Expect(err).NotTo(HaveOccurred())

	for _, change := range preview.Changes {
		child, err := kinds.New(change.After.GroupVersionKind())
		c.Expect(err).NotTo(HaveOccurred())
		c.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(change.After.Object, child)).To(Succeed())

		switch child := child.(type) {
		case *appsv1.StatefulSet:
			c.addPods(child)
		case *corev1.Service:
			c.services[child.Name] = child
		case client.Object:
			c.Expect(c.objects.Create(c.t.Context(), child)).To(Succeed())
		}
	}
}

func (c *scriptedCluster) addPods(set *appsv1.StatefulSet) {
	for ordinal := range *set.Spec.Replicas {
		template := set.Spec.Template.DeepCopy()
		pod := &corev1.Pod{ObjectMeta: named(fmt.Sprint(set.Name, "-", ordinal)), Spec: template.Spec}
		pod.Labels = template.Labels
		pod.Spec.Hostname = pod.Name
		pod.Spec.Subdomain = set.Spec.ServiceName
		pod.Status.PodIP = fmt.Sprint("127.0.1.", len(c.pods)+1)

		for _, claim := range set.Spec.VolumeClaimTemplates {
			claimed := &corev1.PersistentVolumeClaim{ObjectMeta: named(claim.Name + "-" + pod.Name)}
			c.Expect(c.objects.Create(c.t.Context(), claimed)).To(Succeed())

			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{
				Name: claim.Name,
				VolumeSource: corev1.VolumeSource{
					PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimed.Name},
				},
			})
		}

		c.pods[pod.Name] = pod
	}
}

func (c *scriptedCluster) endpoints(_, name string, port int) (endpoints []engine.Endpoint) {
	service := c.services[name]
	if service == nil {
		return nil
	}

	isOpen := slices.ContainsFunc(service.Spec.Ports, func(open corev1.ServicePort) bool { return int(open.Port) == port })
	for _, pod := range c.pods {
		if isOpen && labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels)) {
			endpoints = append(endpoints, engine.Endpoint{IP: pod.Status.PodIP, Port: port})
		}
	}

	return endpoints
}

// serveClient answers testdata/standins/mysql.
func (c *scriptedCluster) serveClient(conn net.Conn) {
	defer conn.Close()

	request := bufio.NewReader(conn)
	next := func() string {
		field, _ := request.ReadString(0)
		return strings.TrimSuffix(field, "\x00")
	}

	count, _ := strconv.Atoi(next())
	var output bytes.Buffer
	program := mysqlcli.Client{Password: next(), Output: &output}
	program.Dial = func(ctx context.Context, _, address string) (net.Conn, error) { return c.sim.Dial(ctx, address) }

	var args []string
	for range count {
		args = append(args, next())
	}

	if err := program.Run(c.t.Context(), args); err != nil {
		fmt.Fprintf(conn, "1\n%v\n", err)
		return
	}

	fmt.Fprintf(conn, "0\n%s", &output)
}

// until lets the containers and the simulator run, and allows no harm meanwhile.
func (c *scriptedCluster) until(happened func() bool) {
	c.t.Helper()

	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(100 * time.Millisecond) {
		c.Expect(time.Now()).To(BeTemporally("<", deadline))

		for name, container := range c.containers {
			if !c.tend(container) {
				c.stop(name)
				c.start(name)
			}
		}

		c.sim.Tick()
		c.Expect(c.sim.Harms()).To(BeEmpty())
	}
}

// column is empty while there is no master.
func (c *scriptedCluster) column(statement, name string) (values []string) {
	rows, _ := c.sim.Query(statement)
	for _, row := range rows {
		values = append(values, row[name])
	}

	return values
}

// awaitAlive also waits for every container to serve, since Doris calls a node alive for a while after it has gone.
func (c *scriptedCluster) awaitAlive(statement string, count int) {
	c.t.Helper()

	c.until(func() bool {
		for _, container := range c.containers {
			if !container.serving {
				return false
			}
		}

		alive := slices.DeleteFunc(c.column(statement, "Alive"), func(value string) bool { return value != "true" })

		return len(alive) == count
	})
}
