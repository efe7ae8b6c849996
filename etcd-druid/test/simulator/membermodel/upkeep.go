package membermodel

import (
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Epoch is when every member has started, in Unix seconds. It is far ahead, so that nothing comes due
// unless a test says so.
const Epoch = 1 << 33

// Grow adds bytes of keys and of history to the newest cluster, which raises NOSPACE past a member's quota.
// Negative ones are freed, and leave the files as large as they were.
func (m *Model) Grow(live, history int64) {
	m.mu.Lock()
	defer m.mu.Unlock()

	c := m.newest()
	c.live = c.live + live
	c.history = c.history + history
	c.revision = c.revision + 1
	for _, p := range m.pods {
		if v := m.volumes[p.Volume]; v.cluster == c {
			v.size = max(v.size, c.live+c.history)
			if p.Quota > 0 && v.size >= p.Quota && len(c.alarms) == 0 {
				c.alarms = append(c.alarms, member.Alarm{Kind: member.NoSpace, Member: v.id})
			}
		}
	}
}

// Diverge alters the data on a volume, for which etcd raises CORRUPT. 3.5 never says for which member.
func (m *Model) Diverge(volume string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	v := m.volumes[volume]
	alarm := member.Alarm{Kind: member.Corrupt, Member: v.id}
	v.diverged = true
	if v.cluster.minor == 5 {
		alarm.Member = 0
	}

	if !slices.Contains(v.cluster.alarms, alarm) {
		v.cluster.alarms = append(v.cluster.alarms, alarm)
	}
}

// FillDisks makes every chore fail, or succeed again.
func (m *Model) FillDisks(full bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.disksAreFull = full
}

func describeDatabase(p *pod, v *volume) *member.Database {
	c := v.cluster
	database := &member.Database{
		Size:   v.size,
		InUse:  c.live + c.history,
		Quota:  p.Quota,
		Alarms: slices.Clone(c.alarms),
	}

	if database.Raised(member.Corrupt) {
		database.Hash = "sound"
		if v.diverged {
			database.Hash = v.id.String()
		}
	}

	if database.Raised(member.NoSpace) {
		database.Revision = c.revision
		database.History = c.history > 0
	}

	return database
}

func (m *Model) disarm(c *cluster, alarm member.Alarm) {
	c.alarms = slices.DeleteFunc(c.alarms, func(a member.Alarm) bool { return a == alarm })
	for name, v := range m.volumes {
		if alarm.Kind == member.Corrupt && v.diverged && c.entry(v.id) != nil {
			m.harm = append(m.harm, fmt.Errorf("CORRUPT was cleared while the member on %s may still serve", name))
		}
	}

	for _, p := range m.pods {
		v := m.volumes[p.Volume]
		if alarm.Kind == member.NoSpace && v.cluster == c && m.runs(p) && v.size >= p.Quota {
			m.harm = append(m.harm, fmt.Errorf("NOSPACE was cleared while %s was full", p.Name))
		}
	}
}

// doChore takes two ticks, between which a member that is being defragmented does not serve.
func (m *Model) doChore(p *pod) (moved bool) {
	v := m.volumes[p.Volume]
	if order := p.busy; order.Verb != "" {
		p.busy = member.Order{}
		last := v.chores.Last(order.Verb)
		*last = (member.Chore{Round: order.Round, At: max(last.At, order.Due)})
		if m.disksAreFull {
			last.Problem = "the volume is full"
		} else if order.Verb == member.Defragment && v.cluster != nil {
			v.size = v.cluster.live + v.cluster.history
		}

		return true
	}

	if p.order.Round == "" || p.order.Token != v.token || !m.runs(p) || v.chores.Last(p.order.Verb).Round == p.order.Round {
		return false
	}

	if slices.ContainsFunc(m.pods, func(other *pod) bool { return other.busy.Verb == member.Defragment }) {
		m.harm = append(m.harm, fmt.Errorf("%s began a chore while another member was being defragmented", p.Name))
	}

	p.busy = p.order

	return true
}
