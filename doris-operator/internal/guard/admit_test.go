package guard

import (
	"context"
	"errors"
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	self = Self{Pod: "db-fe-1", IP: "192.0.2.1"}

	// The name of the master begins with the name of self, but it is another pod.
	master = Row{"Host": "db-fe-10.db-fe-internal.ns", "EditLogPort": "9010", "Role": "FOLLOWER", "IsMaster": "true"}
)

func frontendRow(host, role string) Row {
	return Row{"Host": host, "EditLogPort": "9110", "Role": role, "IsMaster": "false"}
}

func TestAdmit(t *testing.T) {
	const dropSelf = `ALTER SYSTEM DROP FOLLOWER "db-fe-1.db-fe-internal.ns:9110"`

	ownRow := frontendRow("db-fe-1.db-fe-internal.ns", "FOLLOWER")

	tests := map[string]struct {
		frontends     []Row
		foundFile     string
		wantStart     bool
		wantStatement string
	}{
		"no FE answers": {},
		"there is no master": {
			frontends: []Row{ownRow},
		},
		"founding is allowed": {
			foundFile: "true\n",
			wantStart: true,
		},
		"a new FE": {
			frontends: []Row{master},
			wantStart: true,
		},
		"an FE that has lost its metadata": {
			frontends:     []Row{ownRow, master},
			wantStatement: dropSelf,
		},
		"founding is allowed, but there is a master": {
			frontends:     []Row{ownRow, master},
			foundFile:     "true",
			wantStatement: dropSelf,
		},
		"an observer that is listed by its IP address": {
			frontends:     []Row{master, frontendRow("192.0.2.1", "OBSERVER")},
			wantStatement: `ALTER SYSTEM DROP OBSERVER "192.0.2.1:9110"`,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			admission := Admit(self, test.frontends, test.foundFile)

			g.Expect(admission.Start).To(Equal(test.wantStart))
			g.Expect(admission.Statement).To(Equal(test.wantStatement))
		})
	}
}

func TestAnEmptiedFEStartsOnceDorisHasStoppedListingIt(t *testing.T) {
	fe := newContainer(t)

	frontends := []Row{master, frontendRow("db-fe-1", "FOLLOWER")}

	var statements []string
	query := func(_ context.Context, statement string) ([]Row, error) {
		statements = append(statements, statement)

		if statement != "SHOW FRONTENDS" {
			frontends = []Row{master}
		}

		return frontends, nil
	}

	fe.Expect(fe.AwaitAdmission(t.Context(), self, query)).To(Succeed())
	fe.Expect(statements).To(HaveExactElements("SHOW FRONTENDS", ContainSubstring("DROP"), "SHOW FRONTENDS"))
}

func TestANetworkThatIsNotUpYetIsWaitedFor(t *testing.T) {
	fe := newContainer(t)

	var queries int
	query := func(context.Context, string) ([]Row, error) {
		queries++

		if queries == 1 {
			return nil, errors.New("connection refused")
		}

		return []Row{master}, nil
	}

	fe.Expect(fe.AwaitAdmission(t.Context(), self, query)).To(Succeed())
	fe.Expect(queries).To(Equal(2), "the FE starts only once it has seen the master")
}

func TestWaitingForAdmissionEndsWhenThePodIsTerminated(t *testing.T) {
	fe := newContainer(t)

	ctx, terminate := context.WithCancel(t.Context())
	defer terminate()

	query := func(context.Context, string) ([]Row, error) {
		terminate()
		return nil, errors.New("no FE answers")
	}

	fe.Expect(fe.AwaitAdmission(ctx, self, query)).To(MatchError(context.Canceled))
}

func TestTheClientUsesThePodsAccountAndCertificates(t *testing.T) {
	fe := newContainer(t)
	fe.write("auth/username", "ops")
	fe.write("auth/password", `se"cret`)

	fe.write("conf/fe.conf", `enable_tls = true
		tls_ca_certificate_path = ${DORIS_HOME}/conf/ca.crt
		tls_certificate_path = /tls/tls.crt
		tls_private_key_path = /tls/tls.key`)

	// This mysql returns one row, with the password and the arguments that it was given.
	fe.write("bin/mysql", "#!/bin/sh\nprintf 'Password\\tArguments\\n%s\\t%s\\n' \"$MYSQL_PWD\" \"$*\"")
	fe.Expect(os.Chmod(fe.path("bin/mysql"), 0o755)).To(Succeed())
	t.Setenv("PATH", fe.path("bin"))

	client, err := NewClient(ClientOptions{
		Hosts:   "db-fe",
		Port:    "9130",
		AuthDir: fe.path("auth"),
		ConfDir: fe.path("conf"),
	})
	fe.Expect(err).NotTo(HaveOccurred())

	fe.Expect(client.Query(t.Context(), "SHOW FRONTENDS")).To(ConsistOf(Row{
		"Password": `se"cret`,
		"Arguments": "--connect-timeout=2 --batch --port=9130 --ssl-mode=VERIFY_CA --tls-version=TLSv1.2" +
			" --ssl-ca=" + fe.path("conf/ca.crt") + " --ssl-cert=/tls/tls.crt --ssl-key=/tls/tls.key" +
			" --host=db-fe --user=ops --execute=SHOW FRONTENDS",
	}))
}
