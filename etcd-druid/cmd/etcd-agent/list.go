package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

func listCommand() *cobra.Command {
	var backups backupSource
	command := &cobra.Command{
		Use:   "list --store URL",
		Short: "Show a store's snapshots, its holes, and the revisions that can be restored",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, catalog, err := backups.open(command.Context())
			if err != nil {
				return err
			}

			if err := listFiles(command.OutOrStdout(), catalog); err != nil {
				return err
			}

			return listSummary(command.OutOrStdout(), catalog)
		},
	}

	backups.addFlags(command.Flags())

	return command
}

// listFiles indents deltas, so that each full snapshot heads its chain.
func listFiles(out io.Writer, catalog format.Catalog) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FILE\tREVISIONS\tTAKEN\tSIZE\tNOTE")

	lineage := catalog.Lineage()
	for _, file := range catalog.Files {
		name := file.Key()
		revisions := fmt.Sprint(file.Last)
		if file.Kind == format.Delta {
			name = "  " + name
			revisions = formatSpan(format.Span{First: file.First, Last: file.Last})
		}

		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			name, revisions, file.Taken.Format(time.RFC3339), humanize.IBytes(uint64(file.Size)), notesOn(file, lineage))
	}

	return table.Flush()
}

func notesOn(file format.File, lineage format.Lineage) string {
	var notes []string
	if !lineage.Touches(file.Name) {
		notes = append(notes, "abandoned")
	} else if lineage.Find(file.Last) < 0 {
		notes = append(notes, "partly abandoned")
	}

	if file.Excluded {
		notes = append(notes, "excluded")
	}

	if file.Final {
		notes = append(notes, "final")
	}

	if file.LockedUntil.After(time.Now()) {
		notes = append(notes, "locked until "+file.LockedUntil.UTC().Format(time.RFC3339))
	}

	return strings.Join(notes, ", ")
}

func listSummary(out io.Writer, catalog format.Catalog) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table)

	for _, era := range catalog.Eras {
		fmt.Fprintf(table, "Era %d:\tcluster %s, from %s", era.Number, era.Cluster, era.Began.UTC().Format(time.RFC3339))

		if era.Etcd != "" {
			fmt.Fprintf(table, ", of %s", era.Etcd)
		}

		if era.Restored() {
			fmt.Fprintf(table, "; restored revision %d as %d", era.Kept, era.First)
		}

		fmt.Fprintln(table)
	}

	restorable := restore.Restorable(catalog)
	fmt.Fprintf(table, "Restorable:\t%s\n", formatSpans(restorable))
	fmt.Fprintf(table, "Holes:\t%s\n", formatSpans(holes(catalog, restorable)))

	if spans := abandoned(catalog); len(spans) > 0 {
		fmt.Fprintf(table, "Abandoned:\t%s\n", formatSpans(spans))
	}

	if len(catalog.Chunks) > 0 {
		fmt.Fprintf(table, "Left over:\t%s of uploads\n", countOf(len(catalog.Chunks), "part"))
	}

	latest := catalog.Latest()
	remark := ", which no chain reaches"
	if slices.ContainsFunc(restorable, func(s format.Span) bool { return s.Holds(latest) }) {
		remark = ""
	}

	fmt.Fprintf(table, "Latest:\trevision %d%s\n", latest, remark)

	return table.Flush()
}
