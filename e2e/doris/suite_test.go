// Package doris_test runs doris-operator on kind. The Doris nodes are simulated, unless DORIS_RELEASES names two
// releases of Doris. Start with cluster_test.go, which has the helpers that the specs share.
package doris_test

import (
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const operator = kind.Operator("doris-operator")

var (
	api client.WithWatch
	// releases is empty, or names an older and a newer release whose official images replace the simulator.
	releases = strings.Fields(os.Getenv("DORIS_RELEASES"))
)

// The two releases that an upgrade goes between, as indexes into releases and simulatorImages.
const (
	older = 0
	newer = 1
)

var simulatorImages = []string{"example.invalid/doris-simulator:1", "example.invalid/doris-simulator:2"}

func usesSimulator() bool { return len(releases) == 0 }

// image returns the image for a role (fe, be or ms) of the older or the newer release.
func image(role string, release int) string {
	if usesSimulator() {
		return simulatorImages[release]
	}

	return "apache/doris:" + role + "-" + releases[release]
}

func TestDoris(t *testing.T) {
	if !usesSimulator() && len(releases) != 2 {
		t.Fatal(`DORIS_RELEASES must name an older and a newer release, such as "3.0.7 3.0.8"`)
	}

	timeout := time.Hour
	if usesSimulator() {
		timeout = 8 * time.Minute
	}

	kind.RunSuite(t, "doris", timeout, time.Second)
}

var _ = BeforeSuite(func() { api = kind.Connect() })
