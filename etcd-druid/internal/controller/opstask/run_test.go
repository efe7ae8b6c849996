package opstask

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// liveEtcd stands in for an API server that has one Etcd and its records.
type liveEtcd struct {
	client.Reader

	etcd    *v1alpha1.Etcd
	records *corev1.ConfigMap
}

func (l liveEtcd) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	switch into := into.(type) {
	case *v1alpha1.Etcd:
		l.etcd.DeepCopyInto(into)
	case *corev1.ConfigMap:
		l.records.DeepCopyInto(into)
	default:
		return fmt.Errorf("unexpected read of %T", into)
	}

	return nil
}

func TestTheRefreshedStateDecidesWhatATaskReports(t *testing.T) {
	g := NewWithT(t)

	actual := runningDelta()
	live := liveEtcd{etcd: actual.Etcd, records: etcd.Assign(actual.EtcdRecords, actual.Etcd, requestOf(actual.Task))}
	cachedWithoutEtcd := State{Task: actual.Task, History: actual.History, Now: actual.Now}

	reported, err := runTask(t.Context(), &component.Pass{Live: live}, cachedWithoutEtcd)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(reported).To(Equal(outcome.Waiting("InProgress", "waiting for Etcd db to start the task")))
}
