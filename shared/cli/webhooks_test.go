package cli

import (
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"

	"github.com/quartet-operators/quartet/shared/webhooks"
)

func TestWebhookFlags(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	g := NewWithT(t)

	parse := func(args ...string) (webhooks.Options, error) {
		var given runFlags
		flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
		given.webhooks.bind(flags, "shop")
		g.Expect(flags.Parse(args)).To(Succeed())
		given.override(flags, Settings{Log: &given.log, WebhookAddress: ":2750"})

		return given.webhooks.options("home")
	}

	g.Expect(parse()).To(And(
		HaveField("Address", ":2750"),
		HaveField("Configuration", "shop"),
		HaveField("Secret.String()", "home/shop-webhook"),
	))

	g.Expect(parse("--webhook-bind-address=:1", "--webhook-secret=ops/keys")).
		To(And(HaveField("Address", ":1"), HaveField("Secret.String()", "ops/keys")))

	for _, secret := range []string{"", "ops/", "/keys", "a/b/c", "Keys"} {
		g.Expect(parse("--webhook-secret", secret)).Error().To(MatchError(HavePrefix("--webhook-secret: ")), secret)
	}

	g.Expect(parse("--webhook-configuration=a:b")).Error().To(MatchError(HavePrefix("--webhook-configuration: ")))
}
