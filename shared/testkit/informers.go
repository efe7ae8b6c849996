package testkit

import (
	"errors"
	"fmt"

	"github.com/quartet-operators/quartet/shared/progress"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
)

// serveBeside has real informers meet the bad resources: first in a watch, and after a restart in a list.
func (n *neighbourhood[R, S, M]) serveBeside(undecodable []extreme) error {
	err := n.underManager(func() error {
		if err := n.expectGoodServed(); err != nil {
			return err
		}

		for i, candidate := range undecodable {
			bad, err := n.store(fmt.Sprint(neighbourName, "-", i), candidate)
			if err != nil {
				return err
			}

			err = n.keepPlaying(restDeadline, func() error { return n.checkBad(client.ObjectKeyFromObject(bad), candidate) })
			if err != nil {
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

func (n *neighbourhood[R, S, M]) underManager(expect func() error) error {
	stop, err := n.startManager()
	if err != nil {
		return err
	}

	return errors.Join(expect(), stop())
}

// expectGoodServed removes the good resource's conditions, and waits for the operator to put them back.
func (n *neighbourhood[R, S, M]) expectGoodServed() error {
	good, err := n.Resource()
	if err != nil {
		return err
	}

	if err := n.Client.Status().Patch(n.ctx, good, client.RawPatch(types.MergePatchType, []byte(`{"status": {"conditions": null}}`))); err != nil {
		return err
	}

	return n.keepPlaying(restDeadline, func() error {
		good, err := n.Resource()
		if err != nil {
			return err
		}

		verdict, err := n.verdictOnGood()
		if err != nil || verdict == n.verdict && meta.IsStatusConditionFalse(progress.Of(good).Conditions, component.ConditionReconciling) {
			return err
		}

		return fmt.Errorf(
			"the good resource has not converged: %s; its pending steps: %v",
			verdict, progress.Of(good).PendingSteps)
	})
}
