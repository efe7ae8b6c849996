package etcdbackup

import (
	"context"
	"errors"
	"strings"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonSecretNotFound = "SecretNotFound"

func invalidSpec(format string, args ...any) outcome.Outcome {
	return outcome.Blocked(invalid.Reason, format, args...)
}

func missingSecret(state State, fieldPath, name string) outcome.Outcome {
	// The file given to the render command does not have to contain the Secrets that it refers to.
	if state.Mode == component.Rendering {
		return outcome.Done()
	}

	return outcome.Blocked(reasonSecretNotFound,
		"%s: Secret %s does not exist; create it in %s", fieldPath, name, state.Backup.Namespace)
}

func requireValidSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	return validate(state), nil
}

// review returns the warnings about a manifest, or the reason why the operator would refuse it.
func review(state State) ([]string, error) {
	if verdict := validate(state); verdict.Blocked() {
		return nil, errors.New(verdict.Message)
	}

	var warnings []string

	isClusterMissing := state.Cluster == nil && state.Etcd == nil
	if name := state.Backup.Spec.ClusterName; name != "" && isClusterMissing {
		warnings = append(warnings,
			"spec.clusterName: "+name+" was not found, and is assumed to be an EtcdCluster with no template")
	}

	if state.usesAgent() && state.storeLocation().Provider == store.Local {
		warnings = append(warnings,
			"spec.store: a Local store is on whichever node a run lands on, unless all nodes share that directory")
	}

	return warnings, nil
}

func validate(state State) outcome.Outcome {
	results := []outcome.Outcome{checkClusterName(state), checkSchedule(state), checkCOS(state)}

	if state.usesAgent() {
		results = append(results, checkConnection(state))

		if state.Backup.Spec.Store != nil {
			results = append(results, checkStore(state))
		}
	} else {
		results = append(results, checkJobTemplate(state))
	}

	for _, problem := range checkPodSettings(state) {
		results = append(results, invalidSpec("%s", invalid.Sentence(problem)))
	}

	return combine(results)
}

// combine returns the worst outcome, with the messages of all that are as bad.
func combine(results []outcome.Outcome) outcome.Outcome {
	worst := outcome.Worst(results...)
	if worst.Done() {
		return worst
	}

	var messages []string

	for _, result := range results {
		if result.State == worst.State {
			messages = append(messages, result.Message)
		}
	}

	worst.Message = strings.Join(messages, ". ")

	return worst
}

func checkPodSettings(state State) field.ErrorList {
	settings := state.podSettings()

	// Resources that follow from the cluster's are for the cluster's own controller to validate.
	settings.Resources = state.Backup.Spec.Resources

	return settings.Validate(backupLabel, operator.ManagedByLabel, operator.PartOfLabel)
}

func checkSchedule(state State) outcome.Outcome {
	line := scheduleOf(state.Backup)
	if strings.Contains(line, "TZ=") {
		return invalidSpec("spec.job.schedule: must name no time zone; put that in spec.job.timeZone")
	}

	if _, err := schedule.Parse(line); err != nil {
		return invalidSpec("spec.job.schedule: %v", err)
	}

	// Kubernetes reads the line with this library, which does not know Sunday as day 7.
	if _, err := cron.ParseStandard(line); err != nil {
		return invalidSpec("spec.job.schedule: %v; to a CronJob, Sunday is 0 and begins the week", err)
	}

	return outcome.Done()
}

func checkJobTemplate(state State) outcome.Outcome {
	template, err := decodeJobTemplate(state.Backup)
	if err != nil {
		return invalidSpec("%v", err)
	}

	if !hasContainers(template.Spec) {
		return invalidSpec("spec.job.jobTemplate.spec.template.spec.containers: is missing; " +
			"give one, or create an EtcdBackup with no jobTemplate")
	}

	return outcome.Done()
}

func hasContainers(job *batchv1ac.JobSpecApplyConfiguration) bool {
	if job == nil || job.Template == nil {
		return false
	}

	pod := job.Template.Spec

	return pod != nil && len(pod.Containers) > 0
}
