package membermodel_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// Whether a refusal is quorum.ErrNotYet.
const (
	notYet   = true
	outright = false
)

func add(urls []string) quorum.Step { return quorum.Step{Verb: quorum.AddLearner, PeerURLs: urls} }

func about(verb quorum.Verb, id member.ID) quorum.Step { return quorum.Step{Verb: verb, ID: id} }

func readdress(id member.ID, urls []string) quorum.Step {
	return quorum.Step{Verb: quorum.UpdatePeerURLs, ID: id, PeerURLs: urls}
}

func TestContractOfOneVolume(t *testing.T) {
	inEveryWorld(t, func(s script) {
		s.start(0)
		ticket := s.await(0, idle).Token
		s.crash(0)
		_, err := s.report(0)
		s.must(err != nil, "a stopped agent does not answer")
		s.start(0)
		s.must(s.await(0, idle).Token == ticket, "an empty volume keeps its token")

		s.ignores(0, member.Order{
			Verb:           member.Found,
			Token:          "another",
			InitialCluster: s.place(0).name + "=" + s.place(0).peerURL,
		}, idle)

		s.ignores(0, member.Order{Verb: member.Discard, Token: ticket}, idle)

		found := s.begin(member.Found, 0, 0)
		first := s.await(0, serving)
		s.must(first.Token != ticket, "data voids the token")
		s.lists(0, s.voter(0))
		s.refuses(theLeader, about(quorum.Remove, first.ID), rpctypes.ErrMemberNotEnoughStarted, notYet)

		s.crash(0)
		s.start(0)
		again := s.await(0, serving)
		s.must(again.ID == first.ID && again.ClusterID == first.ClusterID && again.Token != first.Token, "a restart keeps the IDs, and not the token")
		s.ignores(0, member.Order{Verb: member.Discard, Token: first.Token}, serving)
		s.ignores(0, member.Order{Verb: member.Halt, Token: first.Token}, serving)

		s.order(0, member.Order{Verb: member.Halt, Token: again.Token})
		s.must(s.await(0, stopped+" problem").Token == again.Token, "halting keeps the token")
		s.takesNoCalls(0, add(s.urls(1)))
		s.order(0, member.Order{})
		s.await(0, serving)

		s.corrupt(0)
		damaged := s.await(0, "Damaged identified problem")
		s.must(damaged.ID == first.ID && damaged.Token != again.Token, "damage voids the token")
		s.crash(0)
		s.start(0)
		s.order(0, member.Order{Verb: member.Discard, Token: s.await(0, "Damaged problem").Token})
		s.ignores(0, found, idle)
	})
}

func TestContractOfJoiningAndLeaving(t *testing.T) {
	inEveryWorld(t, func(s script) {
		s.start(0)
		s.start(1)
		s.begin(member.Found, 0, 0)
		alone := s.await(0, serving)

		join := s.begin(member.Join, 1, 0, 1)
		s.await(1, idle+" problem")
		s.await(1, idle+" running problem")
		s.ignores(1, member.Order{}, idle+" problem")

		// The pod is started anew so that no attempt to join is still under way.
		s.crash(1)
		s.start(1)

		s.refuses(0, add(s.urls(0)), rpctypes.ErrPeerURLExist, outright)
		s.accepts(0, add(s.urls(3)))
		id := s.idAt(3)
		s.refuses(0, add(s.urls(2)), rpctypes.ErrTooManyLearners, outright)
		s.refuses(0, readdress(id, s.urls(0)), rpctypes.ErrPeerURLExist, outright)
		s.accepts(0, readdress(id, s.urls(1)))
		s.lists(0, s.voter(0), member.Peer{PeerURLs: s.urls(1), Learner: true})
		s.refuses(0, about(quorum.Promote, id), rpctypes.ErrMemberLearnerNotReady, notYet)
		s.refuses(0, about(quorum.Promote, alone.ID), rpctypes.ErrMemberNotLearner, outright)
		s.refuses(0, about(quorum.Promote, id+1), rpctypes.ErrMemberNotFound, outright)

		s.refuses(0, quorum.Step{
			Verb:   quorum.Remove,
			ID:     id,
			Expect: alone.Members,
		}, errors.New("the member list has changed"), notYet)

		s.order(1, join)
		learner := s.await(1, learning)
		s.must(learner.ID == id && learner.ClusterID == alone.ClusterID,
			"a learner has the IDs that it was added under")
		s.lists(0, s.voter(0), member.Peer{Name: s.place(1).name, PeerURLs: s.urls(1), Learner: true})
		unpromoted := s.await(0, serving).Members
		s.takesNoCalls(1, quorum.Step{Verb: quorum.Promote, ID: id, Expect: unpromoted})
		s.refuses(theLeader, about(quorum.MoveLeader, id), rpctypes.ErrBadLeaderTransferee, outright)
		s.accepts(0, about(quorum.Promote, id))
		s.lists(1, s.voter(0), s.voter(1))

		s.refuses(0, quorum.Step{
			Verb:   quorum.Remove,
			ID:     id,
			Expect: unpromoted,
		}, errors.New("the member list has changed"), notYet)

		// The target is no member, so that a follower who has just been elected refuses too.
		s.refuses(aFollower, about(quorum.MoveLeader, id+1), rpctypes.ErrNotLeader, notYet)
		s.handOver(1)
		s.handOver(0)

		s.accepts(0, about(quorum.Remove, id))
		s.lists(0, s.voter(0))
		s.await(1, stopped+" problem")
		s.await(1, noQuorum+" problem")
		removed := s.await(1, stopped+" problem")
		s.must(removed.ID == id && removed.Token == learner.Token, "a removed member keeps its ID and token")
		s.order(1, member.Order{Verb: member.Discard, Token: removed.Token})
		s.ignores(1, join, idle)
	})
}

func TestContractOfTheQuorum(t *testing.T) {
	inEveryWorld(t, func(s script) {
		for i := range 3 {
			s.start(i)
		}

		s.begin(member.Found, 0, 0, 1, 2)
		s.await(0, noQuorum)
		s.begin(member.Found, 1, 0, 1, 2)
		s.lists(0, s.voter(0), s.voter(1), s.voter(2))
		s.refuses(0, add(s.urls(3)), rpctypes.ErrUnhealthy, notYet)
		s.refuses(0, about(quorum.Remove, s.idAt(0)), rpctypes.ErrUnhealthy, notYet)
		s.begin(member.Found, 2, 0, 1, 2)
		late := s.await(2, serving)
		s.must(late.ID == s.idAt(2), "a late founder has the ID that the others gave it")

		s.crash(1)
		s.crash(2)
		s.await(0, noQuorum)
		s.takesNoCalls(0, quorum.Step{Verb: quorum.Remove, ID: late.ID, Expect: late.Members})

		back := s.now()
		s.move(2)
		s.start(1)
		s.start(2)
		s.await(2, serving)
		s.accepts(0, readdress(late.ID, s.urls(2)))
		s.lists(2, s.voter(0), s.voter(1), s.voter(2))
		s.accepts(0, add(s.urls(3)))
		s.must(s.now().Sub(back) >= 5*time.Second, "adding takes five seconds of contact")
		s.accepts(0, about(quorum.Remove, s.idAt(3)))

		s.crash(2)
		s.wipe(2)
		s.start(2)
		s.await(2, idle)
		s.lists(0, s.voter(0), s.voter(1), s.voter(2))
		s.accepts(0, about(quorum.Remove, late.ID))
		s.lists(1, s.voter(0), s.voter(1))
	})
}

func (s script) handOver(to int) {
	s.t.Helper()
	id := s.await(to, serving).ID
	s.eventually(func() error {
		s.accepts(theLeader, about(quorum.MoveLeader, id))

		if !s.await(to, serving).Leader {
			return fmt.Errorf("pod %d does not lead", to)
		}

		return nil
	})
}
