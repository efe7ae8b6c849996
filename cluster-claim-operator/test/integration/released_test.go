package integration_test

import (
	"bytes"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/golden"
)

// putReleased restores a ClusterManager of format version 1, with the children that the release gave it.
func (w world) putReleased(name string) {
	text, err := os.ReadFile(released + "children-" + name + ".yaml")
	w.Must(err)

	children, err := foreignkind.Read(bytes.NewReader(text))
	w.Must(err)

	for _, child := range children {
		// The sample has only digests of a Secret's values.
		if child.GetKind() == "Secret" {
			continue
		}

		configuration := client.ApplyConfigurationFromUnstructured(child)
		w.Must(w.Client.Apply(w.ctx, configuration, client.FieldOwner(config.Operator)))
	}

	manager := golden.Sample[clusterManager](w.t, released+"manager-"+name+".yaml")
	manager.UID = ""
	w.Put(manager)
}

func TestAnUpgradeOfTheOperatorReplacesNoMachine(t *testing.T) {
	w := newWorld(t)
	w.putReleased("aws")
	masters := w.masters()
	workers := w.workers()

	w.restartWith(changeMachines)

	w.expectReady()
	w.Expect(w.masters()).To(Equal(masters))
	w.Expect(w.workers()).To(Equal(workers))
	w.Expect(capi.AWSTemplate.List(w.ctx, w.Client)).To(HaveLen(2), "new machines can still be made")

	renewalDays := foreignkind.Number(w.controlPlane(), "spec", "rollout", "before", "certificatesExpiryDays")
	w.Expect(renewalDays).To(BeEquivalentTo(30))
	w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix("False KeptAsFound"))
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("False OpenToInternet"))

	// The rule stays when the administrator removes the setting again.
	w.restartWith(func(c *config.Config) { c.AWS.APIServer.AllowedCIDRs = []string{"203.0.113.0/24"} })
	w.restartWith(changeNothing)

	infrastructure := w.object(capi.AWSCluster, "shop")
	w.Expect(asjson.Text(infrastructure)).To(ContainSubstring("203.0.113.0/24"))
	w.Expect(asjson.Text(infrastructure)).NotTo(ContainSubstring(`"scheme"`))
	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("False NoNATGateway"))

	withGateways := mergePatch(`{"status": {"networkStatus": {"natGatewaysIPs": ["192.0.2.1"]}}}`)
	w.Must(w.Client.Status().Patch(w.ctx, infrastructure, withGateways))
	w.Must(w.Settle())

	w.Expect(w.condition(clusterv1.ConditionAPIServerRestricted)).To(HavePrefix("True AllowedCIDRs"))
}

func TestAnUpgradeThatTheReleaseBeganEndsWithoutReplacingTheMastersAgain(t *testing.T) {
	w := newWorld(t)
	w.putReleased("vsphere-upgrading")
	w.Must(w.patch(w.Client, w.machineDeployment(), "{spec: {template: {spec: {version: v1.33.0}}}}"))
	masters := w.masters()

	w.Must(w.Settle())

	w.Expect(w.manager().Status).To(And(HaveField("Ready", true), HaveField("Version", "v1.34.0")))
	w.Expect(w.masters()).To(Equal(masters))
	w.Expect(w.workers()).To(ContainSubstring("v1.34.0"))
}
