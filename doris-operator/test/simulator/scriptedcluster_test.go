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

// scriptedCluster runs the pods that the operator renders for a resource as real processes, with Doris's real
// entry-point scripts. The test plays the kubelet, and the simulator plays what the scripts start.
type scriptedCluster struct {
	*WithT
	t   *testing.T
	sim *engine.Sim

	// scriptsDir holds the entry points of one release.
	scriptsDir string
	// guardProgram is the path of the real doris-guard.
	guardProgram string
	// mysqlPort is where the stand-in for mysql reaches the test.
	mysqlPort int

	objects  client.Client
	services map[string]*corev1.Service
	pods     map[string]*corev1.Pod

	// containers holds the containers that run, by the names of their pods.
	containers        map[string]*scriptedContainer
	containersStarted int
}

func newScriptedCluster(t *testing.T, release engine.Release, scriptsDir, guardProgram string) *scriptedCluster {
	cluster := &scriptedCluster{
		WithT:        NewWithT(t),
		t:            t,
		sim:          engine.New(),
		scriptsDir:   scriptsDir,
		guardProgram: guardProgram,
		services:     map[string]*corev1.Service{},
		pods:         map[string]*corev1.Pod{},
		containers:   map[string]*scriptedContainer{},
	}

	cluster.sim.Release = release
	cluster.sim.Services = cluster.serviceEndpoints
	cluster.listenForMySQLStandIn()

	return cluster
}

func (c *scriptedCluster) listenForMySQLStandIn() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.Expect(err).NotTo(HaveOccurred())
	c.t.Cleanup(func() { _ = listener.Close() })

	c.mysqlPort = listener.Addr().(*net.TCPAddr).Port

	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}

			go c.serveMySQLStandIn(conn)
		}
	}()
}

// render creates the objects that the operator renders for a manifest, as the resource ns/db. conf holds the files
// of the ConfigMap with the name conf.
func (c *scriptedCluster) render(manifest string, conf map[string]string) {
	kinds := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(scheme.AddToScheme, dorisv1.AddToScheme, disaggregatedv1.AddToScheme)
	c.Expect(builder.AddToScheme(kinds)).To(Succeed())

	configMap := &corev1.ConfigMap{ObjectMeta: objectMeta("conf"), Data: conf}
	c.objects = fake.NewClientBuilder().WithObjects(configMap).Build()

	options := common.Options{GuardImage: "doris-operator", Admin: doris.MySQLClient{}}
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

// addPods does what the StatefulSet controller would: it creates a set's pods and their claims.
func (c *scriptedCluster) addPods(set *appsv1.StatefulSet) {
	for ordinal := range *set.Spec.Replicas {
		template := set.Spec.Template.DeepCopy()

		pod := &corev1.Pod{ObjectMeta: objectMeta(fmt.Sprint(set.Name, "-", ordinal)), Spec: template.Spec}
		pod.Labels = template.Labels
		pod.Spec.Hostname = pod.Name
		pod.Spec.Subdomain = set.Spec.ServiceName
		pod.Status.PodIP = fmt.Sprint("127.0.1.", len(c.pods)+1)

		for _, claimTemplate := range set.Spec.VolumeClaimTemplates {
			claim := &corev1.PersistentVolumeClaim{ObjectMeta: objectMeta(claimTemplate.Name + "-" + pod.Name)}
			c.Expect(c.objects.Create(c.t.Context(), claim)).To(Succeed())

			pod.Spec.Volumes = append(pod.Spec.Volumes, claimVolume(claimTemplate.Name, claim.Name))
		}

		c.pods[pod.Name] = pod
	}
}

func (c *scriptedCluster) serviceEndpoints(_, name string, port int) []engine.Endpoint {
	service := c.services[name]
	if service == nil {
		return nil
	}

	hasPort := slices.ContainsFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return int(p.Port) == port })
	if !hasPort {
		return nil
	}

	selector := labels.SelectorFromSet(service.Spec.Selector)

	var endpoints []engine.Endpoint

	for _, pod := range c.pods {
		if selector.Matches(labels.Set(pod.Labels)) {
			endpoints = append(endpoints, engine.Endpoint{IP: pod.Status.PodIP, Port: port})
		}
	}

	return endpoints
}

// serveMySQLStandIn runs one mysql command for testdata/standins/mysql.
//
// The request is the number of arguments, the password and the arguments, each followed by a zero byte. The answer
// is a line with the exit code, and then the output.
func (c *scriptedCluster) serveMySQLStandIn(conn net.Conn) {
	defer conn.Close()

	request := bufio.NewReader(conn)
	readField := func() string {
		field, _ := request.ReadString(0)
		return strings.TrimSuffix(field, "\x00")
	}

	countField := readField()
	password := readField()

	argumentCount, _ := strconv.Atoi(countField)

	args := make([]string, argumentCount)
	for i := range args {
		args[i] = readField()
	}

	var output bytes.Buffer

	program := mysqlcli.Client{
		Password: password,
		Output:   &output,
		Dial: func(ctx context.Context, _, address string) (net.Conn, error) {
			return c.sim.Dial(ctx, address)
		},
	}

	if err := program.Run(c.t.Context(), args); err != nil {
		fmt.Fprintf(conn, "1\n%v\n", err)
		return
	}

	fmt.Fprintf(conn, "0\n%s", &output)
}

// runUntil lets the containers and the simulator run until the condition is true. Any harm meanwhile fails the test.
func (c *scriptedCluster) runUntil(condition func() bool) {
	const (
		timeout    = 3 * time.Minute
		tickPeriod = 100 * time.Millisecond
	)

	c.t.Helper()

	deadline := time.Now().Add(timeout)

	for !condition() {
		c.Expect(time.Now()).To(BeTemporally("<", deadline))

		for pod, container := range c.containers {
			isAlive := c.takeTurn(container)
			if !isAlive {
				c.stop(pod)
				c.start(pod)
			}
		}

		c.sim.Tick()
		c.Expect(c.sim.Harms()).To(BeEmpty())

		time.Sleep(tickPeriod)
	}
}

// column returns one column of a statement's result. It is empty while there is no master.
func (c *scriptedCluster) column(statement, name string) []string {
	rows, _ := c.sim.Query(statement)

	var values []string
	for _, row := range rows {
		values = append(values, row[name])
	}

	return values
}

// awaitAlive waits until a statement lists that many live nodes. It also waits until every container serves, because
// Doris shows a node as alive for a while after it has gone.
func (c *scriptedCluster) awaitAlive(statement string, count int) {
	c.t.Helper()

	c.runUntil(func() bool {
		for _, container := range c.containers {
			if !container.serving {
				return false
			}
		}

		alive := slices.DeleteFunc(c.column(statement, "Alive"), func(value string) bool { return value != "true" })

		return len(alive) == count
	})
}
