package testkit

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/progress"
)

// serveBeside shows the bad resources to real informers: first through a watch, and after a restart through a list.
func (n *neighbourSearch[R, S, M]) serveBeside(undecodable []extreme) error {
	err := n.underManager(func() error {
		if err := n.expectGoodServed(); err != nil {
			return err
		}

		for i, candidate := range undecodable {
			bad, err := n.store(fmt.Sprint(neighbourName, "-", i), candidate)
			if err != nil {
				return err
			}

			isReported := func() error { return n.checkBad(client.ObjectKeyFromObject(bad), candidate) }
			if err := n.keepPlaying(restDeadline, isReported); err != nil {
				return err
			}
		}

		return n.expectGoodServed()
	})
	if err != nil {
		return err
	}

	return n.underManager(n.expectGoodServed)
}

func (n *neighbourSearch[R, S, M]) underManager(expect func() error) error {
	stop, err := n.startManager()
	if err != nil {
		return err
	}

	return errors.Join(expect(), stop())
}

// expectGoodServed removes the good resource's conditions, and waits for the operator to put them back.
func (n *neighbourSearch[R, S, M]) expectGoodServed() error {
	good, err := n.Resource()
	if err != nil {
		return err
	}

	removeConditions := client.RawPatch(types.MergePatchType, []byte(`{"status": {"conditions": null}}`))
	if err := n.Client.Status().Patch(n.ctx, good, removeConditions); err != nil {
		return err
	}

	return n.keepPlaying(restDeadline, func() error {
		good, err := n.Resource()
		if err != nil {
			return err
		}

		conditions, err := n.conditionsOfGood()
		if err != nil {
			return err
		}

		if conditions == n.goodConditions && hasFinished(good) {
			return nil
		}

		return fmt.Errorf(
			"the good resource has not converged: %s; its pending steps: %v",
			conditions, progress.Of(good).PendingSteps)
	})
}
