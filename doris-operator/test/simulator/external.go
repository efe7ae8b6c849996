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

// ExternalFE runs a cluster of one FE in no pod, at HOST:9030.
func (m *Model) ExternalFE(host string) {
	m.runExternal(host, nil, engine.Root+"/fe_entrypoint.sh", host)
}

// ExternalMetaService runs one in no pod, at HOST:5000. The host may be a Service's name, as NAME.NAMESPACE.
func (m *Model) ExternalMetaService(host string) {
	m.runExternal(host, map[string]string{"FDB_ENDPOINT": host}, engine.Root+"/ms_disaggregated_entrypoint.sh")
}

func (m *Model) runExternal(host string, env map[string]string, command ...string) {
	c := engine.Container{ID: host, Pod: "external-0", IP: host, FQDN: host, Command: command, Env: env}
	for !m.Sim.Run(c).Serving {
		m.Launch(c.ID)
		m.Sim.Tick()
	}
}

// FoundationDB is the kind whose operator the model can play.
var FoundationDB = schema.GroupVersionKind{
	Group:   "apps.foundationdb.org",
	Version: "v1beta2",
	Kind:    "FoundationDBCluster",
}

// PlayFoundationDB has every FoundationDBCluster report its connection string from now on, and whether it is available.
func (m *Model) PlayFoundationDB(available bool) {
	defer m.lock()()

	m.foundationDB = &available
}

// Act implements testkit.Actor. It also reports a harm that no write of the operator's has followed.
func (m *Model) Act(ctx context.Context, admin client.Client, namespace string) error {
	defer m.lock()()

	if err := m.broken(); err != nil || m.foundationDB == nil {
		return err
	}

	clusters := &unstructured.UnstructuredList{}
	clusters.SetGroupVersionKind(FoundationDB)

	if err := admin.List(ctx, clusters, client.InNamespace(namespace)); err != nil {
		return err
	}

	for i := range clusters.Items {
		if err := m.runFoundationDB(ctx, admin, &clusters.Items[i]); client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	return nil
}

func (m *Model) runFoundationDB(ctx context.Context, admin client.Client, cluster *unstructured.Unstructured) error {
	imageType, _, _ := unstructured.NestedString(cluster.Object, "spec", "imageType")
	if imageType == "" && m.DefaultImageType != "" {
		patch := fmt.Appendf(nil, `{"spec": {"imageType": %q}}`, m.DefaultImageType)
		return admin.Patch(ctx, cluster, client.RawPatch(types.MergePatchType, patch))
	}

	available := *m.foundationDB && imageSuits(cluster, imageType)
	reported, found, _ := unstructured.NestedBool(cluster.Object, "status", "health", "available")
	if found && reported == available {
		return nil
	}

	const status = `{"status": {"connectionString": "simulated:1@%s:4501", "health": {"available": %t}}}`
	patch := fmt.Appendf(nil, status, cluster.GetName(), available)

	return admin.Status().Patch(ctx, cluster, client.RawPatch(types.MergePatchType, patch))
}

// imageSuits is false if the pods would be given arguments for the other type of image.
// Source: pod_models.go of FoundationDB's operator.
func imageSuits(cluster *unstructured.Unstructured, imageType string) bool {
	images, _, _ := unstructured.NestedSlice(cluster.Object, "spec", "mainContainer", "imageConfigs")
	if len(images) == 0 {
		return true
	}

	hasMonitor := strings.Contains(fmt.Sprint(images[0]), "fdb-kubernetes-monitor")

	return hasMonitor == (imageType == "unified")
}
