package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func runningDisaggregated(
	t *testing.T, resource *disaggregatedCluster, objects ...client.Object,
) world[*disaggregatedCluster, disaggregated.State] {
	t.Helper()
	t.Parallel()
	w := newWorld(t, withMetaService(disaggregatedSuite()))
	w.start(resource, objects...)

	return w
}

func TestComputeGroupsOutliveAChangeOfRootsPassword(t *testing.T) {
	w := runningDisaggregated(t, cloud(
		"{rootPasswordSecretRef: {name: root}, computeGroups: [{uniqueId: a, image: 'be:1'}]}"), secret("root", "password", "one"))
	w.put(secret("root", "password", "two"))
	w.becomesReady()
	w.deletePod("db-a-0")
	w.becomesReady()
}

func TestAnFEsClaimOutlivesScaleInAndDeletion(t *testing.T) {
	w := runningDisaggregated(t, cloud("{feSpec: {replicas: 2}}"))
	w.edit("{feSpec: {replicas: 1}}")
	w.until(func() bool { return w.size("db-fe") == 1 })
	w.Expect(w.Client.Delete(t.Context(), w.resource())).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())

	for _, name := range []string{"doris-meta-db-fe-0", "doris-meta-db-fe-1"} {
		w.Expect(get[corev1.PersistentVolumeClaim](w, name).DeletionTimestamp).To(BeNil())
	}
}

func TestAMissingFoundationDBConfigMapRestartsNothing(t *testing.T) {
	w := runningDisaggregated(t, cloud(
		"{metaService: {fdb: {address: '', configMapNamespaceName: {name: fdb}}}}"), configMap("fdb", "cluster-file", "# a note\na:b@fdb:4501\n"))
	restarts := w.restarts()
	w.put(configMap("fdb", "cluster-file", ""))
	w.stalls("InvalidReference", "cluster-file")
	w.Expect(restarts()).To(BeEmpty())
}

func TestTheInstanceIsCreatedKeptUpToDateAndNeverDropped(t *testing.T) {
	w := runningDisaggregated(t, registered(), registeredObjects()...)
	w.put(instanceConf("instance", "new-key"))
	w.becomesReady()
	w.Expect(w.sent("i1")).To(ContainElement(HavePrefix("create_instance")))
	w.Expect(w.sent("alter_s3_vault")).To(HaveLen(1))

	moved := instanceConf("instance", "new-key")
	moved.Data["instance.conf"] = strings.Replace(moved.Data["instance.conf"], `"bucket": "b"`, `"bucket": "other"`, 1)
	w.put(moved)
	w.stalls("RefusedByMetaService", "bucket and prefix")
	w.put(configMap("instance", "instance.conf", "{\n\"sk\": leaked}"))
	w.stalls("InvalidReference", "line 2 is not valid JSON")

	w.Expect(w.Client.Delete(t.Context(), w.resource())).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.Model.Instance("i1").Status).To(Equal("NORMAL"))
}

func TestAMetaServiceWaitsForFoundationDB(t *testing.T) {
	t.Parallel()
	w := newWorld(t, metaServiceSuite())
	w.Model.PlayFoundationDB(false)
	w.Expect(w.Create(named[metaService]("{ms: {image: 'ms:1'}}"))).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.condition(component.ConditionReady)).To(ContainSubstring("FoundationDBCluster db-foundationdb"))
	w.Model.PlayFoundationDB(true)
	w.becomesReady()
	w.Expect(get[appsv1.StatefulSet](w, "db-metaservice").Spec.Template.Spec.Containers[0].Env).To(ContainElement(HaveField("Value", HavePrefix("simulated:1@"))))
}

func TestAMetaServiceSaysThatFoundationDBsCRDIsMissing(t *testing.T) {
	t.Parallel()
	suite := metaServiceSuite()
	bare := testenv.StartFor(t, testenv.Options{CRDs: []string{"../../api/crds"}})
	suite.Env = bare
	suite.Account = bare.Config
	suite.NewModel = classicSuite().NewModel
	w := newWorld(t, suite)
	w.Expect(w.Create(named[metaService]("{ms: {image: 'ms:1'}}"))).To(Succeed())
	w.stalls(component.ReasonCRDMissing, "FoundationDBCluster")
}
