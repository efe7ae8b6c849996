package doris

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"time"
)

const (
	// SurveyDeadline is the time to allow for a whole survey. It is long because the master may have to check very
	// many tablets. An FE that is down costs only discoveryTimeout.
	SurveyDeadline = 5 * time.Minute

	// discoveryTimeout is the time that each FE has to say which cluster it is in.
	discoveryTimeout = 4 * time.Second
	// statementTimeout is the time that the master has for a change, or for all the cheap queries of a survey.
	statementTimeout = 30 * time.Second
)

// Admin is a client for the FEs of a cluster.
type Admin interface {
	// Survey reads the state of the cluster. It reports a failure in Survey.Problem.
	Survey(ctx context.Context, target Target) Survey
	// Execute sends one statement to the master that a survey has found.
	Execute(ctx context.Context, target Target, survey Survey, statement string) error
}

// MySQLClient is an Admin that uses the MySQL protocol.
type MySQLClient struct {
	// Dial opens a connection. If it is nil, TCP is used.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// discovery is what one FE has said about its cluster.
type discovery struct {
	endpoint Endpoint
	// err is set if the FE has not answered, or knows of no master. The fields below it are then empty.
	err error

	clusterID  string
	masterHost string
	// accountIndex is the index, in Target.Accounts, of the account that has worked.
	accountIndex int
}

// Survey asks every FE which cluster it is in, and then asks the master for everything else.
func (c MySQLClient) Survey(ctx context.Context, target Target) Survey {
	discoveries := c.discoverAll(ctx, target)

	successful := filter(discoveries, func(d discovery) bool { return d.err == nil })
	if len(successful) == 0 {
		return failedSurvey(discoveries)
	}

	chosen := chooseCluster(successful, target.ClusterID)

	// An FE forwards most statements to the master. So the chosen FE is used if the master is not among the endpoints.
	survey := Survey{ClusterID: chosen.clusterID, Master: chosen.endpoint, AccountIndex: chosen.accountIndex}
	reachesMaster := false

	for _, found := range successful {
		switch {
		case found.clusterID != chosen.clusterID:
			survey.InOtherCluster = append(survey.InOtherCluster, found.endpoint.Name)
		case found.endpoint.hasHost(chosen.masterHost):
			survey.Master = found.endpoint
			survey.AccountIndex = found.accountIndex
			reachesMaster = true
		}
	}

	if err := c.queryMaster(ctx, target, &survey, reachesMaster); err != nil {
		return Survey{
			Problem: survey.Master.Name + ": " + describeError(err),
			Denied:  errors.Is(err, errLoginRefused),
		}
	}

	return survey
}

// Execute sends one statement to the master that the survey has found. If Doris rejects it, the error is a Refusal.
func (c MySQLClient) Execute(ctx context.Context, target Target, survey Survey, statement string) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()

	master, err := c.connect(ctx, survey.Master.Address, target.Accounts[survey.AccountIndex], target.TLS)
	if err != nil {
		return err
	}
	defer master.close()

	return master.execute(ctx, statement)
}

// discoverAll asks all FEs at the same time. The results are in the order of the endpoints.
func (c MySQLClient) discoverAll(ctx context.Context, target Target) []discovery {
	discoveries := make([]discovery, len(target.Endpoints))

	var group sync.WaitGroup
	for i, endpoint := range target.Endpoints {
		group.Go(func() { discoveries[i] = c.discover(ctx, target, endpoint) })
	}

	group.Wait()

	return discoveries
}

// discover asks one FE for its cluster and its master. It goes on to the next account only if Doris refuses the
// login, or the account lacks a privilege.
func (c MySQLClient) discover(ctx context.Context, target Target, endpoint Endpoint) discovery {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()

	for i, account := range target.Accounts {
		rows, err := c.showFrontends(ctx, endpoint.Address, account, target.TLS)
		if errors.Is(err, errLoginRefused) || isPrivilegeDenied(err) {
			continue
		}

		// If the answer broke off, the rows before the break still count.
		masterHost, clusterID := findMaster(rows)
		if clusterID != "" {
			return discovery{endpoint: endpoint, clusterID: clusterID, masterHost: masterHost, accountIndex: i}
		}

		if err != nil {
			return discovery{endpoint: endpoint, err: err}
		}

		return discovery{endpoint: endpoint, err: Refusal("it knows of no master")}
	}

	return discovery{endpoint: endpoint, err: errLoginRefused}
}

// findMaster looks for a live master in the rows of SHOW FRONTENDS. Both results are empty if there is none.
func findMaster(frontends []row) (host, clusterID string) {
	for _, frontend := range frontends {
		node, err := parseNode(Frontends, frontend)
		if err != nil {
			continue
		}

		if node.Master && node.Alive && frontend["ClusterId"] != "" {
			return node.Host, frontend["ClusterId"]
		}
	}

	return "", ""
}

// chooseCluster returns the first FE that is in the preferred cluster, or else the first FE.
func chooseCluster(successful []discovery, preferredID string) discovery {
	for _, found := range successful {
		if found.clusterID == preferredID {
			return found
		}
	}

	return successful[0]
}

// failedSurvey returns the Survey for FEs of which none has named a master.
func failedSurvey(discoveries []discovery) Survey {
	if len(discoveries) == 0 {
		return Survey{Problem: "no FE runs"}
	}

	var problems []string
	denied := false

	for _, failed := range discoveries {
		problems = append(problems, failed.endpoint.Name+": "+describeError(failed.err))

		if errors.Is(failed.err, errLoginRefused) {
			denied = true
		}
	}

	return Survey{Problem: strings.Join(problems, "; "), Denied: denied}
}

// hasHost reports whether a host that Doris lists is this endpoint's IP address, its name or its full DNS name.
func (e Endpoint) hasHost(host string) bool {
	address, _, _ := net.SplitHostPort(e.Address)

	return host == address || host == e.Name || strings.HasPrefix(host, e.Name+".")
}

// queryMaster fills in the rest of a survey that already names the master and the account. reachesMaster is false
// if survey.Master is an FE that only forwards to the master.
func (c MySQLClient) queryMaster(ctx context.Context, target Target, survey *Survey, reachesMaster bool) error {
	shortCtx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()

	account := target.Accounts[survey.AccountIndex]
	survey.AsRoot = account.User == Root

	master, err := c.connect(shortCtx, survey.Master.Address, account, target.TLS)
	if err != nil {
		return err
	}
	defer master.close()

	survey.Nodes, err = master.queryNodes(shortCtx)
	if err != nil {
		return err
	}

	if err := c.surveyAccounts(shortCtx, master, target, survey); err != nil {
		return err
	}

	if target.ReadSettings {
		if err := master.surveySettings(shortCtx, survey, reachesMaster); err != nil {
			return err
		}
	}

	// The tablets come last, so that the rest of the survey is complete even if they take too long.
	if target.ReadTabletHealth {
		master.surveyTabletHealth(ctx, survey)
	}

	return nil
}
