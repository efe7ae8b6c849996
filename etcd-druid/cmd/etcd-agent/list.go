package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

func listCommand() *cobra.Command {
	var source storeFlags

	command := &cobra.Command{
		Use:   "list --store URL",
		Short: "Show a store's snapshots, and which revisions can be restored",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, catalog, err := source.open(command.Context())
			if err != nil {
				return err
			}

			if err := printFiles(command.OutOrStdout(), catalog); err != nil {
				return err
			}

			return printSummary(command.OutOrStdout(), catalog)
		},
	}

	source.addTo(command.Flags())

	return command
}

// newTable returns a writer that aligns tab-separated columns, with two spaces between them.
func newTable(out io.Writer) *tabwriter.Writer {
	const padding = 2

	return tabwriter.NewWriter(out, 0, 0, padding, ' ', 0)
}

// printFiles prints one line for each snapshot. Deltas are indented below the full snapshot that they follow.
func printFiles(out io.Writer, catalog format.Catalog) error {
	table := newTable(out)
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
			name, revisions, file.Taken.Format(time.RFC3339), formatBytes(file.Size), fileNotes(file, lineage))
	}

	return table.Flush()
}

func fileNotes(file format.File, lineage format.Lineage) string {
	var notes []string

	switch {
	case !lineage.Touches(file.Name):
		notes = append(notes, "abandoned")
	case lineage.Find(file.Last) < 0:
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

func printSummary(out io.Writer, catalog format.Catalog) error {
	table := newTable(out)
	fmt.Fprintln(table)

	for _, era := range catalog.Eras {
		fmt.Fprintf(table, "Era %d:\t%s\n", era.Number, describeEra(era))
	}

	restorable := restore.Restorable(catalog)
	fmt.Fprintf(table, "Restorable:\t%s\n", formatSpans(restorable))
	fmt.Fprintf(table, "Holes:\t%s\n", formatSpans(findHoles(catalog, restorable)))

	if abandoned := findAbandoned(catalog); len(abandoned) > 0 {
		fmt.Fprintf(table, "Abandoned:\t%s\n", formatSpans(abandoned))
	}

	if len(catalog.Chunks) > 0 {
		fmt.Fprintf(table, "Left over:\t%s of uploads\n", countOf(len(catalog.Chunks), "part"))
	}

	fmt.Fprintf(table, "Latest:\t%s\n", describeLatest(catalog.Latest(), restorable))

	return table.Flush()
}

func describeEra(era format.Era) string {
	text := fmt.Sprintf("cluster %s, from %s", era.Cluster, era.Began.UTC().Format(time.RFC3339))

	if era.Etcd != "" {
		text += ", of " + era.Etcd
	}

	if era.Restored() {
		text += fmt.Sprintf("; restored revision %d as %d", era.Kept, era.First)
	}

	return text
}

func describeLatest(revision int64, restorable []format.Span) string {
	isRestorable := slices.ContainsFunc(restorable, func(span format.Span) bool { return span.Holds(revision) })
	if !isRestorable {
		return fmt.Sprintf("revision %d, which no chain reaches", revision)
	}

	return fmt.Sprintf("revision %d", revision)
}
