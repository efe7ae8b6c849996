package supervisor

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestClassify(t *testing.T) {
	corrupt := verdict{damage: "corrupt", stamp: "then"}
	for name, c := range map[string]struct {
		contents volume.Contents
		running  bool
		want     member.Volume
	}{
		"new": {want: member.VolumeEmpty},
		"starting": {
			contents: volume.Contents{Ticket: "t", HasDatabase: true},
			running:  true,
			want:     member.VolumeEmpty,
		},
		"just started": {
			contents: volume.Contents{Ticket: "t", HasDatabase: true, HasLog: true},
			want:     member.VolumeData,
		},
		"wiped under etcd": {running: true, want: member.VolumeDamaged},
		"database alone":   {contents: volume.Contents{HasDatabase: true}, want: member.VolumeDamaged},
		"log alone":        {contents: volume.Contents{Ticket: "t", HasLog: true}, want: member.VolumeDamaged},
		"found corrupt": {
			contents: volume.Contents{HasDatabase: true, HasLog: true, Fingerprint: "then"},
			want:     member.VolumeDamaged,
		},
		"changed since": {
			contents: volume.Contents{HasDatabase: true, HasLog: true, Fingerprint: "now"},
			want:     member.VolumeData,
		},
		"another's, and empty": {contents: volume.Contents{Namespace: "theirs"}, want: member.VolumeUnknown},
		"another's, and bad":   {contents: volume.Contents{Namespace: "theirs", HasLog: true}, want: member.VolumeUnknown},
	} {
		holds, _ := classify(c.contents, "ours", c.running, corrupt)
		NewWithT(t).Expect(holds).To(Equal(c.want), name)
	}
}

// There are few enough situations to try them all.
func TestNothingRiskyHappensWithoutTheRightOrder(t *testing.T) {
	g := NewWithT(t)
	for _, holds := range []member.Volume{member.VolumeUnknown, member.VolumeEmpty, member.VolumeData, member.VolumeDamaged} {
		token := "current"
		if holds == member.VolumeUnknown {
			token = ""
		}

		for _, verb := range []member.Verb{"", "Restore", member.Found, member.Join, member.Discard, member.Halt} {
			for _, quoted := range []string{"", "stale", "current"} {
				text, err := json.Marshal(member.Order{Verb: verb, Token: quoted, InitialCluster: "a=http://a:1"})
				g.Expect(err).NotTo(HaveOccurred())
				order := validOrder(text, holds, token)
				idle := decide(holds, order, false, order)
				busy := decide(holds, order, true, order)
				told := func(v member.Verb) bool { return verb == v && quoted == "current" && token != "" }

				want := []step{carryOn, carryOn}
				switch {
				case told(member.Discard) && holds != member.VolumeEmpty:
					want = []step{discardData, discardData}
				case told(member.Halt):
					want = []step{carryOn, stopEtcd}
				case holds == member.VolumeData, holds == member.VolumeEmpty && (told(member.Found) || told(member.Join)):
					want = []step{startEtcd, carryOn}
				}

				g.Expect([]step{idle, busy}).To(Equal(want), "%s %s", holds, text)
			}
		}
	}
}

func TestMalformedOrdersAreNone(t *testing.T) {
	for _, text := range []string{"", "null", "{", `{"verb": "Found", "token": "t"}`, `{"verb": "Halt", "token": "t", "initialCluster": 1}`} {
		NewWithT(t).Expect(validOrder([]byte(text), member.VolumeEmpty, "t")).To(BeZero(), text)
	}
}

func TestNewOrderRestartsAMemberThatIsStillEmpty(t *testing.T) {
	old := member.Order{Verb: member.Join, Token: "t", InitialCluster: "a=http://a:1"}
	current := member.Order{Verb: member.Join, Token: "t", InitialCluster: "a=http://a:1,b=http://b:1"}
	NewWithT(t).Expect(decide(member.VolumeEmpty, current, true, old)).To(Equal(stopEtcd))
}

func TestCrashLoopKeepsOneShortProblem(t *testing.T) {
	g := NewWithT(t)
	now := time.Unix(0, 0)
	var loop failures
	loop.record("read 10.0.0.1:40001: reset at 0xc0ffee", now)
	g.Expect(loop.retryAt).To(Equal(now.Add(firstRetry)))

	for range 100 {
		loop.record("read 10.0.0.1:40002: reset at 0xbeef", now)
	}

	g.Expect(loop.problem).To(Equal("read 10.0.0.1:40001: reset at 0xc0ffee"))
	g.Expect(loop.retryAt).To(Equal(now.Add(longestRetry)))

	loop.record("failed:\n"+strings.Repeat("é", 5000)+": the cause", now)
	g.Expect(loop.problem).To(MatchRegexp("^failed: é{1,200} … é{1,200}: the cause$"))
}
