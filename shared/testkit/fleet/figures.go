package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// Figures are the result of one run. The clock starts when the first resource is created.
type Figures struct {
	// Count is how many resources there are, and Children how many objects each has.
	Count, Children int
	// Bare is how long a bare client takes to create the same objects, for a benchmark with Pods.
	Bare time.Duration
	// Created lasts until all children exist, and Ready until all resources are finished. Both count from the start.
	Created, Ready Cost
	Idle           Cost
	// PeakMemory and FinalMemory are the operator's resident set, in bytes.
	PeakMemory, FinalMemory uint64
	// Delay is the longest that an edit of a healthy resource took to be applied during the outage.
	Delay time.Duration
	// Unreachable is how many resources the outage cut off, and Noticed how many of them were unready at its end.
	Unreachable, Noticed int
}

// Cost is what the operator used in a period.
type Cost struct {
	Time, CPU time.Duration
	// Writes are by resource, such as "services" or "etcds/status". Reads are gets, lists and watches.
	Writes map[string]int
	Reads  int
}

// TotalWrites adds up the writes.
func (c Cost) TotalWrites() (total int) {
	for _, writes := range c.Writes {
		total += writes
	}

	return total
}

func (c Cost) since(start Cost) Cost {
	result := Cost{
		Time:   c.Time - start.Time,
		CPU:    c.CPU - start.CPU,
		Reads:  c.Reads - start.Reads,
		Writes: map[string]int{},
	}

	for resource, writes := range c.Writes {
		if writes > start.Writes[resource] {
			result.Writes[resource] = writes - start.Writes[resource]
		}
	}

	return result
}

// row returns one line of the table, with the requests given for each resource.
func (f Figures) row(period string, cost Cost) string {
	each := func(total int) float64 { return float64(total) / float64(f.Count) }

	var details []string
	for _, resource := range slices.Sorted(maps.Keys(cost.Writes)) {
		details = append(details, fmt.Sprintf("%s %.1f", resource, each(cost.Writes[resource])))
	}

	return fmt.Sprintf("%s\t%.1f s\t%.1f s\t%.2f\t%.2f\t%s", period,
		cost.Time.Seconds(), cost.CPU.Seconds(), each(cost.Reads), each(cost.TotalWrites()), strings.Join(details, ", "))
}

// String returns the figures as a table.
func (f Figures) String() string {
	rows := []string{
		"\ttime\tCPU\treads each\twrites each\tof which",
		f.row(fmt.Sprintf("until all have their %d children", f.Children), f.Created),
		f.row("until all are ready", f.Ready),
		f.row("idle", f.Idle),
	}

	var text strings.Builder

	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n"))
	_ = table.Flush()

	if f.Bare > 0 {
		fmt.Fprintf(&text,
			"a bare client creates the same in %.1f s; the operator takes %.2f times that\n",
			f.Bare.Seconds(), f.Created.Time.Seconds()/f.Bare.Seconds())
	}

	if f.Unreachable > 0 {
		fmt.Fprintf(&text,
			"an edit waits %.2f s at most while %d others are unreachable, of which %d say so\n",
			f.Delay.Seconds(), f.Unreachable, f.Noticed)
	}

	return fmt.Sprintf(
		"%smemory: %d MiB at its peak, %d MiB at the end", text.String(), f.PeakMemory>>20, f.FinalMemory>>20)
}
