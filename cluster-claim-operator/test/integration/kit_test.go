package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestKit(t *testing.T) {
	t.Run("ClusterClaim", claimKit)
	t.Run("ClusterUpdateClaim", updateKit)
	t.Run("ClusterManager", managerKit)
	t.Run("ClusterClaimPolicy", policyKit)
}

func approving(m *model) { m.approves.Store(true) }

// The kit is one user, and so has to approve its own claims.
func byHand() client.Object {
	return policyOf("by-hand", "{allowSelfApproval: true, quota: {clusters: 1}}")
}

func atOnce() client.Object { return policyOf("at-once", "{autoApprove: {}}") }

func claimKit(t *testing.T) {
	kit := suiteOf[*claim, claims.State]()
	edit := testkit.Merging[*claim]
	kit.Scenarios = []testkit.Scenario[*claim, *model]{
		{Name: "approved by a person", Resource: claimOf(), Objects: given(byHand()), Given: approving, Once: true},
		{
			Name:     "edited until a policy approves",
			Resource: claimOf("{spec: {workerNum: 3}}"),
			Objects:  given(policyOf("small", "{allow: {maxWorkers: 5}, autoApprove: {maxWorkers: 2}}")),
			Stalls:   true,
			Once:     true,
			Steps: []testkit.Step[*claim, *model]{
				{Name: "too many", Edit: edit("{spec: {workerNum: 9}}"), Stalls: true},
				{Name: "few", Edit: edit("{spec: {workerNum: 2}}")},
			},
		},
	}

	fields := map[string]testkit.Field{"spec.provider": {
		With:   strings.Replace(onVSphere, "provider: vSphere, ", "", 1),
		Values: []string{"vSphere"},
	}}

	for prefix, values := range map[string]string{
		"spec.":                 "clusterName=other masterNum=3 workerNum=2 version=v1.34.0",
		"spec.providerAwsSpec.": "region=eu-west-1 masterType=m5.large workerType=m5.large masterDiskSize=30 workerDiskSize=30 sshKey=mine",
		"spec.providerVsphereSpec.": `podCidr=10.1.0.0/16 vcenterIp=other.test vcenterNetwork=lan vcenterFolder=f vcenterDataCenter=d vcenterDataStore=s vcenterResourcePool=p vcenterTemplate=t
			vcenterKcpIp=192.0.2.8 vcenterCpuNum=4 vcenterMemSize=8192 vcenterDiskSize=30 vmPassword=secret vcenterId=me vcenterPassword=mine vcenterThumbprint=` + strings.Repeat("ef", 32),
	} {
		for pair := range strings.FieldsSeq(values) {
			name, value, _ := strings.Cut(pair, "=")
			field := testkit.Field{Values: []string{value}}
			if strings.Contains(prefix, "Vsphere") {
				field.With = onVSphere
			}

			fields[prefix+name] = field
		}
	}

	kit.Fields = testkit.Fields[*claim]{Resource: claimOf(), Objects: given(atOnce()), ByPath: fields}
	kit.Run(t)
}

func updateKit(t *testing.T) {
	kit := suiteOf[*update, claims.State]()
	edit := testkit.Merging[*update]
	kit.Scenarios = []testkit.Scenario[*update, *model]{
		{
			Name:     "approved by a person",
			Resource: updateOf("grow", "{updatedWorkerNum: 2}"),
			Objects:  given(byHand(), managerOf()),
			Given:    approving,
			Once:     true,
		},
		{
			Name:     "edited until a policy approves",
			Resource: updateOf("grow", "{updatedWorkerNum: 4}"),
			Objects:  given(policyOf("small", "{autoApprove: {maxWorkers: 2}}"), managerOf()),
			Stalls:   true,
			Once:     true,
			Steps: []testkit.Step[*update, *model]{
				{Name: "fewer", Edit: edit("{spec: {updatedWorkerNum: 3}}"), Stalls: true},
				{Name: "few", Edit: edit("{spec: {updatedWorkerNum: 2}}")},
			},
		},
	}

	machines := managerOf(
		"{spec: {provider: vSphere}, vsphereSpec: {vcenterIp: other.test, vcenterTemplate: image, vcenterKcpIp: " +
			"192.0.2.9}}")

	earlier := rollout.Stage{
		Version:  "v1.33.0",
		Image:    "image",
		Settings: &config.Settings{Edition: config.Edition, KubeVIPImage: "earlier"},
	}

	machines.Annotations[seal.StagesAnnotation] = seal.Text(rollout.Stages{ControlPlane: earlier, Rest: earlier})

	kit.Fields = testkit.Fields[*update]{
		Resource: updateOf("change", "{updatedWorkerNum: 2, updatedVcenterTemplate: newer}"),
		Objects:  given(atOnce(), machines),
		ByPath: map[string]testkit.Field{
			"spec.clusterName":            {Values: []string{"absent"}, Refused: true},
			"spec.updatedMasterNum":       {Values: []string{"3"}},
			"spec.updatedWorkerNum":       {Values: []string{"3"}},
			"spec.updatedVersion":         {Values: []string{"v1.34.0"}},
			"spec.updatedVcenterTemplate": {Values: []string{"other"}},
			"spec.updateSettings":         {With: "{updatedVcenterTemplate: null}", Values: []string{"true"}},
		},
	}

	kit.Run(t)
}

func managerKit(t *testing.T) {
	kit := suiteOf[*clusterManager, clustermanager.State]()
	edit := testkit.Merging[*clusterManager]
	life := []testkit.Step[*clusterManager, *model]{
		{Name: "scale", Edit: edit("{spec: {masterNum: 3}}")},
		{Name: "upgrade", Edit: edit("{spec: {version: v1.34.0}}")},
		{Name: "delete", Delete: true},
	}

	kit.Scenarios = []testkit.Scenario[*clusterManager, *model]{
		{Name: "hosted", Resource: managerOf(asHosted)},
		{Name: "on AWS", Resource: managerOf(), Objects: given()},
		{Name: "life of a hosted one", Resource: managerOf(asHosted), Steps: life},
		{Name: "life on AWS", Resource: managerOf(), Objects: given(), Steps: life},
	}

	kit.Fields = testkit.Fields[*clusterManager]{
		Resource: managerOf(),
		Objects:  given(),
		ByPath: map[string]testkit.Field{
			"spec.provider":  {Values: []string{"GCP"}, Refused: true},
			"spec.version":   {Values: []string{"v1.34.0"}},
			"spec.masterNum": {Values: []string{"3"}},
			"spec.workerNum": {Values: []string{"2"}},
		},
	}

	kit.Run(t)

	t.Run("Drift on AWS", func(t *testing.T) {
		t.Parallel()
		machines := kit
		machines.Scenarios = kit.Scenarios[1:]
		NewWithT(t).Expect(machines.Search(t, testkit.Drift, testkit.Options{})).To(HavePrefix("11 children"))
	})
}

// A policy acts through claims, so its fields are tried on two that wait: one on AWS, and one on vSphere.
func policyKit(t *testing.T) {
	kit := suiteOf[*claimPolicy, policy.State]()
	edit := testkit.Merging[*claimPolicy]
	kit.Scenarios = []testkit.Scenario[*claimPolicy, *model]{
		{Name: "create", Resource: policyOf("p", "{}"), Objects: given(managerOf())},
		{
			Name:     "mistype, mend and delete",
			Resource: policyOf("p", "{}"),
			Objects:  given(managerOf()),
			Steps: []testkit.Step[*claimPolicy, *model]{
				{
					Name:   "mistype",
					Edit:   edit("{spec: {namespaceSelector: {matchExpressions: [{key: a, operator: Is}]}}}"),
					Stalls: true,
				},
				{Name: "mend", Edit: edit("{spec: {namespaceSelector: {matchExpressions: [{operator: Exists}]}}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	const full = "{autoApprove: {}, quota: {nodes: 0}}"
	fields := map[string]testkit.Field{
		"spec.namespaceSelector": {With: full, Values: []string{"{matchLabels: {a: b}}"}},
		"spec.allowSelfApproval": {Values: []string{"true"}},
		"spec.quota.clusters":    {With: full, Values: []string{"0"}},
		"spec.quota.nodes":       {With: full, Values: []string{"1"}},
		"spec.quota.shared":      {With: full, Values: []string{"true"}},
	}

	for pair := range strings.FieldsSeq(
		"providers=[Hosted] versions=[v1.34] regions=[a] instanceTypes=[a] vCenters=[a] maxMasters=0 maxWorkers=0 " +
			"maxCPUs=1 maxMemoryMiB=1 maxDiskGiB=1") {
		name, value, _ := strings.Cut(pair, "=")
		fields["spec.allow."+name] = testkit.Field{With: full, Values: []string{value}}
		fields["spec.autoApprove."+name] = testkit.Field{With: full, Values: []string{value}}
	}

	kit.Fields = testkit.Fields[*claimPolicy]{
		Resource: policyOf("p", "{}"),
		Objects:  given(claimOf(), claimOf("{metadata: {name: other}}", "spec: "+onVSphere)),
		ByPath:   fields,
	}

	kit.Run(t)
}
