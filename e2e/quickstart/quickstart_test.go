// Package quickstart_test runs each operator's quickstart as it stands in the manual. A page starts its own kind
// cluster, and removes it at the end.
package quickstart_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/manual"
)

const (
	repository = "../.."
	// endOfCommand is printed after each shell block, to tell their outputs apart.
	endOfCommand = "=== end of the block ==="
)

func TestQuickstarts(t *testing.T) {
	if os.Getenv("QUARTET_CLUSTER") == "" {
		t.Skip("run `make e2e SUITE=quickstart`")
	}

	RegisterFailHandler(Fail)
	RunSpecs(t, "quickstart")
}

var _ = DescribeTable("The quickstart of", func(ctx SpecContext, operator string) {
	page, err := os.ReadFile(filepath.Join(repository, "docs", operator, "quickstart.md"))
	Expect(err).NotTo(HaveOccurred())

	commands := manual.Commands(string(page))
	Expect(commands).To(ContainElement(HaveField("Expected", Not(BeEmpty()))), "the page must show a result")

	By("removing the cluster of a page that has failed")
	runInOneShell(ctx, []manual.Command{{Script: "hack/cluster down\n"}})

	By("running the page")
	outputs := runInOneShell(ctx, commands)

	for i, command := range commands {
		Expect(command.Missing(outputs[i])).To(BeEmpty(), "the page shows this line for\n%s", command.Script)
	}
},
	Entry("etcd-druid", "etcd-druid"),
	Entry("doris-operator", "doris-operator"),
	Entry("storage-client-operator", "storage-client-operator"),
	Entry("cluster-claim-operator", "cluster-claim-operator"),
)

// runInOneShell stops at the first command that fails, and returns the output of each block.
func runInOneShell(ctx context.Context, commands []manual.Command) []string {
	GinkgoHelper()

	var script strings.Builder
	for _, command := range commands {
		script.WriteString(command.Script)
		script.WriteString("echo '" + endOfCommand + "'\n")
	}

	var output bytes.Buffer
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", script.String())
	shell.Dir = repository
	shell.Env = slices.DeleteFunc(os.Environ(), isFromMake)
	shell.Stdout = io.MultiWriter(&output, GinkgoWriter)
	shell.Stderr = shell.Stdout
	shell.WaitDelay = time.Minute

	Expect(shell.Run()).To(Succeed())

	return strings.Split(output.String(), endOfCommand)
}

// isFromMake recognises what `make e2e` would pass on to the page's own make commands.
func isFromMake(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")

	return slices.Contains([]string{"MAKEFLAGS", "MAKELEVEL", "OPERATOR", "SUITE", "LABEL", "FOCUS"}, name)
}
