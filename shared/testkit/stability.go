package testkit

import (
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
)

const stormRounds = 15

// searchStability runs each step through a storm of faults. Once that stops, the operator must reach the
// clean run's end within the suite's bound, and from then on write nothing.
func searchStability[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	runs := 0
	for _, scenario := range someScenarios(choose, w.suite.Scenarios) {
		clean, err := w.playAll(scenario)
		if err != nil {
			return "", err
		}

		for range choose.repeats() {
			runs++

			storm := func() error { return w.storm(choose) }
			if err := w.playDisturbed(scenario, clean, "a storm of faults", storm); err != nil {
				return "", err
			}

			if err := w.staysQuiet(); err != nil {
				return "", scenario.at(len(clean)-1, err)
			}
		}
	}

	return fmt.Sprintf("%d runs through storms of faults", runs), nil
}

// storm plays some rounds in which half of all writes get a fault.
func (w *World[R, S, M]) storm(choose *chooser) error {
	odds := []fault{noFault, noFault, noFault, refuse, loseReply, crash}
	w.journal.faults = func(int) fault { return odds[choose.IntN(len(odds))] }
	defer func() { w.journal.faults = nil }()

	return w.playRounds(stormRounds)
}

func (w *World[R, S, M]) staysQuiet() error {
	// Kubernetes' timestamps are in seconds, so a heartbeat shows only after one has passed.
	time.Sleep(time.Second + 50*time.Millisecond)
	before := len(w.journal.writes)

	if _, err := w.Round(); err != nil {
		return err
	}

	if writes := w.journal.writes[before:]; len(writes) > 0 {
		return fmt.Errorf("it had settled, and a second later wrote again: %v", writes)
	}

	return nil
}
