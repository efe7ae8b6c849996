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

// OptionsFromEnvironment reads QUARTET_SOAK and QUARTET_SEED. Unless it is given, the seed is a fresh
// one for a soak, and otherwise 1, so that an ordinary test run never differs from the last.
func OptionsFromEnvironment() (options Options, err error) {
	options = Options{Seed: 1, Soak: os.Getenv(soakVariable) != ""}
	if seed := os.Getenv(seedVariable); seed != "" {
		options.Seed, err = strconv.ParseUint(seed, 10, 64)
		if err != nil {
			return options, fmt.Errorf("%s must be a whole number: %w", seedVariable, err)
		}
	} else if options.Soak {
		options.Seed = uint64(rand.Uint32())
	}

	return options, nil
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

// newChooser differs from search to search, so that their samples do too.
func newChooser(options Options, search Search) *chooser {
	return &chooser{
		Rand: rand.New(rand.NewPCG(options.Seed, uint64(slices.Index(Searches(), search)))),
		soak: options.Soak,
	}
}

// someScenarios is a third of them, since each costs a search a clean run before its first fault.
func someScenarios[T any](choose *chooser, scenarios []T) []T {
	return some(choose, scenarios, max(2, (len(scenarios)+2)/3))
}

// some returns so many of the items, in their order, and in a soak all.
func some[T any](choose *chooser, items []T, sample int) (chosen []T) {
	if choose.soak || len(items) <= sample {
		return items
	}

	for _, i := range slices.Sorted(slices.Values(choose.Perm(len(items))[:sample])) {
		chosen = append(chosen, items[i])
	}

	return chosen
}

// repeats is how often to try something that has no end of variations.
func (c *chooser) repeats() int {
	if c.soak {
		return 8
	}

	return 1
}
