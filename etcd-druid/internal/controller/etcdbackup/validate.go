package etcdbackup

import (
	"context"
	"errors"
	"strings"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonSecretNotFound = "SecretNotFound"

func invalid(format string, args ...any) outcome.Outcome {
	return outcome.Blocked(shortway.ReasonInvalidSpec, format, args...)
}

func missingSecret(s State, field, name string) outcome.Outcome {
	// A file need not hold the Secrets that it refers to.
	if s.Mode == component.Rendering {
		return outcome.Done()
	}

	return outcome.Blocked(reasonSecretNotFound,
		"%s: Secret %s does not exist; create it in %s", field, name, s.Backup.Namespace)
}

func requireValidSpec(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	return validate(s), nil
}

// validate has the reason of the worst problem, and the messages of all that are as bad.
func validate(s State) outcome.Outcome {
	results := []outcome.Outcome{checkCluster(s), checkSchedule(s), checkCOS(s)}

	switch {
	case !s.byAgent():
		results = append(results, checkTemplate(s))
	case s.Backup.Spec.Store != nil:
		results = append(results, checkOrigin(s), checkStore(s))
	default:
		results = append(results, checkOrigin(s))
	}

	results = append(results, checkFit(s)...)

	worst := outcome.Worst(results...)
	var messages []string
	for _, result := range results {
		if !result.Done() && result.State == worst.State {
			messages = append(messages, result.Message)
		}
	}

	worst.Message = strings.Join(messages, ". ")

	return worst
}

func checkFit(s State) (results []outcome.Outcome) {
	fit := s.fit()

	// The cluster answers for its own.
	fit.Resources = s.Backup.Spec.Resources

	// An Etcd would take a pod with its part-of label for one of its members.
	for _, problem := range fit.Validate(backupLabel, "app.kubernetes.io/managed-by", "app.kubernetes.io/part-of") {
		results = append(results, invalid("%s: %s", problem.Field, problem.Detail))
	}

	return results
}

func checkSchedule(s State) outcome.Outcome {
	line := scheduleOf(s.Backup)
	if strings.Contains(line, "TZ=") {
		return invalid("spec.job.schedule: must name no time zone; put that in spec.job.timeZone")
	}

	if _, err := schedule.Parse(line); err != nil {
		return invalid("spec.job.schedule: %v", err)
	}

	if _, err := cron.ParseStandard(line); err != nil {
		return invalid("spec.job.schedule: %v; to a CronJob, Sunday is 0 and begins the week", err)
	}

	return outcome.Done()
}

func checkTemplate(s State) outcome.Outcome {
	template, err := s.jobTemplate()
	if err != nil {
		return invalid("%v", err)
	}

	job := template.Spec
	if job == nil || job.Template == nil || job.Template.Spec == nil || len(job.Template.Spec.Containers) == 0 {
		return invalid(
			"spec.job.jobTemplate.spec.template.spec.containers: is missing; " +
				"give one, or create an EtcdBackup with no jobTemplate")
	}

	return outcome.Done()
}

func review(s State) (warnings []string, err error) {
	if verdict := validate(s); verdict.Blocked() {
		return nil, errors.New(verdict.Message)
	}

	if name := s.Backup.Spec.ClusterName; name != "" && s.Cluster == nil && s.Etcd == nil {
		warnings = append(warnings, "spec.clusterName: "+name+" was not found, and is taken for an EtcdCluster with no template")
	}

	if s.byAgent() && location(s).Provider == store.Local {
		warnings = append(warnings,
			"spec.store: a Local store is on whichever node a run lands on, unless all nodes share that directory")
	}

	return append(warnings, idleFields(s)...), nil
}

func idleFields(s State) (idle shortway.Idle) {
	spec := s.Backup.Spec
	if s.byAgent() {
		policy := spec.Job.ConcurrencyPolicy
		idle.Add(policy != "" && policy != batchv1.ForbidConcurrent, "spec.job.concurrencyPolicy",
			"without a job template, where runs never overlap")
		idle.Add(spec.COS != nil && spec.COS.Filename != "", "spec.cos.filename",
			"without a job template, where each snapshot has a name of its own")

		return idle
	}

	const why = "with a job template, which decides that by itself"
	idle.Add(spec.Store != nil, "spec.store", why)
	idle.Add(spec.TLSSecretRef != nil, "spec.tlsSecretRef", why)
	idle.Add(spec.MaxBackups != nil, "spec.maxBackups", why)
	idle.Add(spec.ServiceAccountName != "", "spec.serviceAccountName", why)
	idle.Add(spec.Resources != nil, "spec.resources", why)
	idle.Add(len(spec.PodLabels) > 0, "spec.podLabels", why)
	idle.Add(len(spec.PodAnnotations) > 0, "spec.podAnnotations", why)
	idle.AddPodSpec(spec.PodSettings, why)
	idle.Add(spec.COS != nil && store.CleanPrefix(spec.COS.Path) != "", "spec.cos.path", why)

	return idle
}
