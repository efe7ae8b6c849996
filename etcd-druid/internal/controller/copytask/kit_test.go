package copytask

import (
	"maps"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	scenario = testkit.Scenario[*task, *model]
	step     = testkit.Step[*task, *model]
)

func TestKit(t *testing.T) {
	secrets := []client.Object{keys("keys")}
	running := ending(nil)
	kit := suite
	kit.Fit = podsettings.Fit
	kit.Define = atRestWhileCopying
	kit.Scenarios = []scenario{
		{
			Name:     "delete while it runs",
			Resource: taskWith("{}"),
			Objects:  secrets,
			Given:    running,
			Steps:    []step{{Name: "delete", Delete: true}},
		},
		{Name: "copy", Resource: taskWith("{targetStore: {provider: Local, secretRef: null}}"), Objects: secrets},
		{
			Name:     "be refused",
			Resource: taskWith("{}"),
			Objects:  secrets,
			Given:    running,
			Steps: []step{
				{
					Name:    "refuse",
					Disturb: ending(&exit{member.ExitCopyImpossible, "the target holds another history"}),
					Stalls:  true,
				},
			},
		},
	}

	kit.Fields = testkit.Fields[*task]{
		Resource: taskWith("{}"),
		Objects:  append(secrets, keys("others")),
		ByPath: map[string]testkit.Field{
			"spec.maxBackupAge":                 {Values: []string{"0", "7"}},
			"spec.maxBackups":                   {Values: []string{"0", "3"}},
			"spec.resources":                    {Values: []string{"{limits: {memory: 1Gi}}"}},
			"spec.serviceAccountName":           {Values: []string{"writer"}},
			"spec.waitForFinalSnapshot.enabled": {Values: []string{"true", "false"}},
			"spec.waitForFinalSnapshot.timeout": {
				With:   "{waitForFinalSnapshot: {enabled: true}}",
				Values: []string{`"0"`, "1h"},
			},
		},
	}

	maps.Copy(kit.Fields.ByPath, podsettings.Fields())

	for _, store := range []string{"spec.sourceStore.", "spec.targetStore."} {
		for name, field := range map[string]testkit.Field{
			"provider":         {Values: []string{"local", "swift"}},
			"container":        {Values: []string{"another"}},
			"prefix":           {Values: []string{"a/b"}},
			"endpointOverride": {Values: []string{"https://s3.example.invalid"}},
			"secretRef":        {Values: []string{"{name: others}"}},
		} {
			kit.Fields.ByPath[store+name] = field
		}
	}

	kit.Run(t)
}

// atRestWhileCopying lets the searches begin from a Job that runs, which is the only one that is repaired.
// The kit knows rest only by the condition Reconciling, which is rightly true meanwhile.
func atRestWhileCopying(m *model, outside testkit.Outside) Definition {
	definition := suite.Define(m, outside)
	definition.Status = func(resource *task, s State, report component.Report) []metav1.Condition {
		conditions := writeStatus(resource, s, report)
		if report.Outcome().Reason == reasonCopying {
			conditions = append(conditions, component.Condition(component.ConditionReconciling, false, reasonCopying, ""))
		}

		return conditions
	}

	return definition
}
