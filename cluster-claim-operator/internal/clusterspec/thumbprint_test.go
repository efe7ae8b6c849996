package clusterspec_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

func TestAThumbprintHasOneSpelling(t *testing.T) {
	want := strings.TrimSuffix(strings.Repeat("AB:", 20), ":")

	for _, given := range []string{want, strings.ToLower(want), strings.Repeat("aB", 20), " " + want + "\n"} {
		NewWithT(t).Expect(clusterspec.NormalizeThumbprint(given)).To(Equal(want))
	}
}
