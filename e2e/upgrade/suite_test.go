// Package upgrade_test gives the released operators data, upgrades them to the working tree, and checks that
// nothing was lost. `hack/cluster up-released` has installed the release.
package upgrade_test

import (
	"context"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// releasedTag is the version that hack/cluster gives the released programs and images.
const releasedTag = "released"

// quietPeriod is how long the new operators get to restart something, before that is checked.
const quietPeriod = 30 * time.Second

var api client.WithWatch

func TestUpgrade(t *testing.T) { kind.RunSuite(t, "upgrade", 6*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

// holding is what a user has entrusted to one released operator.
type holding struct {
	operator kind.Operator
	// namespaces hold pods that may restart only if the changelog says so.
	namespaces []string
	// verify runs after the upgrade. It may restart pods itself.
	verify func(context.Context)
}

var _ = It(
	"An upgrade from the release loses nothing, and restarts only what the changelog says", func(ctx SpecContext) {
		By("giving each released operator data")
		holdings := giveAll(ctx)
		before := podsOf(ctx, holdings)

		By("upgrading every chart to the working tree")

		upgrade := []string{"upgrade"}
		for _, held := range holdings {
			Expect(versionOf(ctx, held.operator)).To(HaveSuffix(releasedTag))
			upgrade = append(upgrade, string(held.operator))
		}

		kind.RunFor(ctx, 20*time.Minute, kind.Path("hack", "cluster"), upgrade...)

		for _, held := range holdings {
			Eventually(ctx, func() string { return versionOf(ctx, held.operator) }).ShouldNot(HaveSuffix(releasedTag))
		}

		By("watching for restarts")
		announced := announcedRestarts()
		Consistently(ctx, func() []string {
			return before.restartedBy(podsOf(ctx, holdings), announced)
		}).WithTimeout(quietPeriod).Should(BeEmpty(), "CHANGELOG.md does not list these under %q", restartsHeading)

		for _, held := range holdings {
			By("checking what " + string(held.operator) + " was given")
			held.verify(ctx)
		}
	})

// giveAll uses the released command lines, as the user did.
func giveAll(ctx context.Context) []holding {
	path := os.Getenv("PATH")
	Expect(os.Setenv("PATH", kind.Path(".cache", "released", "bin")+":"+path)).To(Succeed())
	defer func() { Expect(os.Setenv("PATH", path)).To(Succeed()) }()

	return []holding{giveEtcd(ctx), giveDoris(ctx), giveStorage(ctx), giveClaims(ctx)}
}

func versionOf(ctx context.Context, operator kind.Operator) string {
	GinkgoHelper()
	name := string(operator)

	var version string
	Eventually(ctx, func() (err error) {
		version, err = kind.Try(ctx, "kubectl", "exec", "-n", name, "deployment/"+name, "--", "/"+name, "--version")
		return err
	}).Should(Succeed())

	return version
}
