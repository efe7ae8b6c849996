package etcdbackup

import (
	batchv1 "k8s.io/api/batch/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

const jobTemplateDecides = "the EtcdBackup has a job template, which decides that by itself"

// These two lists are the fields that have no effect with one of the two kinds of Job.
var (
	ignoredByAgent = []unsupported.Rule{
		{
			Path:     "spec.job.concurrencyPolicy",
			Reason:   "the EtcdBackup has no job template, and the agent's runs never overlap",
			Harmless: []string{string(batchv1.ForbidConcurrent)},
		},
		{
			Path:   "spec.cos.filename",
			Reason: "the EtcdBackup has no job template, and the agent gives each snapshot a name of its own",
		},
	}

	ignoredWithJobTemplate = []unsupported.Rule{
		{Path: "spec.store", Reason: jobTemplateDecides},
		{Path: "spec.tlsSecretRef", Reason: jobTemplateDecides},
		{Path: "spec.maxBackups", Reason: jobTemplateDecides},
		{Path: "spec.serviceAccountName", Reason: jobTemplateDecides},
		{Path: "spec.resources", Reason: jobTemplateDecides},
		{Path: "spec.podLabels", Reason: jobTemplateDecides},
		{Path: "spec.podAnnotations", Reason: jobTemplateDecides},
		{Path: "spec.imagePullSecrets", Reason: jobTemplateDecides},
		{Path: "spec.serviceAccountAnnotations", Reason: jobTemplateDecides},
		{Path: "spec.schedulingConstraints.*", Reason: jobTemplateDecides},
		{Path: "spec.priorityClassName", Reason: jobTemplateDecides},
	}
)

// unsupportedFields returns the settings of an EtcdBackup that have no effect.
func unsupportedFields(backup *v1beta1.EtcdBackup, state State) unsupported.Fields {
	// No schema has checked the job template, so it must not reach Find, which panics on JSON that it cannot decode.
	typed := v1beta1.EtcdBackup{Spec: backup.Spec}
	typed.Spec.Job.JobTemplate = nil

	if state.usesAgent() {
		return unsupported.Find(typed, ignoredByAgent)
	}

	fields := unsupported.Find(typed, ignoredWithJobTemplate)

	// A path such as "/" names no folder.
	if cos := backup.Spec.COS; cos != nil && store.CleanPrefix(cos.Path) != "" {
		fields.Add("spec.cos.path", jobTemplateDecides)
	}

	return fields
}
