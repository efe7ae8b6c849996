package main

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// These tests also cover package cli, because its commands need an operator to run.

var (
	env   *testenv.Env
	admin client.Client
)

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)

	testenv.Main(m, testenv.Options{CRDs: []string{"crds"}}, func(started *testenv.Env) error {
		env = started

		var err error
		admin, err = client.New(env.Config, client.Options{})

		return err
	}, api.AddToScheme)
}

// execute runs the command line, and returns what it printed to standard output.
func execute(ctx context.Context, input string, args ...string) (string, error) {
	var output bytes.Buffer
	command := cli.Command(operator())
	command.SetArgs(args)
	command.SetIn(strings.NewReader(input))
	command.SetOut(&output)
	command.SetErr(io.Discard)

	err := command.ExecuteContext(ctx)

	return output.String(), err
}

// runOperator starts the controller, which runs until it is stopped or the test ends.
func runOperator(t *testing.T, args ...string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error, 1)

	common := []string{
		"--kubeconfig", testenv.Kubeconfig(t, env.Config),
		"--metrics-bind-address=0",
		"--health-probe-bind-address=0",
	}
	args = slices.Concat(common, args)

	go func() {
		_, err := execute(ctx, "", args...)
		stopped <- err
	}()

	stop = sync.OnceFunc(func() {
		cancel()
		NewWithT(t).Expect(<-stopped).To(Succeed())
	})

	t.Cleanup(stop)

	return stop
}

// manifest returns a Website called hello, with that spec.
func manifest(spec string) string {
	return "apiVersion: example.quartet.dev/v1alpha1\nkind: Website\nmetadata: {name: hello}\nspec: " + spec + "\n"
}
