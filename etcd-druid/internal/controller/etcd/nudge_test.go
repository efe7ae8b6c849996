package etcd

import (
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestAnUnseenOrderIsNudgedEverMoreRarely(t *testing.T) {
	g := NewWithT(t)
	pod := &corev1.Pod{}
	pod.Annotations = map[string]string{member.OrderAnnotation: "new", member.ToldAnnotation: "1000"}
	var nudges []int64
	for now := int64(1000); now < 1100; now++ {
		g.Expect(needsNudge(pod, member.Checksum([]byte("new"), nil), time.Unix(now, 0))).To(BeFalse())

		if needsNudge(pod, member.Checksum([]byte("old"), nil), time.Unix(now, 0)) {
			nudges = append(nudges, now-1000)
			pod.Annotations[nudgeAnnotation] = strconv.FormatInt(now, 10)
		}
	}

	g.Expect(nudges).To(Equal([]int64{4, 8, 16, 32, 64}))
}
