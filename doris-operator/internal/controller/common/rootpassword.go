package common

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// SetRootPassword gives root the password of Cluster.RootPassword. It is done once a survey has logged in with it.
func (o *Operator) SetRootPassword(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.Cluster.RootPassword == nil || state.rootHasDesiredPassword() {
		return outcome.Done(), nil
	}

	pending := outcome.Waiting("SettingRootPassword", "root's password is set once the FEs answer")

	login, isLoggedIn := state.workingLogin()
	if !isLoggedIn || !state.doris.CheckSurvey().Done() {
		return pending.Within(state.doris.PatienceWithFEs()), nil
	}

	if login.User != doris.Root {
		// Somebody has replaced the generated password. The spec's own account works, so nothing is wrong.
		if state.credentials.rootIsGenerated {
			return outcome.Done(), nil
		}

		return outcome.Blocked("RootPasswordUnknown",
			"spec.rootPasswordSecretRef: root has another password, which only root can change. "+
				"Put the current one in the Secret first, and the new one once this has cleared"), nil
	}

	if err := o.changeRootPassword(ctx, pass, state); err != nil {
		return outcome.Outcome{}, err
	}

	return pending.After(retryStepAfter), nil
}

// changeRootPassword sends the statement if reads from the API server and the FEs show that this is safe. Otherwise
// it does nothing, and a later pass tries again.
func (o *Operator) changeRootPassword(ctx context.Context, pass *component.Pass, state State) error {
	password := *state.Cluster.RootPassword

	// The password must be stored first. Otherwise another edit of the user's Secret could lock the operator out.
	storedHistory, err := readRootHistory(ctx, pass.Live, state.Cluster)
	if err != nil {
		return err
	}

	if !slices.Contains(storedHistory, password) {
		return nil
	}

	state.surveyTarget = state.currentTarget()
	state.doris.Survey = o.surveyNow(ctx, state, state.surveyTarget)

	if state.rootHasDesiredPassword() || !state.mayChangeRootPassword() {
		return nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	statement := doris.SetRootPassword(password)
	if err := o.options.Admin.Execute(ctx, state.surveyTarget, state.doris.Survey, statement); err != nil {
		return fmt.Errorf("setting root's password: %w", err)
	}

	pass.Eventf(corev1.EventTypeNormal, "RootPasswordSet", "root's password is now the one in its Secret")

	return nil
}

func (s State) mayChangeRootPassword() bool {
	survey := s.doris.Survey

	// Once root has a password, pods with an account of their own can log in only with that account.
	if survey.Account != doris.AccountUsable {
		return false
	}

	return survey.AsRoot && s.doris.CheckSurvey().Done()
}

// workingLogin returns the account with which the survey has logged in to the master.
func (s State) workingLogin() (login doris.Account, isLoggedIn bool) {
	survey := s.doris.Survey
	if !survey.Known() {
		return doris.Account{}, false
	}

	return s.surveyTarget.Accounts[survey.AccountIndex], true
}

// rootHasDesiredPassword reports whether the survey has logged in as root with Cluster.RootPassword. Call it only if
// that is set.
func (s State) rootHasDesiredPassword() bool {
	login, isLoggedIn := s.workingLogin()

	return isLoggedIn && login == rootAccount(*s.Cluster.RootPassword)
}
