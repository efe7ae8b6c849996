package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/cli"
)

const longestTokenLifetime = 24 * time.Hour

func joinCommand() cli.Subcommand {
	command := &cobra.Command{
		Use:   "join-command NAME",
		Short: "Print the command that makes a machine a worker of a hosted cluster that you own",
		Long: "Print the command that makes a machine a worker of a hosted cluster that you own.\n\n" +
			"Run it as root on a machine that has kubeadm, the kubelet and a container runtime.\n" +
			"It holds a token with which anybody can add machines until it expires, so keep it secret.",
		Args: cobra.ExactArgs(1),
	}

	lifetime := command.Flags().Duration("valid-for", time.Hour, "how long machines can join with it, from 10m to 24h")

	run := func(ctx context.Context, api client.Client, namespace string, args []string) error {
		if *lifetime < shortestLifetime || *lifetime > longestTokenLifetime {
			return errors.New("--valid-for must be from 10m to 24h")
		}

		cluster := &clusterv1.ClusterManager{}
		if err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: args[0]}, cluster); err != nil {
			return err
		}

		if err := checkJoinable(cluster); err != nil {
			return err
		}

		// The owner creates the token with their own rights, so the kubeconfig is needed only for a moment.
		kubeconfig, err := access.RequestKubeconfig(ctx, api, cluster, shortestLifetime)
		if err != nil {
			return err
		}

		kubeadmJoin, err := access.JoinCommand(ctx, kubeconfig, *lifetime)
		if err != nil {
			return err
		}

		addOns := meta.FindStatusCondition(cluster.Status.Conditions, clusterv1.ConditionAddOns)
		if addOns != nil && addOns.Status == metav1.ConditionFalse {
			command.PrintErrf("Warning: %s.\n", addOns.Message)
		}

		_, err = fmt.Fprintln(command.OutOrStdout(), kubeadmJoin)

		return err
	}

	return cli.Subcommand{Command: command, Run: run}
}

// checkJoinable returns an error if no machine could join, so that no token is made for a command that cannot work.
func checkJoinable(cluster *clusterv1.ClusterManager) error {
	if cluster.Spec.Provider != clusterv1.ProviderHosted {
		return fmt.Errorf(
			"cluster %s is on %s, where the operator creates the workers. "+
				"Ask for more with updatedWorkerNum in a ClusterUpdateClaim",
			cluster.Name, cluster.Spec.Provider)
	}

	if access.IsInternal(cluster.Status.ControlPlaneEndpoint) {
		return errors.New("no machine can join, because " + access.InternalOnly)
	}

	runsPods := meta.FindStatusCondition(cluster.Status.Conditions, clusterv1.ConditionRunsPods)
	if runsPods != nil && runsPods.Reason == clusterv1.ReasonNoWorkerAddress {
		return errors.New(runsPods.Message)
	}

	return nil
}
