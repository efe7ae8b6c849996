package integration_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// hyperCloudCluster has the names and the shape of a cluster that HyperCloud's operator has made.
const hyperCloudCluster = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  clusterNetwork: {pods: {cidrBlocks: [192.168.0.0/16]}}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: shop}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: shop-control-plane}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: shop}
spec: {region: ap-northeast-2, controlPlaneLoadBalancer: {loadBalancerType: classic}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: shop-control-plane}
spec: {template: {spec: {instanceType: t3.medium}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: shop-md-0}
spec: {template: {spec: {instanceType: t3.medium}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: shop-md-0}
spec: {template: {spec: {preKubeadmCommands: [echo theirs]}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: shop-control-plane}
spec:
  replicas: 1
  version: v1.33.0
  kubeadmConfigSpec: {postKubeadmCommands: [echo theirs]}
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: shop-control-plane}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: shop-md-0}
spec:
  clusterName: shop
  replicas: 1
  selector: {}
  template:
    spec:
      clusterName: shop
      version: v1.33.0
      bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: shop-md-0}}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: shop-md-0}
`

// hyperCloudObjects returns that cluster's objects, as its administrator has annotated them for adoption.
func hyperCloudObjects(g Gomega) []client.Object {
	parsed, err := foreignkind.Read(strings.NewReader(hyperCloudCluster))
	g.Expect(err).NotTo(HaveOccurred())

	var objects []client.Object

	for _, object := range parsed {
		object.SetAnnotations(map[string]string{"quartet.dev/adopt": "shop"})
		objects = append(objects, object)
	}

	return objects
}

func TestAdoptingAHyperCloudClusterReplacesNoMachine(t *testing.T) {
	w := newWorld(t)
	w.Put(hyperCloudObjects(w)...)
	masters := w.masters()
	workers := w.workers()

	// The kit's garbage collector must find the owner, so the reference has the UID of an object that exists.
	addOwner := fmt.Sprintf(
		"{metadata: {ownerReferences: [{apiVersion: tmax.io/v1, kind: TemplateInstance, name: shop-x, uid: %s}]}}",
		w.object(capi.AWSCluster, "shop").GetUID())
	w.Must(w.patch(w.Client, w.object(capi.Cluster, "shop"), addOwner))

	w.Put(managerOf())
	w.Must(w.Settle())
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True ForeignOwner"))

	w.Must(w.patch(w.Client, w.object(capi.Cluster, "shop"), "{metadata: {ownerReferences: null}}"))
	w.Must(w.Settle())

	w.expectReady()
	w.Expect(w.masters()).To(Equal(masters))
	w.Expect(w.workers()).To(Equal(workers))
	w.Expect(capi.HealthCheck.List(w.ctx, w.Client)).To(BeEmpty())

	w.annotate(clusterv1.UpdateSettingsAnnotation)

	w.Expect(w.masters()).To(And(ContainSubstring("shop-master-"), Not(ContainSubstring("echo theirs"))))
	w.Expect(w.workers()).To(ContainSubstring("shop-worker-"))
	w.Expect(capi.HealthCheck.List(w.ctx, w.Client)).To(HaveLen(2))

	infrastructure := w.object(capi.AWSCluster, "shop")
	loadBalancerType := foreignkind.Text(infrastructure, "spec", "controlPlaneLoadBalancer", "loadBalancerType")
	w.Expect(loadBalancerType).To(Equal("classic"))
}
