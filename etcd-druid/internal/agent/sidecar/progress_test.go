package sidecar

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestASnapshotThatMakesProgressDoesNotTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)

		ctx, progress, stop := withProgressTimeout(t.Context(), time.Second)
		defer stop()

		// Together, these steps take longer than the timeout.
		for range 30 {
			time.Sleep(50 * time.Millisecond)
			progress()
		}

		g.Expect(ctx.Err()).NotTo(HaveOccurred())

		<-ctx.Done()
		g.Expect(context.Cause(ctx)).To(MatchError(ContainSubstring("spec.backup.etcdSnapshotTimeout")))
	})
}
