package quorum

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// SurveyDeadline leaves an agent time to find that its member has no quorum, and to say so.
const SurveyDeadline = 3 * time.Second

// Agents are the addresses of a cluster's agents, by the UID of their pods.
type Agents map[string]string

// Reports are those of the agents that answered, by the UID of their pods.
type Reports map[string]member.Report

// Survey asks all agents at once, so that it takes as long as the slowest.
func Survey(ctx context.Context, members Members, agents Agents) Reports {
	var mu sync.Mutex
	var group sync.WaitGroup
	reports := Reports{}
	for uid, address := range agents {
		group.Go(func() {
			if report, err := members.Report(ctx, address); err == nil && report.PodUID == uid {
				mu.Lock()
				defer mu.Unlock()

				reports[uid] = report
			}
		})
	}

	group.Wait()

	return reports
}
