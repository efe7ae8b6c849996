package guard

import (
	"context"
	"errors"
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	self   = Self{Pod: "db-fe-1", IP: "192.0.2.1"}
	master = Row{"Host": "db-fe-10.db-fe-internal.ns", "EditLogPort": "9010", "Role": "FOLLOWER", "IsMaster": "true"}
)

func listed(host, role string) Row {
	return Row{"Host": host, "EditLogPort": "9110", "Role": role, "IsMaster": "false"}
}

func TestAdmit(t *testing.T) {
	own := listed("db-fe-1.db-fe-internal.ns", "FOLLOWER")
	const dropOwn = `ALTER SYSTEM DROP FOLLOWER "db-fe-1.db-fe-internal.ns:9110"`

	for name, test := range map[string]struct {
		frontends []Row
		found     string
		start     bool
		statement string
	}{
		"no answer":               {},
		"no master":               {frontends: []Row{own}},
		"ordered to found":        {found: "true\n", start: true},
		"a new FE":                {frontends: []Row{master}, start: true},
		"an emptied FE":           {frontends: []Row{own, master}, statement: dropOwn},
		"an order, with a master": {frontends: []Row{own, master}, found: "true", statement: dropOwn},
		"an observer, by address": {
			frontends: []Row{master, listed("192.0.2.1", "OBSERVER")},
			statement: `ALTER SYSTEM DROP OBSERVER "192.0.2.1:9110"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			admission := Admit(self, test.frontends, test.found)
			g.Expect(admission.Start).To(Equal(test.start))
			g.Expect(admission.Statement).To(Equal(test.statement))
		})
	}
}

func TestAnEmptiedFEStartsOnceItsDropShows(t *testing.T) {
	i := newImage(t)

	frontends := []Row{master, listed("db-fe-1", "FOLLOWER")}
	var statements []string
	query := func(_ context.Context, statement string) ([]Row, error) {
		statements = append(statements, statement)

		if statement != "SHOW FRONTENDS" {
			frontends = frontends[:1]
		}

		return frontends, nil
	}

	i.Expect(i.AwaitAdmission(t.Context(), self, query)).To(Succeed())
	i.Expect(statements).To(HaveExactElements("SHOW FRONTENDS", ContainSubstring("DROP"), "SHOW FRONTENDS"))
}

func TestANetworkThatIsNotUpYetIsWaitedFor(t *testing.T) {
	i := newImage(t)

	var asked int
	query := func(context.Context, string) ([]Row, error) {
		asked++

		if asked == 1 {
			return nil, errors.New("connection refused")
		}

		return []Row{master}, nil
	}

	i.Expect(i.AwaitAdmission(t.Context(), self, query)).To(Succeed())
	i.Expect(asked).To(Equal(2), "the FE starts only once it has seen the master")
}

func TestWaitingForAdmissionEndsWithThePod(t *testing.T) {
	i := newImage(t)

	ctx, terminate := context.WithCancel(t.Context())
	defer terminate()

	query := func(context.Context, string) ([]Row, error) {
		terminate()
		return nil, errors.New("no FE answers")
	}

	i.Expect(i.AwaitAdmission(ctx, self, query)).To(MatchError(context.Canceled))
}

func TestTheClientUsesThePodsAccountAndCertificates(t *testing.T) {
	i := newImage(t)
	i.write("auth/username", "ops")
	i.write("auth/password", `se"cret`)

	i.write("conf/fe.conf", `enable_tls = true
		tls_ca_certificate_path = ${DORIS_HOME}/conf/ca.crt
		tls_certificate_path = /tls/tls.crt
		tls_private_key_path = /tls/tls.key`)

	i.write("bin/mysql", "#!/bin/sh\nprintf 'Password\\tArguments\\n%s\\t%s\\n' \"$MYSQL_PWD\" \"$*\"")
	i.Expect(os.Chmod(i.path("bin/mysql"), 0o755)).To(Succeed())
	t.Setenv("PATH", i.path("bin"))

	client, err := NewClient("db-fe", "9130", i.path("auth"), i.path("conf"))
	i.Expect(err).NotTo(HaveOccurred())

	i.Expect(client.Query(t.Context(), "SHOW FRONTENDS")).To(ConsistOf(Row{
		"Password": `se"cret`,
		"Arguments": "--connect-timeout=2 --batch --port=9130 --ssl-mode=VERIFY_CA --tls-version=TLSv1.2" +
			" --ssl-ca=" + i.path("conf/ca.crt") + " --ssl-cert=/tls/tls.crt --ssl-key=/tls/tls.key" +
			" --host=db-fe --user=ops --execute=SHOW FRONTENDS",
	}))
}
