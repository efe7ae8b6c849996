package main

import (
	"os/exec"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
)

// linkedPackages returns the import path of every package in a program, one to a line.
func linkedPackages(t *testing.T, program string) string {
	t.Helper()
	g := NewWithT(t)

	output, err := exec.Command("go", "list", "-deps", program).Output()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(output)).To(ContainSubstring("etcd-druid/internal/member\n"), "both programs use their contract")

	return string(output)
}

// matching returns the lines that match, so that a failure shows only those.
func matching(lines, pattern string) []string {
	return regexp.MustCompile(`(?m)^.*(`+pattern+`).*$`).FindAllString(lines, -1)
}

const testCode = `testkit|testenv|kubesim|etcd-druid/test/|envtest|gomega`

func TestTheOperatorLinksNoAgentNoCloudSDKAndNoTestCode(t *testing.T) {
	g := NewWithT(t)
	linked := linkedPackages(t, ".")

	g.Expect(linked).To(ContainSubstring("shared/component"))
	g.Expect(matching(linked, testCode)).To(BeEmpty())
	g.Expect(matching(linked, `aws-sdk|azure-sdk|cloud\.google\.com/go/storage`)).To(BeEmpty())
	g.Expect(matching(linked, `etcd-druid/internal/agent`)).To(BeEmpty())

	g.Expect(matching(linked, `etcd-druid/internal/backup/`)).To(ConsistOf(
		HaveSuffix("backup/store"),
		HaveSuffix("backup/scheduled/source"),
	), "the operator needs only the descriptions of a store and of a scheduled backup's source")
}

func TestTheAgentLinksNoOperatorAndNoTestCode(t *testing.T) {
	g := NewWithT(t)
	linked := linkedPackages(t, "../etcd-agent")

	g.Expect(matching(linked, testCode)).To(BeEmpty())
	g.Expect(matching(linked, `etcd-druid/internal/(controller|operator|quorum|webhook)`)).To(BeEmpty())
	g.Expect(matching(linked, `controller-runtime|k8s\.io/client-go`)).To(BeEmpty())
}
