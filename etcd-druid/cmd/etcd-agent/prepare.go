package main

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func prepareLocalCommand() *cobra.Command {
	var owner int
	command := &cobra.Command{
		Use:   "prepare-local DIR --owner UID",
		Short: "Make a Local store's directory, and let a user who is not root write backups there",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("owner") || owner < 0 {
				return errors.New("--owner is missing or negative; give a user's number, such as 65532")
			}

			// This runs before etcd, which a broken store must not hold up. The backups will report it.
			if err := store.HandOver(args[0], owner); err != nil {
				slog.Warn("The store may not be writable", "dir", args[0], "error", err)
			}

			return nil
		},
	}

	command.Flags().IntVar(&owner, "owner", 0, "the user, and group, that will write there")

	return command
}
