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
		Short: "Create a Local store's directory, and make it writable for a non-root user (init container)",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := args[0]

			if !command.Flags().Changed("owner") || owner < 0 {
				return errors.New("--owner is missing or negative; give a numeric user ID, such as 65532")
			}

			// This container runs before etcd, and a broken store must not keep etcd from starting. The backup
			// container will report the problem.
			if err := store.ChangeOwner(dir, owner); err != nil {
				slog.Warn("The store may not be writable", "dir", dir, "error", err)
			}

			return nil
		},
	}

	command.Flags().IntVar(&owner, "owner", 0, "the numeric ID of the user and the group that will write backups")

	return command
}
