package quorum

import (
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// DatabaseProblem is done unless etcd has raised an alarm, or a member's last defragmentation has failed.
func (c Cluster) DatabaseProblem() outcome.Outcome {
	v := c.view()

	if v != nil && v.hasAlarm(member.Corrupt) {
		return outcome.Waiting(reasonCorrupt, "etcd has raised CORRUPT, and refuses writes")
	}

	if v != nil && v.hasAlarm(member.NoSpace) {
		return outcome.Waiting(reasonNoSpace, "etcd has raised NOSPACE, and refuses writes")
	}

	for _, slot := range c.Slots {
		if slot.lastDefragmentation().Problem != "" {
			return outcome.Waiting("DefragmentationFailed", "%s", describeFailedDefragmentation(slot))
		}
	}

	return outcome.Done()
}

// HasDatabaseStatus reports whether the database's size and alarms are known. They are not known without a quorum, or if
// etcd's authentication refuses the agents.
func (c Cluster) HasDatabaseStatus() bool {
	v := c.view()

	return v != nil && v.reporter.database() != nil
}

// alarms returns the cluster's alarms of one kind.
func (v *view) alarms(kind member.AlarmKind) []member.Alarm {
	database := v.reporter.database()
	if database == nil {
		return nil
	}

	return filter(database.Alarms, func(alarm member.Alarm) bool { return alarm.Kind == kind })
}

func (v *view) hasAlarm(kind member.AlarmKind) bool {
	return len(v.alarms(kind)) > 0
}

// disarm clears one alarm.
func (v *view) disarm(alarm member.Alarm, reason, why string) Decision {
	step := v.etcdCall(Disarm, v.reporter)
	step.Alarm = alarm

	return takeStep(step, reason, "clearing a %s alarm, because %s", alarm.Kind, why)
}
