package opstask_test

import (
	"testing"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestKit(t *testing.T) {
	kit := suite
	kit.Fit = podsettings.Fit
	kit.Fields = everyField()
	kit.Scenarios = scenarios()

	kit.Run(t)
}

func everyField() testkit.Fields[*task] {
	// A task has no children, so each field shows its effect in an event or a condition.
	tried := func(settings, value string) testkit.Field {
		return testkit.Field{With: "{config: " + settings + "}", Values: []string{value}, Announced: true}
	}

	return testkit.Fields[*task]{
		Resource: taskWith("{}"),
		Objects:  etcdWithBackups(1),
		ByPath: map[string]testkit.Field{
			"spec.etcdName":                                    tried(fullSnapshot, "another"),
			"spec.ttlSecondsAfterFinished":                     tried(fullSnapshot, "7200"),
			"spec.config.onDemandSnapshot.type":                tried(fullSnapshot, "delta"),
			"spec.config.onDemandSnapshot.isFinal":             tried(fullSnapshot, "true"),
			"spec.config.onDemandSnapshot.timeoutSecondsFull":  tried(fullSnapshot, "300"),
			"spec.config.onDemandSnapshot.timeoutSecondsDelta": tried(deltaSnapshot, "300"),
			"spec.config.restore.toRevision":                   tried(restore, "1"),
			"spec.config.restore.toTime":                       tried(restore, "'2026-03-01T14:05:00Z'"),
			"spec.config.defragment.timeoutSeconds":            tried(defragment, "300"),
			"spec.config.recoverQuorum.skipBackup":             tried(recoverQuorum, "true"),
		},
	}
}

func scenarios() []testkit.Scenario[*task, *model] {
	return []testkit.Scenario[*task, *model]{
		{
			Name:     "snapshot",
			Objects:  etcdWithBackups(1),
			Resource: taskWith(fullSnapshot),
		},
		{
			Name:     "restore",
			Objects:  etcdWithBackups(1),
			Resource: taskWith("{restore: {toRevision: 2}}"),
			Once:     true,
			Given: func(members *model) {
				members.Write()
				members.Write()
			},
		},
		{
			Name:     "recover",
			Objects:  etcdWithBackups(2),
			Resource: taskWith(recoverQuorum),
			Once:     true,
			Given: func(members *model) {
				members.Write()
				members.Wipe(members.VolumeOf("db-0"))
			},
		},
		{
			Name:     "defragment",
			Objects:  etcdWithBackups(2),
			Resource: taskWith(defragment),
		},
		{
			Name:     "delete",
			Objects:  etcdWithBackups(1),
			Resource: taskWith(deltaSnapshot),
			Steps:    []testkit.Step[*task, *model]{{Name: "delete", Delete: true}},
		},
	}
}
