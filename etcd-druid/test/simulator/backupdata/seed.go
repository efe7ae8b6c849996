package backupdata

import (
	"flag"
	"testing"

	. "github.com/onsi/gomega"
)

// FixSeed makes property tests try the same cases in every run, unless the flag -rapid.seed is given.
func FixSeed(t *testing.T) {
	seed := flag.Lookup("rapid.seed")
	if seed.Value.String() != seed.DefValue {
		return
	}

	NewWithT(t).Expect(seed.Value.Set("1")).To(Succeed())
}
