package main

import (
	"context"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
)

func newKeysCommand() cli.Subcommand {
	return cli.Subcommand{
		Command: &cobra.Command{
			Use:   "new-keys",
			Args:  cobra.NoArgs,
			Short: "Replace the provider's lost keys, after which every client needs a new ticket",
		},
		Run: func(ctx context.Context, cluster client.Client, namespace string, _ []string) error {
			return keys.Create(ctx, cluster, namespace)
		},
	}
}
