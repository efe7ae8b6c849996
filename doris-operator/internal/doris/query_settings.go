package doris

import (
	"context"
	"slices"
	"strconv"
)

// These are the values of Survey.Limitation.
const (
	lacksAdminPriv    = "the account lacks ADMIN_PRIV"
	masterNotInTarget = "the master is not among the FEs' addresses"
)

// surveySettings reads the master's settings into the survey. It runs even when no rollout is under way: it is
// cheap, and it shows that the account lacks a privilege before that matters.
func (s *session) surveySettings(ctx context.Context, survey *Survey, reachesMaster bool) error {
	settings, err := s.query(ctx, "ADMIN SHOW FRONTEND CONFIG LIKE 'disable%balance'")
	if isPrivilegeDenied(err) {
		survey.Limitation = lacksAdminPriv
		return nil
	}

	if err != nil {
		return err
	}

	// An FE does not forward this statement. It shows its own settings, and only the master's have any effect.
	if !reachesMaster {
		survey.Limitation = masterNotInTarget
		return nil
	}

	survey.Balancing = map[string]string{}

	for _, setting := range settings {
		key := setting["Key"]
		if slices.Contains(balancingKeys, key) {
			survey.Balancing[key] = strconv.FormatBool(setting.isTrue("Value"))
		}
	}

	anyDecommissioning := slices.ContainsFunc(survey.Nodes, func(node Node) bool { return node.Decommissioning })
	if !anyDecommissioning {
		return nil
	}

	settings, err = s.query(ctx, "ADMIN SHOW FRONTEND CONFIG LIKE 'drop_backend_after_decommission'")
	if err != nil {
		return err
	}

	survey.KeepsDecommissioned = len(settings) == 1 && !settings[0].isTrue("Value")

	return nil
}
