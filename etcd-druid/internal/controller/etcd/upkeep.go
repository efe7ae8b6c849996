package etcd

import (
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/shared/component"
)

func checkUpkeep(d design) field.ErrorList {
	if _, err := schedule.Parse(string(*d.Spec.Etcd.DefragmentationSchedule)); err != nil {
		return field.ErrorList{problem(etcdPath.Child("defragmentationSchedule"), "%v", err)}
	}

	return nil
}

func (d design) care() quorum.Care {
	retention := *d.Spec.Common.AutoCompactionRetention
	count, notCount := strconv.Atoi(retention)
	period, notPeriod := time.ParseDuration(retention)

	return quorum.Care{
		Threshold:   d.Spec.Etcd.DefragmentationThreshold.Value(),
		Timeout:     d.Spec.Etcd.EtcdDefragTimeout.Duration,
		KeepHistory: notCount == nil && count == 0 || notPeriod == nil && period == 0,
	}
}

// defragmentationTimes makes up for a time that was missed, once, however many were.
func (d design) defragmentationTimes(last member.Chore, now time.Time) (missed int64, since time.Duration) {
	plan, err := schedule.Parse(string(*d.Spec.Etcd.DefragmentationSchedule))
	if err != nil || last.At == 0 {
		return 0, 0
	}

	if next := plan.Next(time.Unix(last.At, 0)); !next.After(now) {
		missed = next.Unix()
	}

	return missed, max(now.Sub(time.Unix(last.At, 0)), 0)
}

func databaseHealthy(s State) metav1.Condition {
	if trouble := s.Cluster.DatabaseTrouble(); !trouble.Done() {
		return component.Condition(v1alpha1.ConditionDatabaseHealthy, false, trouble.Reason, trouble.Message)
	}

	unknown := metav1.Condition{
		Type:    v1alpha1.ConditionDatabaseHealthy,
		Status:  metav1.ConditionUnknown,
		Reason:  "NoQuorum",
		Message: "no member serves",
	}

	care := s.Cluster.Care
	switch {
	case s.Cluster.SeesDatabase():
		message := fmt.Sprintf(
			"there is no alarm; members are defragmented at %q, each within %s",
			*s.Design.Spec.Etcd.DefragmentationSchedule, care.Timeout)
		if care.Threshold > 0 {
			message += fmt.Sprintf(", and when %s is free", s.Design.Spec.Etcd.DefragmentationThreshold)
		}

		return component.Condition(v1alpha1.ConditionDatabaseHealthy, true, "NoAlarms", message)
	case s.Cluster.Quorate():
		unknown.Reason = "AccessDenied"
		unknown.Message = "etcd's authentication hides sizes and alarms from the agents, so there is no upkeep; give the root role to the common name of their certificate"
	}

	return unknown
}
