// Command local runs the named operators from bin/ against an API server of their own, until it is
// interrupted. `make run` starts it from the root of the checkout.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const instructions = `
An API server is up with the CRDs installed. It has no nodes, so no pods run. In another terminal:

  export KUBECONFIG=%[1]s PATH=%[2]s/bin:%[2]s/.cache/bin:$PATH
  kubectl apply -f etcd-druid/examples/etcd.yaml
  kubectl get etcd,statefulset,service,configmap
  etcd-druid status demo

Ctrl-C stops everything and discards the data.

`

func main() {
	log.SetLogger(logr.Discard())

	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "local:", err)
		os.Exit(1)
	}
}

func run(operators []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	root, err := os.Getwd()
	if err != nil {
		return err
	}

	var options testenv.Options
	for _, operator := range operators {
		options.CRDs = append(options.CRDs, filepath.Join(operator, "api", "crds"))
	}

	env, err := testenv.Start(options)
	if err != nil {
		return err
	}

	kubeconfig := filepath.Join(root, ".cache", "local.kubeconfig")

	defer func() {
		stopErr := env.Stop()
		removeErr := os.Remove(kubeconfig)
		err = errors.Join(err, stopErr, removeErr)
	}()

	if err := testenv.WriteKubeconfig(env.Config, kubeconfig); err != nil {
		return err
	}

	fmt.Printf(instructions, kubeconfig, root)

	group, running := errgroup.WithContext(ctx)
	for _, operator := range operators {
		group.Go(func() error { return runOperator(running, operator, kubeconfig) })
	}

	return group.Wait()
}

func runOperator(ctx context.Context, name, kubeconfig string) error {
	cmd := exec.CommandContext(ctx, filepath.Join("bin", name), "run",
		"--metrics-bind-address=0", "--health-probe-bind-address=0")
	cmd.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }

	// An operator that exits because it was told to stop has not failed.
	err := cmd.Run()
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	return nil
}
