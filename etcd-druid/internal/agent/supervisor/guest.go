package supervisor

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// leaveGrace ends well within a pod's 30 seconds.
const leaveGrace = 20 * time.Second

// leaveHosts takes the member out of a cluster that it is moving into. The pods of a deleted namespace all
// stop at once, whatever the operator does, and that cluster's own members may be no quorum without them.
func (s *supervisor) leaveHosts(ctx context.Context) {
	hosts := s.volume.Hosts()
	if len(hosts) == 0 || s.etcd == nil || s.holds != member.VolumeData {
		return
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveGrace)
	defer cancel()

	go func(ended <-chan struct{}) {
		<-ended
		cancel()
	}(s.etcd.Done())

	left := s.etcd.settings.Leave(ctx, s.identity.ID, hosts)
	removed := !s.etcd.Running() && s.etcd.Wait().Message == member.RemovalNotice
	if !left && !removed {
		return
	}

	// If the pod comes back, it joins anew.
	s.options.Log.Info("left the cluster that this member was moving into")

	if err := s.discard(); err != nil {
		s.options.Log.Warn("cannot set the data aside", "error", err)
	}
}
