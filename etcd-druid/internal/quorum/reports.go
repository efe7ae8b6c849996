package quorum

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// ReportTimeout limits the time for collecting reports. It is long enough for an agent to find that its member has no
// quorum, and to report that.
const ReportTimeout = 3 * time.Second

// Agents are the addresses of a cluster's agents, by the UID of their pods.
type Agents map[string]string

// Reports are the reports of the agents that answered, by the UID of their pods.
type Reports map[string]member.Report

// CollectReports collects the agents' reports. It calls all agents at once, so it takes as long as the slowest.
func CollectReports(ctx context.Context, members MemberClient, agents Agents) Reports {
	var (
		mu    sync.Mutex
		calls sync.WaitGroup
	)

	reports := Reports{}

	for podUID, address := range agents {
		calls.Go(func() {
			report, err := members.Report(ctx, address)
			if err != nil {
				// The decisions treat every kind of failure alike, as a missing report.
				return
			}

			if report.PodUID != podUID {
				// Another pod has taken over the address.
				return
			}

			mu.Lock()
			defer mu.Unlock()

			reports[podUID] = report
		})
	}

	calls.Wait()

	return reports
}
