package copytask_test

import (
	"maps"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/copytask"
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
	kit := suite
	kit.Fit = podsettings.Fit
	kit.Define = defineAtRestWhileCopying
	kit.Scenarios = scenarios()
	kit.Fields = everyField()

	kit.Run(t)
}

func exiting(next *exit) func(*model) {
	return func(m *model) { m.setExit(next) }
}

func scenarios() []scenario {
	secrets := []client.Object{storeSecret("keys")}
	refusal := &exit{code: member.ExitCopyImpossible, message: "the target holds another history"}

	return []scenario{
		{
			Name:     "delete while it runs",
			Resource: taskWith("{}"),
			Objects:  secrets,
			Given:    exiting(keepRunning),
			Steps:    []step{{Name: "delete", Delete: true}},
		},
		{
			Name:     "copy",
			Resource: taskWith("{targetStore: {provider: Local, secretRef: null}}"),
			Objects:  secrets,
		},
		{
			Name:     "be refused",
			Resource: taskWith("{}"),
			Objects:  secrets,
			Given:    exiting(keepRunning),
			Steps:    []step{{Name: "refuse", Disturb: exiting(refusal), Stalls: true}},
		},
	}
}

func everyField() testkit.Fields[*task] {
	byPath := map[string]testkit.Field{
		"spec.maxBackupAge":                 {Values: []string{"0", "7"}},
		"spec.maxBackups":                   {Values: []string{"0", "3"}},
		"spec.resources":                    {Values: []string{"{limits: {memory: 1Gi}}"}},
		"spec.serviceAccountName":           {Values: []string{"writer"}},
		"spec.waitForFinalSnapshot.enabled": {Values: []string{"true", "false"}},
		"spec.waitForFinalSnapshot.timeout": {
			With:   "{waitForFinalSnapshot: {enabled: true}}",
			Values: []string{`"0"`, "1h"},
		},
	}

	maps.Copy(byPath, podsettings.Fields())

	for _, at := range []string{"spec.sourceStore", "spec.targetStore"} {
		byPath[at+".provider"] = testkit.Field{Values: []string{"local", "swift"}}
		byPath[at+".container"] = testkit.Field{Values: []string{"another"}}
		byPath[at+".prefix"] = testkit.Field{Values: []string{"a/b"}}
		byPath[at+".endpointOverride"] = testkit.Field{Values: []string{"https://s3.example.invalid"}}
		byPath[at+".secretRef"] = testkit.Field{Values: []string{"{name: others}"}}
	}

	return testkit.Fields[*task]{
		Resource: taskWith("{}"),
		Objects:  []client.Object{storeSecret("keys"), storeSecret("others")},
		ByPath:   byPath,
	}
}

// defineAtRestWhileCopying lets the kit's searches begin from a running Job, which is the only kind that is repaired.
// The kit recognises rest by the condition Reconciling, which is rightly true while the Job runs.
func defineAtRestWhileCopying(m *model, outside testkit.Outside) copytask.Definition {
	const copying = "Copying"

	definition := suite.Define(m, outside)
	writeStatus := definition.Status

	definition.Status = func(copyTask *task, state copytask.State, report component.Report) []metav1.Condition {
		conditions := writeStatus(copyTask, state, report)

		if report.Outcome().Reason == copying {
			atRest := metav1.Condition{Type: "Reconciling", Status: metav1.ConditionFalse, Reason: copying}
			conditions = append(conditions, atRest)
		}

		return conditions
	}

	return definition
}
