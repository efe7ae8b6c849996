package supervisor

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestClassify(t *testing.T) {
	damage := knownDamage{description: "corrupt", fingerprint: "then"}

	tests := map[string]struct {
		contents    volume.Contents
		etcdRunning bool
		want        member.Volume
	}{
		"new": {
			want: member.VolumeEmpty,
		},
		"starting": {
			contents:    volume.Contents{Ticket: "t", HasDatabase: true},
			etcdRunning: true,
			want:        member.VolumeEmpty,
		},
		"just started": {
			contents: volume.Contents{Ticket: "t", HasDatabase: true, HasLog: true},
			want:     member.VolumeData,
		},
		"wiped while etcd runs": {
			etcdRunning: true,
			want:        member.VolumeDamaged,
		},
		"only a database": {
			contents: volume.Contents{HasDatabase: true},
			want:     member.VolumeDamaged,
		},
		"only a log": {
			contents: volume.Contents{Ticket: "t", HasLog: true},
			want:     member.VolumeDamaged,
		},
		"found corrupt": {
			contents: volume.Contents{HasDatabase: true, HasLog: true, Fingerprint: "then"},
			want:     member.VolumeDamaged,
		},
		"changed since it was found corrupt": {
			contents: volume.Contents{HasDatabase: true, HasLog: true, Fingerprint: "now"},
			want:     member.VolumeData,
		},
		"empty, from another namespace": {
			contents: volume.Contents{Namespace: "theirs"},
			want:     member.VolumeUnknown,
		},
		"damaged, from another namespace": {
			contents: volume.Contents{Namespace: "theirs", HasLog: true},
			want:     member.VolumeUnknown,
		},
	}

	for name, test := range tests {
		holds, _ := classify(test.contents, "ours", test.etcdRunning, damage)

		NewWithT(t).Expect(holds).To(Equal(test.want), name)
	}
}

// There are few enough combinations to try them all.
func TestNothingRiskyHappensWithoutTheRightOrder(t *testing.T) {
	volumes := []member.Volume{member.VolumeUnknown, member.VolumeEmpty, member.VolumeData, member.VolumeDamaged}
	verbs := []member.Verb{"", member.Restore, member.Found, member.Join, member.Discard, member.Halt}
	quotedTokens := []string{"", "stale", "current"}

	for _, holds := range volumes {
		for _, verb := range verbs {
			for _, quoted := range quotedTokens {
				expectSafeSteps(t, holds, member.Order{Verb: verb, Token: quoted, InitialCluster: "a=http://a:1"})
			}
		}
	}
}

// expectSafeSteps checks the steps that follow from one order, both while etcd is stopped and while it runs.
func expectSafeSteps(t *testing.T, holds member.Volume, given member.Order) {
	g := NewWithT(t)

	token := "current"
	if holds == member.VolumeUnknown {
		token = ""
	}

	text, err := json.Marshal(given)
	g.Expect(err).NotTo(HaveOccurred())

	order := validOrder(text, holds, token)
	whenStopped := decide(situation{holds: holds, order: order, startOrder: order})
	whenRunning := decide(situation{holds: holds, order: order, startOrder: order, etcdRunning: true})

	// An order counts only if it quotes the volume's token.
	var verb member.Verb
	if token != "" && given.Token == token {
		verb = given.Verb
	}

	bootstraps := verb == member.Found || verb == member.Join

	wantStopped := stepNone
	wantRunning := stepNone
	switch {
	case verb == member.Discard && holds != member.VolumeEmpty:
		wantStopped = stepDiscard
		wantRunning = stepDiscard
	case verb == member.Halt:
		wantRunning = stepStop
	case holds == member.VolumeData, holds == member.VolumeEmpty && bootstraps:
		wantStopped = stepStart
	}

	g.Expect(whenStopped).To(Equal(wantStopped), "stopped: %s %s", holds, text)
	g.Expect(whenRunning).To(Equal(wantRunning), "running: %s %s", holds, text)
}

func TestMalformedOrdersAreIgnored(t *testing.T) {
	texts := []string{
		"",
		"null",
		"{",
		`{"verb": "Found", "token": "t"}`,
		`{"verb": "Halt", "token": "t", "initialCluster": 1}`,
	}

	for _, text := range texts {
		NewWithT(t).Expect(validOrder([]byte(text), member.VolumeEmpty, "t")).To(BeZero(), text)
	}
}

func TestNewOrderRestartsAMemberThatIsStillEmpty(t *testing.T) {
	next := decide(situation{
		holds:       member.VolumeEmpty,
		etcdRunning: true,
		startOrder:  member.Order{Verb: member.Join, Token: "t", InitialCluster: "a=http://a:1"},
		order:       member.Order{Verb: member.Join, Token: "t", InitialCluster: "a=http://a:1,b=http://b:1"},
	})

	NewWithT(t).Expect(next).To(Equal(stepStop))
}

func TestAVolumeKnowsTheNamespaceThatItWasMovedFrom(t *testing.T) {
	g := NewWithT(t)

	peerURLs := map[member.ID][]string{
		1: {"https://db-0.db-peer.before.svc:2380"},
		2: {"https://db-1.db-peer.before.svc:2380"},
		3: {"https://db-2.example.invalid:2380"},
	}
	singleMember := map[member.ID][]string{1: peerURLs[1]}

	g.Expect(movedFrom(peerURLs, 1, "after")).To(Equal("before"))
	g.Expect(movedFrom(peerURLs, 1, "before")).To(BeEmpty())
	g.Expect(movedFrom(peerURLs, 3, "after")).To(BeEmpty(), "an external address works from any namespace")
	g.Expect(movedFrom(singleMember, 1, "after")).To(BeEmpty(), "a single member needs no peers")
}
