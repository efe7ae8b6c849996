package doris

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
)

const (
	healthPath = "/cluster_health/tablet_health"
	showHealth = "SHOW PROC '" + healthPath + "'"

	healthTimedOut = "the walk over the tablets takes too long"
	lacksAdminPriv = "the account lacks ADMIN_PRIV"
)

func (s *session) askNodes(ctx context.Context) (nodes []Node, _ error) {
	for _, list := range []List{Frontends, Backends, Brokers} {
		rows, err := s.query(ctx, "SHOW "+string(list))
		if list == Brokers && isRefusal(err) {
			// Brokers hold no data, and some releases list them only for an administrator.
			continue
		}

		if err != nil {
			return nil, err
		}

		for _, r := range rows {
			node, err := parseNode(list, r)
			if err != nil {
				return nil, fmt.Errorf("%w: SHOW %s: %w", errUnreadable, list, err)
			}

			nodes = append(nodes, node)
		}
	}

	slices.SortFunc(nodes, func(a, b Node) int { return cmp.Or(cmp.Compare(a.List, b.List), cmp.Compare(a.Host, b.Host)) })

	return nodes, nil
}

// askSettings runs even at rest, which is cheap, and shows an account's limits before they matter.
func (s *session) askSettings(ctx context.Context, survey *Survey, isMaster bool) error {
	rows, err := s.query(ctx, "ADMIN SHOW FRONTEND CONFIG LIKE 'disable%balance'")
	switch {
	case isDenial(err):
		survey.Limit = lacksAdminPriv
		return nil
	case err != nil:
		return err
	case !isMaster:
		survey.Limit = "the master is not among the FEs' addresses"
		return nil
	}

	survey.Balancing = map[string]string{}
	for _, r := range rows {
		if slices.Contains(BalancingKeys, r["Key"]) {
			survey.Balancing[r["Key"]] = strconv.FormatBool(r.is("Value"))
		}
	}

	if !slices.ContainsFunc(survey.Nodes, func(node Node) bool { return node.Decommissioning }) {
		return nil
	}

	rows, err = s.query(ctx, "ADMIN SHOW FRONTEND CONFIG LIKE 'drop_backend_after_decommission'")
	survey.KeepsDecommissioned = len(rows) == 1 && !rows[0].is("Value")

	return err
}

// askHealth reports a failure in the survey, whose nodes are still good.
func (s *session) askHealth(ctx context.Context, survey *Survey) {
	health, err := s.readHealth(ctx)

	switch {
	case isDenial(err):
		survey.HealthDenied = true
		survey.Limit = lacksAdminPriv
	case err != nil && ctx.Err() != nil:
		survey.HealthProblem = healthTimedOut
	case err != nil:
		survey.HealthProblem = cause(err)
	default:
		survey.Health = health
	}
}

func (s *session) readHealth(ctx context.Context) (*Health, error) {
	rows, err := s.query(ctx, showHealth)
	if err != nil {
		return nil, err
	}

	health, err := parseHealth(rows)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}

	return health, s.nameTablets(ctx, health, rows)
}
