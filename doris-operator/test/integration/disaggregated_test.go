package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestComputeGroupsOutliveAChangeOfRootsPassword(t *testing.T) {
	t.Parallel()

	resource := newCloudCluster(rootFromSecret, "{computeGroups: [{uniqueId: a, image: 'be:1'}]}")
	w := startDisaggregated(t, resource, rootSecret("one"))

	w.apply(rootSecret("two"))
	w.expectReady()

	w.deletePod("db-a-0")
	w.expectReady()
}

func TestAnFEsClaimOutlivesScaleInAndDeletion(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newCloudCluster("{feSpec: {replicas: 2}}"))

	w.edit("{feSpec: {replicas: 1}}")
	w.runUntil(func() bool { return w.replicasOf("db-fe") == 1 })
	w.deleteResource()

	w.Expect(w.claim("doris-meta-db-fe-0").DeletionTimestamp).To(BeNil())
	w.Expect(w.claim("doris-meta-db-fe-1").DeletionTimestamp).To(BeNil())
}

func TestAnEmptiedFoundationDBConfigMapRestartsNothing(t *testing.T) {
	t.Parallel()

	resource := newCloudCluster("{metaService: {fdb: {address: '', configMapNamespaceName: {name: fdb}}}}")
	w := startDisaggregated(t, resource, configMap("fdb", data{"cluster-file": "# a note\na:b@fdb:4501\n"}))
	restarts := w.trackRestarts()

	w.apply(configMap("fdb", data{"cluster-file": ""}))

	w.expectStalled("InvalidReference", "cluster-file")
	w.Expect(restarts()).To(BeEmpty())
}

func TestTheInstanceIsCreatedKeptUpToDateAndNeverDropped(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newRegisteredCluster(), registeredObjects()...)

	// New keys reach the meta service.
	w.apply(instanceConfigMap("instance", "new-key"))
	w.expectReady()
	w.Expect(w.statementsWith("i1")).To(ContainElement(HavePrefix("create_instance")))
	w.Expect(w.statementsWith("alter_s3_vault")).To(HaveLen(1))

	// Another bucket is refused.
	moved := instanceConfigMap("instance", "new-key")
	moved.Data["instance.conf"] = strings.Replace(moved.Data["instance.conf"], `"bucket": "b"`, `"bucket": "other"`, 1)
	w.apply(moved)
	w.expectStalled("RefusedByMetaService", "bucket and prefix")

	// Malformed JSON is reported by its line.
	w.apply(configMap("instance", data{"instance.conf": "{\n\"sk\": leaked}"}))
	w.expectStalled("InvalidReference", "line 2 is not valid JSON")

	w.deleteResource()
	w.Expect(w.Model.Instance("i1").Status).To(Equal("NORMAL"))
}
