package doris

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestAnFEThatMayTakeHoursToStartIsNotReportedAsStalledSooner(t *testing.T) {
	const startTime = 3 * time.Hour

	g := NewWithT(t)

	frontends := Group{Role: FE, Name: "db-fe", Replicas: 1, Pods: map[int]Pod{0: {StartTime: startTime}}}
	cluster := Cluster{Mode: Classic, Groups: []Group{frontends}}

	g.Expect(CheckNodes(cluster).Patience).To(BeNumerically(">", startTime))
	g.Expect(cluster.CheckSurvey().Patience).To(BeNumerically(">", startTime))
}
