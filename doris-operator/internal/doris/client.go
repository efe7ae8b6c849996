package doris

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// SurveyDeadline allows for a walk over very many tablets. An FE that is merely down costs only callDeadline.
	SurveyDeadline    = 5 * time.Minute
	statementDeadline = 30 * time.Second
	callDeadline      = 4 * time.Second
)

var errUnreadable = errors.New("its answer cannot be read")

// Admin is the way to a cluster's FEs.
type Admin interface {
	Survey(ctx context.Context, target Target) Survey
	// Execute sends one statement to the master that a survey has found.
	Execute(ctx context.Context, target Target, survey Survey, statement string) error
}

// Network is the Admin that speaks MySQL's protocol.
type Network struct {
	// Dial is the system's if nil.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// view is one FE's answer to SHOW FRONTENDS.
type view struct {
	Endpoint
	clusterID string
	master    Node
	// login is the index of the account that has worked.
	login int
	err   error
}

// Survey asks every FE which cluster it is in, and the master for the rest.
func (n Network) Survey(ctx context.Context, target Target) Survey {
	views := make([]view, len(target.Endpoints))
	var group sync.WaitGroup
	for i, endpoint := range target.Endpoints {
		group.Go(func() { views[i] = n.look(ctx, target, endpoint) })
	}

	group.Wait()

	led := slices.DeleteFunc(slices.Clone(views), func(v view) bool { return v.err != nil })
	if len(led) == 0 {
		return describeSilence(views)
	}

	chosen := led[max(slices.IndexFunc(led, func(v view) bool { return v.clusterID == target.ClusterID }), 0)]
	survey := Survey{Master: chosen.Endpoint, Login: chosen.login}
	isMaster := false
	for _, v := range led {
		if v.clusterID != chosen.clusterID {
			survey.Strays = append(survey.Strays, v.Name)
		} else if v.is(chosen.master.Host) {
			survey.Master = v.Endpoint
			survey.Login = v.login
			isMaster = true
		}
	}

	if err := n.ask(ctx, target, &survey, isMaster); err != nil {
		return Survey{Problem: survey.Master.Name + ": " + cause(err), Denied: errors.Is(err, errDenied)}
	}

	survey.ClusterID = chosen.clusterID

	return survey
}

func (e Endpoint) is(host string) bool {
	address, _, _ := net.SplitHostPort(e.Address)
	return host == address || host == e.Name || strings.HasPrefix(host, e.Name+".")
}

func describeSilence(views []view) Survey {
	if len(views) == 0 {
		return Survey{Problem: "no FE runs"}
	}

	var survey Survey
	var causes []string
	for _, v := range views {
		causes = append(causes, v.Name+": "+cause(v.err))
		survey.Denied = survey.Denied || errors.Is(v.err, errDenied)
	}

	survey.Problem = strings.Join(causes, "; ")

	return survey
}

// look tries the accounts in turn, for as long as it is the login or a privilege that fails.
func (n Network) look(ctx context.Context, target Target, endpoint Endpoint) view {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()

	for login, account := range target.Accounts {
		rows, err := n.showFrontends(ctx, endpoint.Address, account, target.TLS)
		if errors.Is(err, errDenied) || isDenial(err) {
			continue
		}

		for _, r := range rows {
			node, invalid := parseNode(Frontends, r)
			if invalid == nil && node.Master && node.Alive && r["ClusterId"] != "" {
				return view{Endpoint: endpoint, clusterID: r["ClusterId"], master: node, login: login}
			}
		}

		return view{Endpoint: endpoint, err: cmp.Or[error](err, Refusal("it knows of no master"))}
	}

	return view{Endpoint: endpoint, err: errDenied}
}

// showFrontends returns a denial unless the account has NODE_PRIV or ADMIN_PRIV.
func (n Network) showFrontends(ctx context.Context, address string, account Account, files *TLSFiles) ([]row, error) {
	s, err := n.connect(ctx, address, account, files)
	if err != nil {
		return nil, err
	}
	defer s.close()

	rows, err := s.query(ctx, "SHOW FRONTENDS")
	if err != nil || account.User == Root {
		return rows, err
	}

	if err := s.checkPrivileged(ctx); err != nil {
		return nil, err
	}

	return rows, nil
}

// checkPrivileged is needed because 4.0 lets every account list the nodes. No one statement tells in all
// releases: SHOW PROC took ADMIN_PRIV before April 2024, and a disaggregated cluster may not support brokers.
func (s *session) checkPrivileged(ctx context.Context) error {
	_, denial := s.query(ctx, "SHOW PROC '/'")
	if !isDenial(denial) {
		return nil
	}

	if _, err := s.query(ctx, "SHOW BROKER"); isRefusal(err) {
		return denial
	}

	return nil
}

// ask leaves the tablets to the end, so that a long walk costs the survey nothing else.
func (n Network) ask(ctx context.Context, target Target, survey *Survey, isMaster bool) error {
	brief, cancel := context.WithTimeout(ctx, statementDeadline)
	defer cancel()

	account := target.Accounts[survey.Login]
	s, err := n.connect(brief, survey.Master.Address, account, target.TLS)
	if err != nil {
		return err
	}
	defer s.close()

	survey.Nodes, err = s.askNodes(brief)
	if err != nil {
		return err
	}

	survey.AsRoot = account.User == Root
	if err := n.askAccounts(brief, s, target, survey); err != nil {
		return err
	}

	if target.Settings {
		if err := s.askSettings(brief, survey, isMaster); err != nil {
			return err
		}
	}

	if target.Detail {
		s.askHealth(ctx, survey)
	}

	return nil
}

func isRefusal(err error) bool {
	_, is := errors.AsType[Refusal](err)
	return is
}

func isDenial(err error) bool {
	refusal, is := errors.AsType[Refusal](err)
	return is && strings.Contains(strings.ToLower(string(refusal)), "denied")
}

// Execute implements Admin.
func (n Network) Execute(ctx context.Context, target Target, survey Survey, statement string) error {
	ctx, cancel := context.WithTimeout(ctx, statementDeadline)
	defer cancel()

	s, err := n.connect(ctx, survey.Master.Address, target.Accounts[survey.Login], target.TLS)
	if err != nil {
		return err
	}
	defer s.close()

	_, err = s.ExecContext(ctx, statement)

	return asRefusal(err)
}
