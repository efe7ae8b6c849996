package supervisor

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// leaveTimeout ends well within a pod's default grace period of 30 seconds.
const leaveTimeout = 20 * time.Second

// leaveExternalCluster runs when the pod stops. If the member is part of an external cluster that it has not yet
// taken over, it removes itself from that cluster.
//
// The agent has to do this itself. When a namespace is deleted, all of its pods stop at once, whatever the operator
// does, and the external cluster's own members may not be a quorum without them.
func (s *supervisor) leaveExternalCluster(ctx context.Context) {
	hosts := s.volume.Hosts()
	if len(hosts) == 0 {
		return
	}

	if s.etcd == nil || s.holds != member.VolumeData {
		return
	}

	// ctx has already ended, because the pod is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
	defer cancel()

	// The attempts go through the local etcd, so they end when it does. The goroutine gets the channel, because only
	// the loop may read s.etcd.
	etcdEnded := s.etcd.Done()
	go func() {
		<-etcdEnded
		cancel()
	}()

	left := s.etcd.settings.Leave(ctx, s.identity.ID, hosts)

	// A removed etcd exits, and may do so before it has answered the request that removed it.
	exitedAsRemoved := !s.etcd.Running() && s.etcd.Wait().Message == member.RemovalNotice
	if !left && !exitedAsRemoved {
		return
	}

	s.options.Log.Info("left the cluster that this member was moving into")

	// A removed member can never start again. With an empty volume, the next pod joins as a new member.
	if err := s.discard(); err != nil {
		s.options.Log.Warn("cannot set the data aside", "error", err)
	}
}
