package membermodel_test

import (
	"errors"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

var errListChanged = errors.New("the member list has changed")

func TestContractOfOneVolume(t *testing.T) {
	inEveryEnvironment(t, func(s script) {
		// An empty volume keeps its token across a restart.
		s.start(0)
		emptyToken := s.await(0, empty).Token
		s.crash(0)

		_, err := s.report(0)
		s.expect(err != nil, "a stopped agent does not answer")

		s.start(0)
		s.expect(s.await(0, empty).Token == emptyToken, "an empty volume keeps its token")

		// An order needs the right token, and must fit the volume.
		wrongToken := member.Order{Verb: member.Found, Token: "another", InitialCluster: s.initialCluster(0)}
		s.expectIgnored(0, wrongToken, empty)
		s.expectIgnored(0, member.Order{Verb: member.Discard, Token: emptyToken}, empty)

		// Founding changes the token.
		foundOrder := s.orderStart(0, member.Found, s.initialCluster(0))
		founded := s.await(0, serving)
		s.expect(founded.Token != emptyToken, "a volume with data has a new token")
		s.awaitMembers(0, s.voter(0))
		s.expectRefused(theLeader, remove(founded.ID), temporary(rpctypes.ErrMemberNotEnoughStarted))

		// So does a restart, after which earlier orders do not apply.
		s.crash(0)
		s.start(0)
		restarted := s.await(0, serving)
		s.expect(restarted.ID == founded.ID, "a restart keeps the member's ID")
		s.expect(restarted.ClusterID == founded.ClusterID, "a restart keeps the cluster's ID")
		s.expect(restarted.Token != founded.Token, "a restart changes the token")
		s.expectIgnored(0, member.Order{Verb: member.Discard, Token: founded.Token}, serving)
		s.expectIgnored(0, member.Order{Verb: member.Halt, Token: founded.Token}, serving)

		// Halt lasts until the order is withdrawn.
		s.order(0, member.Order{Verb: member.Halt, Token: restarted.Token})
		halted := s.await(0, stopped+" problem")
		s.expect(halted.Token == restarted.Token, "halting keeps the token")
		s.expectCallFails(0, addLearner(s.peerURLs(1)))
		s.order(0, member.Order{})
		s.await(0, serving)

		// Damage changes the token. The next agent cannot read the IDs any more.
		s.corrupt(0)
		damaged := s.await(0, "Damaged identified problem")
		s.expect(damaged.ID == founded.ID, "the agent remembers the ID")
		s.expect(damaged.Token != restarted.Token, "damage changes the token")
		s.crash(0)
		s.start(0)
		damaged = s.await(0, "Damaged problem")

		// The order that founded the cluster does not apply to the emptied volume.
		s.order(0, member.Order{Verb: member.Discard, Token: damaged.Token})
		s.expectIgnored(0, foundOrder, empty)
	})
}

func TestContractOfJoiningAndLeaving(t *testing.T) {
	inEveryEnvironment(t, func(s script) {
		s.start(0)
		s.start(1)
		s.orderStart(0, member.Found, s.initialCluster(0))
		alone := s.await(0, serving)

		// A member that has not been added fails to join, again and again. Its problem outlasts the order.
		joinOrder := s.orderStart(1, member.Join, s.initialCluster(0, 1))
		s.await(1, empty+" problem")
		s.await(1, empty+" running problem")
		s.expectIgnored(1, member.Order{}, empty+" problem")

		// The pod is restarted, so that no attempt to join is still in progress.
		s.crash(1)
		s.start(1)

		// A learner is added under another URL, and then moved to that of pod 1.
		s.expectRefused(0, addLearner(s.peerURLs(0)), permanent(rpctypes.ErrPeerURLExist))
		s.expectAccepted(0, addLearner(s.peerURLs(3)))
		id := s.listedID(3)
		unknownID := id + 1

		s.expectRefused(0, addLearner(s.peerURLs(2)), permanent(rpctypes.ErrTooManyLearners))
		s.expectRefused(0, updatePeerURLs(id, s.peerURLs(0)), permanent(rpctypes.ErrPeerURLExist))
		s.expectAccepted(0, updatePeerURLs(id, s.peerURLs(1)))

		// The learner has no name until it starts, and cannot be promoted.
		s.awaitMembers(0, s.voter(0), member.Peer{PeerURLs: s.peerURLs(1), Learner: true})
		s.expectRefused(0, promote(id), temporary(rpctypes.ErrMemberLearnerNotReady))
		s.expectRefused(0, promote(alone.ID), permanent(rpctypes.ErrMemberNotLearner))
		s.expectRefused(0, promote(unknownID), permanent(rpctypes.ErrMemberNotFound))
		s.expectRefused(0, basedOn(alone.Members, remove(id)), temporary(errListChanged))

		// The learner starts. It takes no calls, and cannot lead.
		s.order(1, joinOrder)
		learner := s.await(1, learning)
		s.expect(learner.ID == id, "a learner has the ID that it was added under")
		s.expect(learner.ClusterID == alone.ClusterID, "a learner has its cluster's ID")
		s.awaitMembers(0, s.voter(0), member.Peer{Name: s.addresses(1).name, PeerURLs: s.peerURLs(1), Learner: true})

		beforePromotion := s.await(0, serving).Members
		s.expectCallFails(1, basedOn(beforePromotion, promote(id)))
		s.expectRefused(theLeader, moveLeader(id), permanent(rpctypes.ErrBadLeaderTransferee))

		// A promotion counts as a change of the member list.
		s.expectAccepted(0, promote(id))
		s.awaitMembers(1, s.voter(0), s.voter(1))
		s.expectRefused(0, basedOn(beforePromotion, remove(id)), temporary(errListChanged))

		// Only the leader moves the leadership. The target is unknown, so a follower that has just been elected
		// refuses too.
		s.expectRefused(aFollower, moveLeader(unknownID), temporary(rpctypes.ErrNotLeader))
		s.makeLeader(1)
		s.makeLeader(0)

		// A removed member starts and fails in turn, until its data is discarded.
		s.expectAccepted(0, remove(id))
		s.awaitMembers(0, s.voter(0))
		s.await(1, stopped+" problem")
		s.await(1, noQuorum+" problem")

		removed := s.await(1, stopped+" problem")
		s.expect(removed.ID == id, "a removed member keeps its ID")
		s.expect(removed.Token == learner.Token, "a removed member keeps its token")

		s.order(1, member.Order{Verb: member.Discard, Token: removed.Token})
		s.expectIgnored(1, joinOrder, empty)
	})
}

func TestContractOfTheQuorum(t *testing.T) {
	inEveryEnvironment(t, func(s script) {
		for pod := range 3 {
			s.start(pod)
		}

		founders := s.initialCluster(0, 1, 2)

		// Two of three founders are a quorum, but etcd refuses any change that would put it at risk.
		s.orderStart(0, member.Found, founders)
		s.await(0, noQuorum)
		s.orderStart(1, member.Found, founders)
		s.awaitMembers(0, s.voter(0), s.voter(1), s.voter(2))
		s.expectRefused(0, addLearner(s.peerURLs(3)), temporary(rpctypes.ErrUnhealthy))
		s.expectRefused(0, remove(s.listedID(0)), temporary(rpctypes.ErrUnhealthy))

		s.orderStart(2, member.Found, founders)
		late := s.await(2, serving)
		s.expect(late.ID == s.listedID(2), "a late founder has the ID that the others gave it")

		// A member without a quorum takes no calls.
		s.crash(1)
		s.crash(2)
		s.await(0, noQuorum)
		s.expectCallFails(0, basedOn(late.Members, remove(late.ID)))

		// A member comes back at another address. etcd does not count on members that have only just come back.
		restartedAt := s.now()
		s.changeAddress(2)
		s.start(1)
		s.start(2)
		s.await(2, serving)
		s.expectAccepted(0, updatePeerURLs(late.ID, s.peerURLs(2)))
		s.awaitMembers(2, s.voter(0), s.voter(1), s.voter(2))

		s.expectAccepted(0, addLearner(s.peerURLs(3)))
		s.expect(s.now().Sub(restartedAt) >= 5*time.Second, "adding takes five seconds of contact")
		s.expectAccepted(0, remove(s.listedID(3)))

		// A member whose volume is wiped stays listed until it is removed.
		s.crash(2)
		s.wipe(2)
		s.start(2)
		s.await(2, empty)
		s.awaitMembers(0, s.voter(0), s.voter(1), s.voter(2))
		s.expectAccepted(0, remove(late.ID))
		s.awaitMembers(1, s.voter(0), s.voter(1))
	})
}
