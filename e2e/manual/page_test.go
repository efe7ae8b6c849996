package manual_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/manual"
)

var page = strings.ReplaceAll(`# Get started

See [the rules](rules.md#limits) and [Kubernetes](https://kubernetes.io).

~~~sh
# Not a heading
kubectl get pods
~~~

## What's next?

~~~text
NAME   READY
web-...   1/1
~~~

~~~yaml
kind: Pod
~~~

~~~sh
make demo-down
~~~
`, "~~~", "```")

func TestAPageIsReadAsGitHubShowsIt(t *testing.T) {
	g := NewWithT(t)

	g.Expect(manual.Links(page)).To(Equal([]string{"rules.md#limits"}))
	g.Expect(manual.Anchors(page)).To(Equal([]string{"get-started", "whats-next"}))
	g.Expect(manual.Commands(page)).To(Equal([]manual.Command{
		{Script: "# Not a heading\nkubectl get pods\n", Expected: "NAME   READY\nweb-...   1/1\n"},
		{Script: "make demo-down\n"},
	}))
}

func TestOutputMustHaveTheExpectedLinesInOrder(t *testing.T) {
	command := manual.Commands(page)[0]

	for output, missing := range map[string]string{
		"NAME READY\ndb-0 0/1\nweb-abc\t1/1\n": "",
		"NAME READY\nweb-abc 0/1\n":            "web-... 1/1",
		"NAME READY\nweb-abc 1/10\n":           "web-... 1/1",
		"web-abc 1/1\nNAME READY\n":            "web-... 1/1",
		"":                                     "NAME READY",
	} {
		NewWithT(t).Expect(command.Missing(output)).To(Equal(missing), output)
	}
}
