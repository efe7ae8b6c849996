package simulator

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// ExternalFE starts a cluster of one FE outside any pod, at HOST:9030.
func (m *Model) ExternalFE(host string) {
	container := engine.Container{
		ID:      host,
		Pod:     "external-0",
		IP:      host,
		FQDN:    host,
		Command: []string{engine.Root + "/fe_entrypoint.sh", host},
	}

	for {
		status := m.Sim.Run(container)
		if status.Serving {
			return
		}

		m.Launch(container.ID)
		m.Sim.Tick()
	}
}

// FoundationDB is the kind of resource whose operator the model can play.
var FoundationDB = schema.GroupVersionKind{
	Group:   "apps.foundationdb.org",
	Version: "v1beta2",
	Kind:    "FoundationDBCluster",
}

// PlayFoundationDB makes the model act as FoundationDB's operator from now on. Every FoundationDBCluster then reports
// a connection string, and whether it is available.
func (m *Model) PlayFoundationDB(available bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.foundationDBAvailable = &available
}

// Act implements testkit.Actor, and gives FoundationDB's operator a turn. It also returns any harm so far, because
// Check runs only after a write of the operator.
func (m *Model) Act(ctx context.Context, admin client.Client, namespace string) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	if err := m.failure(); err != nil {
		return err
	}

	if m.foundationDBAvailable == nil {
		return nil
	}

	clusters := &unstructured.UnstructuredList{}
	clusters.SetGroupVersionKind(FoundationDB)

	if err := admin.List(ctx, clusters, client.InNamespace(namespace)); err != nil {
		return err
	}

	for i := range clusters.Items {
		err := m.reconcileFoundationDB(ctx, admin, &clusters.Items[i])
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	return nil
}

// reconcileFoundationDB makes at most one change: it fills in the CRD's default, or else it updates the status.
func (m *Model) reconcileFoundationDB(
	ctx context.Context, admin client.Client, cluster *unstructured.Unstructured,
) error {
	imageType, _, _ := unstructured.NestedString(cluster.Object, "spec", "imageType")
	if imageType == "" && m.DefaultImageType != "" {
		patch := fmt.Appendf(nil, `{"spec": {"imageType": %q}}`, m.DefaultImageType)
		return admin.Patch(ctx, cluster, client.RawPatch(types.MergePatchType, patch))
	}

	available := *m.foundationDBAvailable && imageMatchesType(cluster, imageType)

	reported, hasReported, _ := unstructured.NestedBool(cluster.Object, "status", "health", "available")
	if hasReported && reported == available {
		return nil
	}

	const status = `{"status": {"connectionString": "simulated:1@%s:4501", "health": {"available": %t}}}`
	patch := fmt.Appendf(nil, status, cluster.GetName(), available)

	return admin.Status().Patch(ctx, cluster, client.RawPatch(types.MergePatchType, patch))
}

// imageMatchesType reports whether the cluster's image is of its imageType. If it is not, FoundationDB's operator
// gives the pods arguments that the image does not understand.
// Source: pod_models.go of FoundationDB's operator.
func imageMatchesType(cluster *unstructured.Unstructured, imageType string) bool {
	images, _, _ := unstructured.NestedSlice(cluster.Object, "spec", "mainContainer", "imageConfigs")
	if len(images) == 0 {
		return true
	}

	isUnifiedImage := strings.Contains(fmt.Sprint(images[0]), "fdb-kubernetes-monitor")
	wantsUnifiedImage := imageType == "unified"

	return isUnifiedImage == wantsUnifiedImage
}
