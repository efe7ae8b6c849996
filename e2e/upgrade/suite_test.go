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

// quietPeriod is how long the spec watches the new operators for a restart that was not announced.
const quietPeriod = 30 * time.Second

var api client.WithWatch

func TestUpgrade(t *testing.T) { kind.RunSuite(t, "upgrade", 6*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

// upgradeFixture is the data that one released operator was given before the upgrade.
type upgradeFixture struct {
	operator kind.Operator
	// namespaces hold pods that may restart only if the changelog says so.
	namespaces []string
	// verify runs after the upgrade. It may restart pods itself.
	verify func(context.Context)
}

var _ = It(
	"An upgrade from the release loses nothing, and restarts only what the changelog says", func(ctx SpecContext) {
		By("giving each released operator data")
		fixtures := seedAll(ctx)
		before := podStatesOf(ctx, fixtures)

		By("upgrading every chart to the working tree")

		upgrade := []string{"upgrade"}
		for _, fixture := range fixtures {
			Expect(versionOf(ctx, fixture.operator)).To(HaveSuffix(releasedTag))
			upgrade = append(upgrade, string(fixture.operator))
		}

		kind.RunFor(ctx, 20*time.Minute, kind.Path("hack", "cluster"), upgrade...)

		for _, fixture := range fixtures {
			Eventually(ctx, func() string { return versionOf(ctx, fixture.operator) }).
				ShouldNot(HaveSuffix(releasedTag))
		}

		By("watching for restarts")
		announced := announcedRestarts()
		Consistently(ctx, func() []string {
			return before.restartedPods(podStatesOf(ctx, fixtures), announced)
		}).WithTimeout(quietPeriod).Should(BeEmpty(), "CHANGELOG.md does not list these under %q", restartsHeading)

		for _, fixture := range fixtures {
			By("checking what " + string(fixture.operator) + " was given")
			fixture.verify(ctx)
		}
	})

// seedAll gives each released operator data. It runs the released command-line programs, as a user of the release
// did.
func seedAll(ctx context.Context) []upgradeFixture {
	path := os.Getenv("PATH")
	Expect(os.Setenv("PATH", kind.Path(".cache", "released", "bin")+":"+path)).To(Succeed())
	defer func() { Expect(os.Setenv("PATH", path)).To(Succeed()) }()

	return []upgradeFixture{seedEtcd(ctx), seedDoris(ctx), seedStorage(ctx), seedClaims(ctx)}
}

func versionOf(ctx context.Context, operator kind.Operator) string {
	GinkgoHelper()

	name := string(operator)

	var version string
	Eventually(ctx, func() error {
		var err error
		version, err = kind.Try(ctx, "kubectl", "exec", "-n", name, "deployment/"+name, "--", "/"+name, "--version")

		return err
	}).Should(Succeed())

	return version
}
