package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/cli"
)

// shortestLifetime is the least that Kubernetes lets a CertificateSigningRequest ask for.
const shortestLifetime = 10 * time.Minute

func kubeconfigCommand() cli.Subcommand {
	command := &cobra.Command{
		Use:   "kubeconfig NAME",
		Short: "Print a short-lived kubeconfig for a cluster that you own",
		Args:  cobra.ExactArgs(1),
	}

	lifetime := command.Flags().Duration("valid-for", time.Hour, "how long it works, from 10m to 8h")

	run := func(ctx context.Context, api client.Client, namespace string, args []string) error {
		if *lifetime < shortestLifetime || *lifetime > access.LongestLifetime {
			return errors.New("--valid-for must be from 10m to 8h")
		}

		cluster := &clusterv1.ClusterManager{}
		if err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: args[0]}, cluster); err != nil {
			return err
		}

		kubeconfig, err := access.RequestKubeconfig(ctx, api, cluster, *lifetime)
		if err != nil {
			return err
		}

		inPod := os.Getenv("KUBERNETES_SERVICE_HOST") != ""
		if warning := kubeconfigWarning(cluster.Status.ControlPlaneEndpoint, inPod); warning != "" {
			command.PrintErrf("Warning: %s.\n", warning)
		}

		_, err = command.OutOrStdout().Write(kubeconfig)

		return err
	}

	return cli.Subcommand{Command: command, Run: run}
}

// kubeconfigWarning returns "" if the endpoint may work from here. An internal endpoint is no error, since the
// kubeconfig may be meant for a pod.
func kubeconfigWarning(endpoint string, inPod bool) string {
	if inPod || !access.IsInternal(endpoint) {
		return ""
	}

	return "this kubeconfig does not work on this machine, because " + access.InternalOnly
}
