package supervisor

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// observe reads the volume, publishes what it holds, and then reads the order. The order comes last, because it is
// valid only for the token of the volume as it is now.
func (s *supervisor) observe() {
	holds, problem, err := s.observeVolume()
	if err != nil {
		holds = member.VolumeUnknown
		problem = fmt.Sprintf("cannot use the volume: %v", err)
	}

	// A damaged log may have lost the member's ID. The agent then keeps the one that it read earlier.
	identity := s.contents.Identity
	if identity == (volume.Identity{}) && holds != member.VolumeEmpty {
		identity = s.identity
	}

	token := s.tokenFor(holds, identity)
	s.identity = identity

	if !s.frozen.describes(s.contents) {
		s.frozen = frozenData{}
	}

	s.setVolumeState(holds, token, problem)
	s.readOrder()
}

// observeVolume updates s.contents, and returns what the volume holds and why that is a problem, if it is one. It
// also maintains the ticket: an empty volume has one, and a volume with a log has none.
func (s *supervisor) observeVolume() (member.Volume, string, error) {
	// This comes first. In the middle of a restore there is no data directory, and the volume would look empty.
	if err := s.volume.FinishRestore(); err != nil {
		return member.VolumeUnknown, "", err
	}

	var err error
	s.contents, err = s.volume.ReadContents()
	if err != nil {
		return member.VolumeUnknown, "", err
	}

	etcdRunning := s.etcd != nil
	holds, problem := classify(s.contents, s.options.Namespace, etcdRunning, s.damage)

	switch {
	case holds == member.VolumeEmpty && s.contents.Ticket == "":
		s.contents.Ticket, err = s.volume.IssueTicket()
	case s.contents.HasLog && s.contents.Ticket != "":
		err = s.volume.ConsumeTicket()
	}

	return holds, problem, err
}

// tokenFor returns the token for a new observation, which it compares with the previous one. A new token cancels
// every order that the operator gave for the earlier content.
func (s *supervisor) tokenFor(holds member.Volume, identity volume.Identity) string {
	switch {
	case holds == member.VolumeUnknown:
		return ""
	case holds == member.VolumeEmpty:
		return s.contents.Ticket
	case holds != s.holds || identity != s.identity:
		return rand.Text()
	default:
		return s.token
	}
}

// setVolumeState records what the volume holds, and publishes it.
func (s *supervisor) setVolumeState(holds member.Volume, token, problem string) {
	problem = shorten(problem)
	if holds != s.holds || problem != s.volumeProblem {
		s.options.Log.Info("looked at the volume",
			"holds", cmp.Or(holds, "Unknown"), "member", s.identity.ID, "problem", problem)
	}

	s.holds = holds
	s.token = token
	s.volumeProblem = problem
	s.publish()
}

func (s *supervisor) readOrder() {
	// A file that cannot be read counts as no order.
	text, _ := os.ReadFile(filepath.Join(s.options.OrderDir, member.OrderFile))
	order := validOrder(text, s.holds, s.token)

	if order != s.order && order.Verb != "" {
		s.options.Log.Info("received an order", "verb", order.Verb, "initialCluster", order.InitialCluster)
		s.failures.clearDelay()
	}

	s.order = order
}
