package testkit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

const (
	seedVariable = "QUARTET_SEED"
	soakVariable = "QUARTET_SOAK"
)

// Options say how much to search. The same options give the same runs.
type Options struct {
	Seed uint64
	// Soak tries every fault point, where otherwise the seed picks a few.
	Soak bool
}

// OptionsFromEnvironment reads QUARTET_SOAK and QUARTET_SEED. Unless it is given, the seed is a random
// one for a soak, and otherwise 1, so that an ordinary test run never differs from the last.
func OptionsFromEnvironment() (Options, error) {
	isSoak := os.Getenv(soakVariable) != ""

	if given := os.Getenv(seedVariable); given != "" {
		seed, err := strconv.ParseUint(given, 10, 64)
		if err != nil {
			return Options{}, fmt.Errorf("%s must be a whole number: %w", seedVariable, err)
		}

		return Options{Seed: seed, Soak: isSoak}, nil
	}

	if isSoak {
		return Options{Seed: uint64(rand.Uint32()), Soak: true}, nil
	}

	return Options{Seed: 1}, nil
}

// String is the options as environment variables.
func (o Options) String() string {
	text := fmt.Sprintf("%s=%d", seedVariable, o.Seed)
	if o.Soak {
		text += " " + soakVariable + "=1"
	}

	return text
}

// chooser makes all of a search's choices.
type chooser struct {
	*rand.Rand
	soak bool
}

// newChooser seeds each search differently, so that the searches sample different scenarios.
func newChooser(options Options, search Search) *chooser {
	return &chooser{
		Rand: rand.New(rand.NewPCG(options.Seed, uint64(slices.Index(Searches(), search)))),
		soak: options.Soak,
	}
}

// someScenarios picks a third of them, since each costs a search a clean run before its first fault.
func someScenarios[T any](choose *chooser, scenarios []T) []T {
	return some(choose, scenarios, max(2, (len(scenarios)+2)/3))
}

// some picks a sample of the items, and keeps their order. A soak gets them all.
func some[T any](choose *chooser, items []T, sample int) (chosen []T) {
	if choose.soak || len(items) <= sample {
		return items
	}

	for _, i := range slices.Sorted(slices.Values(choose.Perm(len(items))[:sample])) {
		chosen = append(chosen, items[i])
	}

	return chosen
}

// repeats is how often to try something that has endless variations, such as a random schedule.
func (c *chooser) repeats() int {
	if c.soak {
		return 8
	}

	return 1
}
