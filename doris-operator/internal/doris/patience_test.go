package doris

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestAnFEThatMayTakeHoursToStartIsNotOverdueSooner(t *testing.T) {
	const startTime = 3 * time.Hour

	g := NewWithT(t)

	c := Cluster{
		Mode:   Classic,
		Groups: []Group{{Role: FE, Name: "db-fe", Replicas: 1, Pods: map[int]Pod{0: {StartTime: startTime}}}},
	}

	g.Expect(Nodes(c).Patience).To(BeNumerically(">", startTime))
	g.Expect(c.Sight().Patience).To(BeNumerically(">", startTime))
}
