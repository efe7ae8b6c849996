package integration_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// These manifests have the names and selectors that Apache's operator gives its objects. apacheGroup.objects fills in
// the words in capitals.
const (
	apacheSelector = "{app.doris.ownerreference/name: db-ROLE, app.kubernetes.io/component: ROLE}"

	apacheStatefulSet = `
metadata: {name: db-ROLE}
spec:
  replicas: REPLICAS
  serviceName: db-ROLE-internal
  podManagementPolicy: Parallel
  selector: {matchLabels: ` + apacheSelector + `}
  template:
    metadata: {labels: ` + apacheSelector + `}
    spec:
      containers:
        - name: ROLE
          image: "ROLE:1"
          command: [/opt/apache-doris/ROLE_entrypoint.sh]
          args: [db-fe-service]
          ports: [{name: main, containerPort: PORT}]
          volumeMounts: [{name: CLAIM, mountPath: /opt/apache-doris/ROLE/DIR}]
  volumeClaimTemplates:
    - metadata: {name: CLAIM}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`

	apacheClientService = `
metadata: {name: db-ROLE-service}
spec:
  selector: ` + apacheSelector + `
  ports: [{name: main, port: PORT}]`

	apachePeerService = `
metadata: {name: db-ROLE-internal}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: ` + apacheSelector + `
  ports: [{name: main, port: PORT}]`
)

// apacheGroup is a group of nodes that Apache's operator runs.
type apacheGroup struct {
	role     string
	port     int
	dataDir  string
	claim    string
	replicas int
}

func (g apacheGroup) objects() []client.Object {
	placeholders := strings.NewReplacer(
		"ROLE", g.role,
		"PORT", fmt.Sprint(g.port),
		"DIR", g.dataDir,
		"CLAIM", g.claim,
		"REPLICAS", fmt.Sprint(g.replicas),
	)

	return []client.Object{
		testkit.FromYAML[appsv1.StatefulSet](placeholders.Replace(apacheStatefulSet)),
		testkit.FromYAML[corev1.Service](placeholders.Replace(apacheClientService)),
		testkit.FromYAML[corev1.Service](placeholders.Replace(apachePeerService)),
	}
}

// startAsApache fills an empty world with a running cluster that the operator has not touched, and that has a table.
// The resource is suspended, which stands for the operator not being installed yet.
func startAsApache(w classicWorld, size replicas) {
	w.t.Helper()

	resource := newCluster(size)
	resource.Annotations = map[string]string{suspendAnnotation: ""}
	w.create(resource)

	owner := metav1.OwnerReference{
		APIVersion: "doris.selectdb.com/v1",
		Kind:       "DorisCluster",
		Name:       "db",
		UID:        w.resource().UID,
	}

	groups := []apacheGroup{
		{role: "fe", port: frontendPort, dataDir: "doris-meta", claim: "meta", replicas: size.fe},
		{role: "be", port: backendPort, dataDir: "storage", claim: "data", replicas: size.be},
	}

	for _, group := range groups {
		for _, object := range group.objects() {
			object.SetOwnerReferences([]metav1.OwnerReference{owner})
			w.apply(object)
		}
	}

	w.settle()
	w.createTable(table{tablets: 8, replicas: 3})
}

func TestApachesClusterIsAdoptedWithNoRestart(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newClassicSuite())
	startAsApache(w, replicas{fe: 3, be: 3})

	restarts := w.trackRestarts()
	clusterIP := w.frontendService().Spec.ClusterIP

	w.resume()
	w.expectReady()

	w.Expect(restarts()).To(BeEmpty())
	w.Expect(w.frontendService().Spec.ClusterIP).To(Equal(clusterIP))
	w.Expect(metav1.IsControlledBy(w.statefulSet("db-be"), w.resource())).To(BeTrue())
	w.Expect(w.acceptsLogin("root", "")).To(BeTrue())
	w.Expect(w.condition(conditionClosed)).To(HavePrefix("False RootHasNoPassword"))

	w.edit(newImages)
	w.expectReady()

	w.Expect(restarts()).To(HaveLen(6))
}

func TestABackendThatWasScaledAwayWithItsTabletsComesBackToHandThemOver(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newClassicSuite())
	startAsApache(w, replicas{fe: 3, be: 4})

	// Doris must not replace the missing replicas by itself during this test.
	w.Model.ReplaceAfter = 1000

	// Apache's operator shrinks the StatefulSet with no decommission.
	set := w.statefulSet("db-be")
	set.Spec.Replicas = new(int32(3))
	w.apply(set)
	w.edit("{beSpec: {replicas: 3}}")

	w.runUntil(func() bool {
		alive := w.queryColumn("SHOW BACKENDS", "Alive")

		return alive[3] == "false"
	})

	w.resume()
	w.expectReady()

	w.Expect(w.backendPods()).To(ConsistOf("db-be-0", "db-be-1", "db-be-2"))
}
