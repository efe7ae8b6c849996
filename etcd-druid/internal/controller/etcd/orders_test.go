package etcd

import (
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestAPodWithAnUnseenOrderIsTouchedLessAndLessOften(t *testing.T) {
	const sentAt = 1000

	g := NewWithT(t)
	oldOrder := member.Checksum([]byte("old"), nil)
	newOrder := member.Checksum([]byte("new"), nil)

	pod := &corev1.Pod{}
	pod.Annotations = map[string]string{member.OrderAnnotation: "new", member.OrderTimeAnnotation: strconv.Itoa(sentAt)}

	var touchedAfter []int64

	for elapsed := range int64(100) {
		now := time.Unix(sentAt+elapsed, 0)
		g.Expect(needsTouch(pod, newOrder, now)).To(BeFalse())

		if needsTouch(pod, oldOrder, now) {
			touchedAfter = append(touchedAfter, elapsed)
			pod.Annotations[touchedAnnotation] = strconv.FormatInt(now.Unix(), 10)
		}
	}

	g.Expect(touchedAfter).To(Equal([]int64{4, 8, 16, 32, 64}))
}
