package traffic

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
	"k8s.io/apimachinery/pkg/util/sets"
)

// registerModel describes one register to Porcupine. Its state is the register's value.
var registerModel = porcupine.Model{
	Init: func() any { return "" },
	Step: func(state, input, _ any) (bool, any) {
		value := state.(string)
		op := input.(operation)
		legal := !op.answered || op.seen == value

		return legal, op.apply(value)
	},
	DescribeOperation: func(input, _ any) string {
		op := input.(operation)
		return fmt.Sprintf("%+v saw %q (answered: %t)", op.request, op.seen, op.answered)
	},
}

// Linearizable returns an error unless the history of every register is linearizable. In case of an error it also
// draws the offending history in an HTML file at the given path.
func (h History) Linearizable(drawingPath string) error {
	byKey := h.operationsByRegister()

	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		result, info := porcupine.CheckOperationsVerbose(registerModel, byKey[key], time.Minute)
		if result == porcupine.Ok {
			continue
		}

		if err := porcupine.VisualizePath(registerModel, info, drawingPath); err != nil {
			return fmt.Errorf("the history of %s is %s, and drawing it failed: %w", key, result, err)
		}

		return fmt.Errorf("the history of %s is %s: see %s", key, result, drawingPath)
	}

	return nil
}

// operationsByRegister returns the history of each register, in the form that Porcupine takes.
func (h History) operationsByRegister() map[string][]porcupine.Operation {
	seenValues := sets.New[string]()

	for _, op := range h {
		if op.seen != "" {
			seenValues.Insert(op.seen)
		}
	}

	byKey := map[string][]porcupine.Operation{}

	for _, op := range h {
		if !strings.HasPrefix(op.key, registerPrefix) {
			continue
		}

		// Every answer shows the value before it. So an unanswered request whose value nobody saw had no effect
		// that matters, and each one would double the search.
		if !op.answered && !seenValues.Has(op.write) {
			continue
		}

		// Times are relative to the first operation, because differences use the monotonic clock.
		call := op.start.Sub(h[0].start)
		end := op.end.Sub(h[0].start)

		// An unanswered write can take effect at any later time.
		if !op.answered {
			end = math.MaxInt64
		}

		byKey[op.key] = append(byKey[op.key], porcupine.Operation{
			ClientId: op.client,
			Input:    op,
			Call:     int64(call),
			Return:   int64(end),
		})
	}

	return byKey
}
