package guard

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// A disaggregated FE ignores --helper, so its command line does not show whether it joins or founds a cluster. It
// uses the first FE in the meta service's list as its helper. If that is the FE itself, it founds a cluster, even
// while there is a master, and any FE can become the first in the list.
//
// So the guard lets an empty FE start only once Doris does not list it. Its entry point then adds it at the end of
// the list.

// admissionPeriod is how often the guard asks Doris while an FE may not start.
const admissionPeriod = 2 * time.Second

// Row is one row of a statement's result, by column name.
type Row = map[string]string

// Query runs a statement at any of the cluster's FEs.
type Query func(ctx context.Context, statement string) ([]Row, error)

// Self identifies the FE that the guard runs for.
type Self struct {
	// Pod is the name of the FE's pod.
	Pod string
	IP  string
}

// isListedAs reports whether a row of SHOW FRONTENDS is this FE. Doris lists an FE by its IP address, or by a DNS
// name that begins with the name of its pod.
func (s Self) isListedAs(frontend Row) bool {
	host := frontend["Host"]

	return host == s.IP || host == s.Pod || strings.HasPrefix(host, s.Pod+".")
}

// Admission says what an empty FE of a disaggregated cluster does next.
type Admission struct {
	// Start is true if the entry point may run now.
	Start bool
	// Statement, if set, has to take effect before the FE may start.
	Statement string
	// Reason says why the FE may not start yet.
	Reason string
}

// Admit decides whether an empty FE of a disaggregated cluster may start. frontends are the rows of SHOW FRONTENDS,
// of which there are none if no FE has answered. foundFile holds the contents of guardcontract.FoundFile.
func Admit(self Self, frontends []Row, foundFile string) Admission {
	hasMaster := slices.ContainsFunc(frontends, func(frontend Row) bool { return frontend["IsMaster"] == "true" })
	if !hasMaster {
		if allowsFounding(foundFile) {
			return Admission{Start: true}
		}

		return Admission{Reason: noMasterNotice}
	}

	for _, frontend := range frontends {
		if self.isListedAs(frontend) {
			return Admission{
				Statement: dropStatement(frontend),
				Reason:    "this FE is empty, and Doris still lists it. It is dropped, and then joins as a new one",
			}
		}
	}

	return Admission{Start: true}
}

func dropStatement(frontend Row) string {
	role := "FOLLOWER"
	if frontend["Role"] == "OBSERVER" {
		role = "OBSERVER"
	}

	address := net.JoinHostPort(frontend["Host"], frontend["EditLogPort"])

	return fmt.Sprintf("ALTER SYSTEM DROP %s %q", role, address)
}

// AwaitAdmission returns nil once an empty FE of a disaggregated cluster may run its entry point. If the context
// ends first, it returns the context's error.
func (g Guard) AwaitAdmission(ctx context.Context, self Self, query Query) error {
	lastLogged := ""

	for {
		foundFile, err := g.readOrder(guardcontract.FoundFile)
		if err != nil {
			return err
		}

		admitted, reason := tryAdmission(ctx, self, query, foundFile)
		if admitted {
			// A query that was cancelled looks like a cluster without a master, so it must not admit the FE.
			return ctx.Err()
		}

		if reason != lastLogged {
			g.Log.Print(reason)
			lastLogged = reason
		}

		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(admissionPeriod):
		}
	}
}

// tryAdmission asks Doris once, and sends the statement that Admit calls for. If the FE may not start yet, it says why.
func tryAdmission(ctx context.Context, self Self, query Query, foundFile string) (admitted bool, reason string) {
	// A failure counts as a cluster without a master. Before the cluster is founded, no FE can answer.
	frontends, queryErr := query(ctx, "SHOW FRONTENDS")

	admission := Admit(self, frontends, foundFile)
	if admission.Start {
		return true, ""
	}

	if admission.Statement != "" {
		// Doris refuses for a while if the FE is new, or has just been dropped. The next round tries again.
		_, queryErr = query(ctx, admission.Statement)
	}

	if queryErr != nil {
		return false, admission.Reason + ": " + queryErr.Error()
	}

	return false, admission.Reason
}
