package copier

import (
	"context"
	"time"
)

const (
	pollPeriod = 10 * time.Second
	// mostFailedPolls lets a long wait outlast a hiccup, and still shows wrong credentials soon.
	mostFailedPolls = 6
)

func (c Copy) awaitFinal(ctx context.Context) (timedOut bool, err error) {
	c.Say("waiting for a final snapshot in the source")

	var deadline <-chan time.Time
	if c.FinalTimeout > 0 {
		deadline = time.After(c.FinalTimeout)
	}

	for failures := 0; ; {
		source, err := list(ctx, "the source", c.Source)
		switch {
		case err != nil:
			failures++

			if failures == mostFailedPolls {
				return false, err
			}

			c.Say("%v", err)
		case endsInFinal(source):
			return false, nil
		case timedOut:
			return true, nil
		default:
			failures = 0
		}

		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-deadline:
			timedOut = true
		case <-time.After(pollPeriod):
		}
	}
}
