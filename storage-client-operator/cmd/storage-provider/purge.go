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
	command := &cobra.Command{
		Use:   "purge SHARE",
		Args:  cobra.ExactArgs(1),
		Short: "Erase the data of a share that no client has access to",
	}

	var confirmed bool
	command.Flags().BoolVar(&confirmed, "yes", false,
		"erase the data; without this flag, only show what would be erased")

	run := func(ctx context.Context, cluster client.Client, namespace string, args []string) error {
		target, err := readUnusedShare(ctx, cluster, client.ObjectKey{Namespace: namespace, Name: args[0]})
		if err != nil {
			return err
		}

		contents := fmt.Sprintf("%s, of consumer %s's claim %s",
			share.DescribeContents(target), target.Spec.Consumer, target.Spec.Claim)

		if !confirmed {
			return fmt.Errorf("this would erase %s. Pass --yes to do so", contents)
		}

		if err := markPurged(ctx, cluster, target); err != nil {
			return err
		}

		_, _ = fmt.Fprintf(command.OutOrStdout(),
			"Erasing %s. The StorageShare is deleted once that is done.\n", contents)

		// The share's finalizer holds it until the controller has erased the data.
		return cluster.Delete(ctx, target, client.Preconditions{UID: &target.UID})
	}

	return cli.Subcommand{Command: command, Run: run}
}

// readUnusedShare returns a share, and fails if a client may still use it.
func readUnusedShare(ctx context.Context, cluster client.Reader, key client.ObjectKey) (*storage.StorageShare, error) {
	target := &storage.StorageShare{}
	if err := cluster.Get(ctx, key, target); err != nil {
		return nil, err
	}

	owner := &storage.StorageConsumer{}
	ownerKey := client.ObjectKey{Namespace: key.Namespace, Name: target.Spec.Consumer}

	if err := cluster.Get(ctx, ownerKey, owner); client.IgnoreNotFound(err) != nil {
		return nil, err
	}

	// A consumer that is only invited counts too, because it gets the share back at onboarding.
	hasOwner := owner.Spec.Tenant == target.Spec.Tenant && owner.Spec.State != storage.Offboarded
	if hasOwner && target.Spec.State == storage.Granted {
		return nil, fmt.Errorf(
			"consumer %s still has the claim %s. Delete the claim in that cluster, or offboard the consumer",
			owner.Name, target.Spec.Claim)
	}

	return target, nil
}

// markPurged sets the share's state to Purged. The CRD allows that only after Revoked.
func markPurged(ctx context.Context, cluster client.Writer, target *storage.StorageShare) error {
	if target.Spec.State == storage.Purged {
		return nil
	}

	if err := setShareState(ctx, cluster, target, storage.Revoked); err != nil {
		return err
	}

	return setShareState(ctx, cluster, target, storage.Purged)
}

// setShareState fails if the share's spec has changed since it was read. A change of its status does not matter, so
// the patch tests the generation and not the resource version.
func setShareState(
	ctx context.Context, cluster client.Writer, target *storage.StorageShare, state storage.ShareState,
) error {
	const operations = `[
		{"op": "test", "path": "/metadata/generation", "value": %d},
		{"op": "replace", "path": "/spec/state", "value": %q}
	]`

	patch := fmt.Appendf(nil, operations, target.Generation, state)

	return cluster.Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch))
}
