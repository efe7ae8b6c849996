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
	// releases are two of Doris's, to run its official images in place of the simulator.
	releases = strings.Fields(os.Getenv("DORIS_RELEASES"))
)

// image is the older one for 0, and the newer for 1.
func image(role string, release int) string {
	if len(releases) == 0 {
		return []string{"example.invalid/doris-simulator:1", "example.invalid/doris-simulator:2"}[release]
	}

	return "apache/doris:" + role + "-" + releases[release]
}

func TestDoris(t *testing.T) {
	patience := 8 * time.Minute
	if len(releases) == 2 {
		patience = time.Hour
	} else if len(releases) > 0 {
		t.Fatal(`DORIS_RELEASES must name an older and a newer release, such as "3.0.7 3.0.8"`)
	}

	kind.RunSuite(t, "doris", patience, time.Second)
}

var _ = BeforeSuite(func() { api = kind.Connect() })
