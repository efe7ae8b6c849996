package hosted

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/keyutil"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// keySteps are the next steps for the two CAs.
type keySteps struct {
	// from holds the keys that the steps were decided on. Nothing is done unless the API server has the same keys.
	from       keys
	cluster    pki.Step
	frontProxy pki.Step
}

// MaintainKeys issues and renews the certificates, and rotates the CAs. The pods get them from the next observation.
func (s State) MaintainKeys(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	guarded := component.Guarded[State, keySteps]{
		Decide:  decideKeySteps,
		Refresh: withLiveKeys,
		Act:     takeKeySteps,
	}

	return guarded.Run(ctx, pass, s)
}

func decideKeySteps(state State) outcome.Decision[keySteps] {
	// A rotation goes on only once every pod has the present keys.
	health := state.Health()
	isSettled := health.ControlPlane.Done() && health.Rest.Done()

	steps := keySteps{
		from:       state.keys,
		cluster:    state.keys.Cluster.Next(state.clusterPolicy(), state.now, isSettled),
		frontProxy: state.keys.FrontProxy.Next(state.frontProxyPolicy(), state.now, isSettled),
	}

	if steps.cluster == pki.None && steps.frontProxy == pki.None {
		return outcome.Decision[keySteps]{Outcome: outcome.Done()}
	}

	issuing := outcome.Waiting("IssuingCertificates", "issuing the control plane's certificates")

	return outcome.Decision[keySteps]{Step: &steps, Outcome: issuing.After(time.Second)}
}

func withLiveKeys(ctx context.Context, pass *component.Pass, state State) (State, error) {
	stored, keyring, err := readKeys(ctx, pass.Live, state.ownNamespace)
	if err != nil {
		return State{}, err
	}

	state.keys = stored
	state.keyring = keyring

	return state, nil
}

func takeKeySteps(
	ctx context.Context, pass *component.Pass, state State, decision outcome.Decision[keySteps],
) (outcome.Outcome, error) {
	// New keys would lock out the workers and the service accounts, so the copy comes first.
	if state.keyring.UID == "" {
		restored, err := state.restoreKeyring(ctx, pass)
		if err != nil {
			return outcome.Outcome{}, err
		}

		if restored {
			return decision.Outcome, nil
		}
	}

	next, err := state.keysAfter(*decision.Step)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := writeKeyring(ctx, pass.Client, state.keyring, []byte(asjson.Text(next))); err != nil {
		return outcome.Outcome{}, err
	}

	return decision.Outcome, nil
}

// restoreKeyring creates the keyring from its copy. It returns false if there is no copy.
func (s State) restoreKeyring(ctx context.Context, pass *component.Pass) (bool, error) {
	keyringCopy, err := s.readKeyringCopy(ctx, pass.Live)
	if err != nil {
		return false, err
	}

	if keyringCopy == nil {
		return false, nil
	}

	if err := writeKeyring(ctx, pass.Client, s.keyring, keyringCopy.Data[keysFile]); err != nil {
		return false, err
	}

	pass.Eventf(corev1.EventTypeWarning, "KeysRestored",
		"the cluster's keys were gone, and have been put back from Secret %s", s.keyringCopyKey())

	return true, nil
}

func (s State) keysAfter(steps keySteps) (keys, error) {
	next := steps.from

	var err error

	if steps.cluster != pki.None {
		next.Cluster, err = next.Cluster.Take(steps.cluster, s.clusterPolicy(), s.now)
		if err != nil {
			return keys{}, err
		}
	}

	if steps.frontProxy != pki.None {
		next.FrontProxy, err = next.FrontProxy.Take(steps.frontProxy, s.frontProxyPolicy(), s.now)
		if err != nil {
			return keys{}, err
		}
	}

	if next.Tokens == nil {
		next.Tokens, err = keyutil.MakeEllipticPrivateKeyPEM()
		if err != nil {
			return keys{}, err
		}
	}

	return next, nil
}
