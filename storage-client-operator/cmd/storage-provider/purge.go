package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/cli"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

func purgeCommand() cli.Subcommand {
	var confirmed bool

	command := &cobra.Command{
		Use:   "purge SHARE",
		Args:  cobra.ExactArgs(1),
		Short: "Erase the data of a share that no client has access to",
	}

	command.Flags().BoolVar(&confirmed, "yes", false, "really erase it; without this, only say what would go")

	return cli.Subcommand{Command: command, Run: func(ctx context.Context, cluster client.Client, namespace string, args []string) error {
		held := &storage.StorageShare{}
		owner := &storage.StorageConsumer{}

		if err := cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: args[0]}, held); err != nil {
			return err
		}

		if err := cluster.Get(ctx, client.ObjectKey{
			Namespace: namespace,
			Name:      held.Spec.Consumer,
		}, owner); client.IgnoreNotFound(err) != nil {
			return err
		}

		if held.Spec.State == storage.Granted && owner.Spec.Tenant == held.Spec.Tenant && owner.Spec.State != storage.Offboarded {
			return fmt.Errorf(
				"consumer %s still has the claim %s. Have it deleted there, or offboard the consumer",
				owner.Name, held.Spec.Claim)
		}

		contents := fmt.Sprintf("%s, of consumer %s's claim %s", share.DescribeContents(held), held.Spec.Consumer, held.Spec.Claim)
		if !confirmed {
			return fmt.Errorf("this would erase %s. Pass --yes to do so", contents)
		}

		for _, state := range []storage.ShareState{storage.Revoked, storage.Purged} {
			// The generation ties the patch to the spec that was judged, whatever has become of the status.
			patch := fmt.Appendf(nil, `[{"op": "test", "path": "/metadata/generation", "value": %d}, {"op": "replace", "path": "/spec/state", "value": %q}]`, held.Generation, state)
			if held.Spec.State != storage.Purged {
				if err := cluster.Patch(ctx, held, client.RawPatch(types.JSONPatchType, patch)); err != nil {
					return err
				}
			}
		}

		_, _ = fmt.Fprintf(command.OutOrStdout(), "Erasing %s. The StorageShare goes once that is done.\n", contents)

		return cluster.Delete(ctx, held, client.Preconditions{UID: &held.UID})
	}}
}
