package engine

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	. "github.com/onsi/gomega"
)

// domain follows a pod's name in its DNS name.
const domain = ".internal.ns.svc.cluster.local"

// testbed runs containers in the simulator, without Kubernetes and without the guard. A pod's name begins with its
// role, as in fe-0. Each pod has one volume, with the pod's name. Each role has a Service, with the role's name.
type testbed struct {
	*WithT
	*Sim

	t *testing.T
	// pods holds the containers that run, by the names of their pods.
	pods              map[string]Container
	containersStarted int

	// These apply to every container that is started from now on.
	entryPointSuffix string
	env              map[string]string
	files            map[string]string
}

func newTestbed(t *testing.T) *testbed {
	bed := &testbed{
		WithT:            NewWithT(t),
		Sim:              New(),
		t:                t,
		pods:             map[string]Container{},
		entryPointSuffix: "_entrypoint.sh",
		env:              map[string]string{"CONFIGMAP_MOUNT_PATH": "/etc/doris"},
		files:            map[string]string{},
	}
	bed.Services = bed.serviceEndpoints

	return bed
}

// classicCluster returns a testbed in which a classic cluster has come up.
func classicCluster(t *testing.T, frontends, backends int) *testbed {
	bed := newTestbed(t)

	for ordinal := range frontends {
		bed.start(fmt.Sprint("fe-", ordinal))
	}

	for ordinal := range backends {
		bed.start(fmt.Sprint("be-", ordinal))
	}

	bed.settle()

	return bed
}

func (b *testbed) podNames() []string {
	return slices.Sorted(maps.Keys(b.pods))
}

func (b *testbed) serviceEndpoints(_, service string, port int) []Endpoint {
	var endpoints []Endpoint

	for _, pod := range b.podNames() {
		if container := b.pods[pod]; container.Group() == service {
			endpoints = append(endpoints, Endpoint{IP: container.IP, Port: port})
		}
	}

	return endpoints
}

// start gives each pod a new container, with a new IP address.
func (b *testbed) start(pods ...string) {
	for _, pod := range pods {
		b.containersStarted++

		b.pods[pod] = Container{
			ID:        fmt.Sprint(b.containersStarted),
			Namespace: "ns",
			Pod:       pod,
			IP:        fmt.Sprint("127.0.0.", b.containersStarted),
			FQDN:      pod + domain,
			Command:   b.commandOf(pod),
			Env:       maps.Clone(b.env),
			Files:     maps.Clone(b.files),
			Volumes:   map[string]string{Root: pod},
		}
	}
}

func (b *testbed) commandOf(pod string) []string {
	role, _, _ := strings.Cut(pod, "-")
	entryPoint := Root + "/" + role + b.entryPointSuffix

	// The meta service and the entry points of mid-2024 are not given the FEs' Service.
	if role == "ms" || b.env["INSTANCE_ID"] != "" {
		return []string{entryPoint}
	}

	return []string{entryPoint, "fe"}
}

func (b *testbed) stop(pods ...string) {
	for _, pod := range pods {
		b.Stop(b.pods[pod].ID)
		delete(b.pods, pod)
	}
}

// round gives every container a turn, and then lets one tick pass. It reports whether the simulator is busy.
func (b *testbed) round() bool {
	for _, pod := range b.podNames() {
		status := b.Run(b.pods[pod])

		switch {
		case status.Exited:
			b.stop(pod)
			b.start(pod)
		case status.Launch != nil:
			b.Launch(b.pods[pod].ID)
		}
	}

	return b.Tick()
}

// settle runs rounds until nothing changes any more.
func (b *testbed) settle() {
	const (
		maxRounds         = 200
		neededQuietRounds = 2
	)

	b.t.Helper()

	quietRounds := 0

	for range maxRounds {
		busy := b.round()
		if busy {
			quietRounds = 0
			continue
		}

		quietRounds++
		if quietRounds == neededQuietRounds {
			return
		}
	}

	b.t.Fatal("the simulator does not settle")
}

// status gives a pod's container a turn, and returns its state.
func (b *testbed) status(pod string) Status {
	return b.Run(b.pods[pod])
}

// withHosts replaces each {POD} in a statement with the DNS name of that pod.
func withHosts(statement string) string {
	return strings.NewReplacer("{", "", "}", domain).Replace(statement)
}

// exec runs a statement at the master as root. The statement may contain {POD}.
func (b *testbed) exec(statement string) error {
	return b.Exec(withHosts(statement))
}

// mustExec is exec for a statement that has to succeed.
func (b *testbed) mustExec(statement string) {
	b.t.Helper()

	b.Expect(b.exec(statement)).To(Succeed())
}

// column runs a statement at the master, and returns one column of its result.
func (b *testbed) column(statement, name string) []string {
	b.t.Helper()

	rows, err := b.Query(statement)
	b.Expect(err).NotTo(HaveOccurred())

	var values []string
	for _, row := range rows {
		values = append(values, row[name])
	}

	return values
}

// health returns one counter of the tablets' health, for the database of CreateTable.
func (b *testbed) health(counter string) string {
	values := b.column("SHOW PROC '/cluster_health/tablet_health'", counter)

	// The first row is for Doris's internal database.
	return values[1]
}

// checkRestart records the harm that it would do to restart the pods together.
func (b *testbed) checkRestart(pods ...string) {
	var departures []Departure
	for _, pod := range pods {
		departures = append(departures, Departure{ID: b.pods[pod].ID})
	}

	b.CheckDepartures(departures)
}

// checkRemoval records the harm that it would do to remove the pods together, for good.
func (b *testbed) checkRemoval(pods ...string) {
	var departures []Departure
	for _, pod := range pods {
		departures = append(departures, Departure{ID: b.pods[pod].ID, ForGood: true})
	}

	b.CheckDepartures(departures)
}

// connect returns a MySQL client for the FE in a pod.
func (b *testbed) connect(network Network, pod, user, password string) *sql.DB {
	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = pod + domain + ":9030"
	config.User = user
	config.Passwd = password
	config.Logger = &mysql.NopLogger{}
	config.DialFunc = func(ctx context.Context, _, address string) (net.Conn, error) {
		return network.Dial(ctx, address)
	}

	connector, err := mysql.NewConnector(config)
	b.Expect(err).NotTo(HaveOccurred())

	db := sql.OpenDB(connector)
	b.t.Cleanup(func() { _ = db.Close() })

	return db
}

// send runs a statement over a MySQL connection to the FE in a pod. The statement may contain {POD}.
func (b *testbed) send(pod, user, password, statement string) error {
	db := b.connect(Network{Sim: b.Sim}, pod, user, password)
	_, err := db.Exec(withHosts(statement))

	return err
}

func beRefusedWith(text string) OmegaMatcher {
	return MatchError(ContainSubstring(text))
}

func containHarm(kind HarmKind) OmegaMatcher {
	return ContainElement(HaveField("Kind", kind))
}
