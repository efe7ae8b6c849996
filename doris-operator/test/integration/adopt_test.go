package integration_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
)

// These have the names, selectors and owners that Apache's operator gives. The arguments are a role, its port, its
// directory, its claim and its size.
const (
	theirSelector = "{app.doris.ownerreference/name: db-%[1]s, app.kubernetes.io/component: %[1]s}"
	theirSet      = `{metadata: {name: db-%[1]s}, spec: {replicas: %[5]d, serviceName: db-%[1]s-internal, podManagementPolicy: Parallel, selector: {matchLabels: ` + theirSelector + `},
		template: {metadata: {labels: ` + theirSelector + `}, spec: {containers: [{name: %[1]s, image: "%[1]s:1", command: [/opt/apache-doris/%[1]s_entrypoint.sh], args: [db-fe-service],
			ports: [{name: main, containerPort: %[2]d}], volumeMounts: [{name: %[4]s, mountPath: /opt/apache-doris/%[1]s/%[3]s}]}]}},
		volumeClaimTemplates: [{metadata: {name: %[4]s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`
	theirService  = `{metadata: {name: db-%[1]s-service}, spec: {selector: ` + theirSelector + `, ports: [{name: main, port: %[2]d}]}}`
	theirHeadless = `{metadata: {name: db-%[1]s-internal}, spec: {clusterIP: None, publishNotReadyAddresses: true, selector: ` + theirSelector + `, ports: [{name: main, port: %[2]d}]}}`
)

// runByApache has pods that the operator has not seen. It is suspended, as a stand-in for not being installed.
func runByApache(t *testing.T, backends int) classicWorld {
	t.Parallel()

	return leftByApache(newWorld(t, classicSuite()), backends)
}

func leftByApache(w classicWorld, backends int) classicWorld {
	resource := cluster(3, backends)
	resource.Annotations = map[string]string{common.SuspendAnnotation: ""}
	w.Expect(w.Create(resource)).To(Succeed())

	owner := metav1.OwnerReference{
		APIVersion: "doris.selectdb.com/v1",
		Kind:       "DorisCluster",
		Name:       "db",
		UID:        w.resource().UID,
	}

	for _, group := range [][]any{{"fe", 9030, "doris-meta", "meta", 3}, {"be", 9050, "storage", "data", backends}} {
		for text, object := range map[string]client.Object{
			theirSet:      &appsv1.StatefulSet{},
			theirService:  &corev1.Service{},
			theirHeadless: &corev1.Service{},
		} {
			w.Expect(yaml.UnmarshalStrict(fmt.Appendf(nil, text, group...), object)).To(Succeed())
			object.SetOwnerReferences([]metav1.OwnerReference{owner})
			w.put(object)
		}
	}

	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.Model.CreateTable("t", 8, 3)).To(Succeed())

	return w
}

func (w world[R, S]) resume() {
	w.Expect(w.Edit(func(resource R) { resource.SetAnnotations(nil) })).To(Succeed())
}

func TestApachesClusterIsAdoptedWithNoRestart(t *testing.T) {
	w := runByApache(t, 3)
	restarts := w.restarts()
	address := get[corev1.Service](w, "db-fe-service").Spec.ClusterIP
	w.resume()
	w.becomesReady()
	w.Expect(restarts()).To(BeEmpty())
	w.Expect(get[corev1.Service](w, "db-fe-service").Spec.ClusterIP).To(Equal(address))
	w.Expect(metav1.IsControlledBy(get[appsv1.StatefulSet](w, "db-be"), w.resource())).To(BeTrue())
	w.Expect(w.admits("root", "")).To(BeTrue())
	w.Expect(w.condition(common.ConditionClosed)).To(HavePrefix("False RootHasNoPassword"))

	w.edit(upgrade)
	w.becomesReady()
	w.Expect(restarts()).To(HaveLen(6))
}

func TestABackendThatWasScaledAwayWithItsTabletsComesBackToHandThemOver(t *testing.T) {
	w := runByApache(t, 4)
	w.Model.Replace = 1000
	set := get[appsv1.StatefulSet](w, "db-be")
	set.Spec.Replicas = new(int32(3))
	w.put(set)
	w.edit("{beSpec: {replicas: 3}}")
	w.until(func() bool { return w.column("SHOW BACKENDS", "Alive")[3] == "false" })
	w.resume()
	w.becomesReady()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(ConsistOf("db-be-0", "db-be-1", "db-be-2"))
}
