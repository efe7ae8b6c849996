package kind

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const commandTimeout = 5 * time.Minute

// Try runs a program and returns its standard output, without leading and trailing white space.
// If the program fails, the error includes everything that it printed.
func Try(ctx context.Context, program string, args ...string) (string, error) {
	return tryFor(ctx, commandTimeout, program, args...)
}

// Run is like Try, but fails the spec if the program fails.
func Run(ctx context.Context, program string, args ...string) string {
	GinkgoHelper()

	return RunFor(ctx, commandTimeout, program, args...)
}

// RunFor is like Run, for a program that needs a longer timeout.
func RunFor(ctx context.Context, timeout time.Duration, program string, args ...string) string {
	GinkgoHelper()

	output, err := tryFor(ctx, timeout, program, args...)
	Expect(err).NotTo(HaveOccurred())

	return output
}

// TryKubectl runs kubectl in a namespace, like Try.
func TryKubectl(ctx context.Context, namespace string, args ...string) (string, error) {
	return Try(ctx, "kubectl", append([]string{"-n", namespace}, args...)...)
}

// Kubectl runs kubectl in a namespace, like Run.
func Kubectl(ctx context.Context, namespace string, args ...string) string {
	GinkgoHelper()

	output, err := TryKubectl(ctx, namespace, args...)
	Expect(err).NotTo(HaveOccurred())

	return output
}

func tryFor(ctx context.Context, timeout time.Duration, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var stderr bytes.Buffer

	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr

	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s%s", cmd, err, output, &stderr)
	}

	return strings.TrimSpace(string(output)), nil
}
