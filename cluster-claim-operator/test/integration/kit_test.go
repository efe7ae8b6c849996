package integration_test

import (
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	policycontroller "github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestKit(t *testing.T) {
	t.Run("ClusterClaim", claimKit)
	t.Run("ClusterUpdateClaim", updateKit)
	t.Run("ClusterManager", managerKit)
	t.Run("ClusterClaimPolicy", policyKit)
}

func withApprover(m *model) {
	m.Approves.Store(true)
}

func claimKit(t *testing.T) {
	kit := suiteOf[*clusterClaim, claims.State]()
	edit := testkit.Merging[*clusterClaim]

	kit.Scenarios = []testkit.Scenario[*clusterClaim, *model]{
		{
			Name:     "approved by a person",
			Resource: claimOf(),
			Objects:  withPrerequisites(selfApprovalPolicy()),
			Given:    withApprover,
			Once:     true,
		},
		{
			Name:     "edited until a policy approves",
			Resource: claimOf("{spec: {workerNum: 3}}"),
			Objects:  withPrerequisites(policyOf("small", "{allow: {maxWorkers: 5}, autoApprove: {maxWorkers: 2}}")),
			Stalls:   true,
			Once:     true,
			Steps: []testkit.Step[*clusterClaim, *model]{
				{Name: "too many", Edit: edit("{spec: {workerNum: 9}}"), Stalls: true},
				{Name: "few", Edit: edit("{spec: {workerNum: 2}}")},
			},
		},
	}

	kit.Fields = testkit.Fields[*clusterClaim]{
		Resource: claimOf(),
		Objects:  withPrerequisites(autoApprovalPolicy()),
		ByPath:   claimFields(),
	}

	kit.Run(t)
}

// claimFields has another value for each field of a ClusterClaim.
func claimFields() map[string]testkit.Field {
	fields := map[string]testkit.Field{
		"spec.provider":    {With: "{" + vSphereSettings + "}", Values: []string{"vSphere"}},
		"spec.clusterName": {Values: []string{"other"}},
		"spec.masterNum":   {Values: []string{"3"}},
		"spec.workerNum":   {Values: []string{"2"}},
		"spec.version":     {Values: []string{"v1.34.0"}},
	}

	awsValues := map[string]string{
		"region":         "eu-west-1",
		"masterType":     "m5.large",
		"workerType":     "m5.large",
		"masterDiskSize": "30",
		"workerDiskSize": "30",
		"sshKey":         "mine",
	}

	for name, value := range awsValues {
		fields["spec.providerAwsSpec."+name] = testkit.Field{Values: []string{value}}
	}

	vSphereValues := map[string]string{
		"podCidr":             "10.1.0.0/16",
		"vcenterIp":           "other.test",
		"vcenterThumbprint":   strings.Repeat("ef", 32),
		"vcenterNetwork":      "lan",
		"vcenterFolder":       "f",
		"vcenterDataCenter":   "d",
		"vcenterDataStore":    "s",
		"vcenterResourcePool": "p",
		"vcenterTemplate":     "t",
		"vcenterKcpIp":        "192.0.2.8",
		"vcenterCpuNum":       "4",
		"vcenterMemSize":      "8192",
		"vcenterDiskSize":     "30",
		"vmPassword":          "secret",
		"vcenterId":           "me",
		"vcenterPassword":     "mine",
	}

	for name, value := range vSphereValues {
		fields["spec.providerVsphereSpec."+name] = testkit.Field{With: vSphereSpec, Values: []string{value}}
	}

	return fields
}

func updateKit(t *testing.T) {
	kit := suiteOf[*updateClaim, claims.State]()
	edit := testkit.Merging[*updateClaim]

	kit.Scenarios = []testkit.Scenario[*updateClaim, *model]{
		{
			Name:     "approved by a person",
			Resource: updateOf("grow", "{updatedWorkerNum: 2}"),
			Objects:  withPrerequisites(selfApprovalPolicy(), managerOf()),
			Given:    withApprover,
			Once:     true,
		},
		{
			Name:     "edited until a policy approves",
			Resource: updateOf("grow", "{updatedWorkerNum: 4}"),
			Objects:  withPrerequisites(policyOf("small", "{autoApprove: {maxWorkers: 2}}"), managerOf()),
			Stalls:   true,
			Once:     true,
			Steps: []testkit.Step[*updateClaim, *model]{
				{Name: "fewer", Edit: edit("{spec: {updatedWorkerNum: 3}}"), Stalls: true},
				{Name: "few", Edit: edit("{spec: {updatedWorkerNum: 2}}")},
			},
		},
	}

	kit.Fields = testkit.Fields[*updateClaim]{
		Resource: updateOf("change", "{updatedWorkerNum: 2, updatedVcenterTemplate: newer}"),
		Objects:  withPrerequisites(autoApprovalPolicy(), managerWithEarlierSettings()),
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

// managerWithEarlierSettings is on vSphere, and keeps other settings than the present ones. Every field of an update
// claim has an effect on it.
func managerWithEarlierSettings() *clusterManager {
	manager := managerOf(
		"spec: {provider: vSphere}",
		"vsphereSpec: {vcenterIp: other.test, vcenterTemplate: image, vcenterKcpIp: 192.0.2.9}",
	)

	stage := rollout.Stage{
		Version:  "v1.33.0",
		Image:    "image",
		Settings: &config.Settings{Edition: config.Edition, KubeVIPImage: "earlier"},
	}

	maps.Copy(manager.Annotations, rollout.Stages{ControlPlane: stage, Rest: stage}.Annotation())

	return manager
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
		{Name: "on AWS", Resource: managerOf(), Objects: withPrerequisites()},
		{Name: "life of a hosted one", Resource: managerOf(asHosted), Steps: life},
		{Name: "life on AWS", Resource: managerOf(), Objects: withPrerequisites(), Steps: life},
	}

	kit.Fields = testkit.Fields[*clusterManager]{
		Resource: managerOf(),
		Objects:  withPrerequisites(),
		ByPath: map[string]testkit.Field{
			"spec.provider":  {Values: []string{"GCP"}, Refused: true},
			"spec.version":   {Values: []string{"v1.34.0"}},
			"spec.masterNum": {Values: []string{"3"}},
			"spec.workerNum": {Values: []string{"2"}},
		},
	}

	kit.Run(t)

	// The search for drift uses only the first scenario.
	t.Run("Drift on AWS", func(t *testing.T) {
		t.Parallel()

		onAWS := kit
		onAWS.Scenarios = kit.Scenarios[1:]

		NewWithT(t).Expect(onAWS.Search(t, testkit.Drift, testkit.Options{})).To(HavePrefix("11 children"))
	})
}

func policyKit(t *testing.T) {
	kit := suiteOf[*claimPolicy, policycontroller.State]()
	edit := testkit.Merging[*claimPolicy]

	kit.Scenarios = []testkit.Scenario[*claimPolicy, *model]{
		{Name: "create", Resource: policyOf("p", "{}"), Objects: withPrerequisites(managerOf())},
		{
			Name:     "mistype, mend and delete",
			Resource: policyOf("p", "{}"),
			Objects:  withPrerequisites(managerOf()),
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

	// A policy acts through claims, so its fields are tried on two that wait: one on AWS, and one on vSphere.
	kit.Fields = testkit.Fields[*claimPolicy]{
		Resource: policyOf("p", "{}"),
		Objects:  withPrerequisites(claimOf(), claimOf("{metadata: {name: other}}", onVSphere)),
		ByPath:   policyFields(),
	}

	kit.Run(t)
}

// policyFields has another value for each field of a ClusterClaimPolicy.
func policyFields() map[string]testkit.Field {
	// The full quota keeps the claims from being carried out, so that they show the effect of each field.
	const fullQuota = "{autoApprove: {}, quota: {nodes: 0}}"

	fields := map[string]testkit.Field{
		"spec.namespaceSelector": {With: fullQuota, Values: []string{"{matchLabels: {a: b}}"}},
		"spec.allowSelfApproval": {Values: []string{"true"}},
		"spec.quota.clusters":    {With: fullQuota, Values: []string{"0"}},
		"spec.quota.nodes":       {With: fullQuota, Values: []string{"1"}},
		"spec.quota.shared":      {With: fullQuota, Values: []string{"true"}},
	}

	limits := map[string]string{
		"providers":     "[Hosted]",
		"versions":      "[v1.34]",
		"regions":       "[a]",
		"instanceTypes": "[a]",
		"vCenters":      "[a]",
		"maxMasters":    "0",
		"maxWorkers":    "0",
		"maxCPUs":       "1",
		"maxMemoryMiB":  "1",
		"maxDiskGiB":    "1",
	}

	for name, value := range limits {
		fields["spec.allow."+name] = testkit.Field{With: fullQuota, Values: []string{value}}
		fields["spec.autoApprove."+name] = testkit.Field{With: fullQuota, Values: []string{value}}
	}

	return fields
}
