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

// world runs containers with no guard, each on a volume of its pod's name. A Service has its group's name.
type world struct {
	*WithT
	*Sim
	t    *testing.T
	pods map[string]Container
	// script is between the role and "_entrypoint.sh". env and files are every container's.
	script     string
	env, files map[string]string
	lives      int
}

func newWorld(t *testing.T) *world {
	w := &world{
		WithT: NewWithT(t),
		Sim:   New(),
		t:     t,
		pods:  map[string]Container{},
		env:   map[string]string{"CONFIGMAP_MOUNT_PATH": "/etc/doris"},
		files: map[string]string{},
	}

	w.Services = func(_, name string, port int) (endpoints []Endpoint) {
		for _, pod := range slices.Sorted(maps.Keys(w.pods)) {
			if w.pods[pod].Group() == name {
				endpoints = append(endpoints, Endpoint{w.pods[pod].IP, port})
			}
		}

		return endpoints
	}

	return w
}

func classicWorld(t *testing.T, frontends, backends int) *world {
	w := newWorld(t)
	for i := range frontends {
		w.start(fmt.Sprint("fe-", i))
	}

	for i := range backends {
		w.start(fmt.Sprint("be-", i))
	}

	w.settle()

	return w
}

func host(pod string) string { return pod + ".internal.ns.svc.cluster.local" }

func (w *world) start(pods ...string) {
	for _, pod := range pods {
		w.lives++
		role, _, _ := strings.Cut(pod, "-")
		c := Container{
			ID:        fmt.Sprint(w.lives),
			Namespace: "ns",
			Pod:       pod,
			IP:        fmt.Sprint("127.0.0.", w.lives),
			FQDN:      host(pod),
			Command:   []string{Root + "/" + role + w.script + "_entrypoint.sh", "fe"},
			Env:       maps.Clone(w.env),
			Files:     maps.Clone(w.files),
			Volumes:   map[string]string{Root: pod},
		}

		if role == "ms" || w.env["INSTANCE_ID"] != "" {
			c.Command = c.Command[:1]
		}

		w.pods[pod] = c
	}
}

func (w *world) stop(pods ...string) {
	for _, pod := range pods {
		w.Stop(w.pods[pod].ID)
		delete(w.pods, pod)
	}
}

func (w *world) round() (busy bool) {
	for _, pod := range slices.Sorted(maps.Keys(w.pods)) {
		if status := w.Run(w.pods[pod]); status.Exited {
			w.stop(pod)
			w.start(pod)
		} else if status.Launch != nil {
			w.Launch(w.pods[pod].ID)
		}
	}

	return w.Tick()
}

func (w *world) settle() {
	w.t.Helper()

	quiet := 0
	for range 200 {
		if w.round() {
			quiet = 0
		} else if quiet++; quiet == 2 {
			return
		}
	}

	w.t.Fatal("it does not settle")
}

func (w *world) status(pod string) Status { return w.Run(w.pods[pod]) }

func (w *world) column(statement, name string) (values []string) {
	w.t.Helper()
	rows, err := w.Query(statement)
	w.Expect(err).NotTo(HaveOccurred())

	for _, row := range rows {
		values = append(values, row[name])
	}

	return values
}

// health is a counter of the database that CreateTable uses.
func (w *world) health(counter string) string {
	return w.column("SHOW PROC '/cluster_health/tablet_health'", counter)[1]
}

func (w *world) departing(departure Departure, pods ...string) (departures []Departure) {
	for _, pod := range pods {
		departure.ID = w.pods[pod].ID
		departures = append(departures, departure)
	}

	return departures
}

func (w *world) connect(network Network, pod, user, password string) *sql.DB {
	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = host(pod) + ":9030"
	config.User = user
	config.Passwd = password
	config.Logger = &mysql.NopLogger{}
	config.DialFunc = func(ctx context.Context, _, address string) (net.Conn, error) { return network.Dial(ctx, address) }
	connector, err := mysql.NewConnector(config)
	w.Expect(err).NotTo(HaveOccurred())
	db := sql.OpenDB(connector)
	w.t.Cleanup(func() { _ = db.Close() })

	return db
}

// send goes over the wire. In the statement, {POD} stands for that pod's host.
func (w *world) send(pod, user, password, statement string) error {
	_, err := w.connect(Network{Sim: w.Sim}, pod, user, password).Exec(hosts(statement))
	return err
}

var hosts = strings.NewReplacer("{", "", "}", host("")).Replace

func (w *world) do(statement string) {
	w.t.Helper()
	w.Expect(w.Exec(hosts(statement))).To(Succeed())
}

func refusedWith(text string) OmegaMatcher { return MatchError(ContainSubstring(text)) }
func harmOf(kind HarmKind) OmegaMatcher    { return ContainElement(HaveField("Kind", kind)) }
