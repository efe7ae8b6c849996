package guard

import (
	"context"
	"fmt"
	"net"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// A disaggregated FE ignores --helper, so its launch says nothing. It takes the first FE in the meta service's
// list for its helper, and founds a cluster if that is itself, even while there is a master. Any FE can come to
// be the first. So an empty one starts only once it is not listed: its entry point then adds it, as the last.

const admissionPeriod = 2 * time.Second

// Row is one of a statement's, by column.
type Row = map[string]string

// Self is how Doris may know this FE: by a name that begins with its pod's, or by its address.
type Self struct{ Pod, IP string }

func (s Self) is(host string) bool {
	return host == s.IP || host == s.Pod || strings.HasPrefix(host, s.Pod+".")
}

// Admission is what an empty FE of a disaggregated cluster does next.
type Admission struct {
	Start bool
	// Statement, if set, has to take effect first.
	Statement string
	// Reason is why it does not start yet.
	Reason string
}

// IsDisaggregated reports whether the FE is kept from founding by Admit, and not by Judge.
func (c Command) IsDisaggregated() bool {
	return path.Base(c.EntryPoint[0]) == "fe_disaggregated_entrypoint.sh"
}

// Admit takes the rows of SHOW FRONTENDS, which are none if no FE has answered, and the contents of FoundFile.
func Admit(self Self, frontends []Row, found string) Admission {
	hasMaster := slices.ContainsFunc(frontends, func(row Row) bool { return row["IsMaster"] == "true" })
	if !hasMaster && mayFound(found) {
		return Admission{Start: true}
	}

	if !hasMaster {
		return Admission{Reason: noMasterNotice}
	}

	i := slices.IndexFunc(frontends, func(row Row) bool { return self.is(row["Host"]) })
	if i < 0 {
		return Admission{Start: true}
	}

	role := "FOLLOWER"
	if frontends[i]["Role"] == "OBSERVER" {
		role = "OBSERVER"
	}

	address := net.JoinHostPort(frontends[i]["Host"], frontends[i]["EditLogPort"])

	return Admission{
		Statement: fmt.Sprintf("ALTER SYSTEM DROP %s %q", role, address),
		Reason:    "this FE is empty, and Doris still lists it. It is dropped, and then joins as a new one",
	}
}

// Query runs a statement at any of the cluster's FEs.
type Query func(ctx context.Context, statement string) ([]Row, error)

// AwaitAdmission returns once an empty FE of a disaggregated cluster may run its entry point.
func (g Guard) AwaitAdmission(ctx context.Context, self Self, query Query) error {
	var logged string

	for {
		found, err := g.order(guardcontract.FoundFile)
		if err != nil {
			return err
		}

		frontends, failure := query(ctx, "SHOW FRONTENDS")
		admission := Admit(self, frontends, found)
		if admission.Start {
			return ctx.Err()
		}

		if admission.Statement != "" {
			// Doris refuses for a while if the FE is new, or has just been dropped. The next round tries again.
			_, failure = query(ctx, admission.Statement)
		}

		notice := admission.Reason
		if failure != nil {
			notice += ": " + failure.Error()
		}

		if notice != logged {
			g.Log.Print(notice)
			logged = notice
		}

		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(admissionPeriod):
		}
	}
}
