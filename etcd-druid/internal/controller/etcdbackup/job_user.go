package etcdbackup

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/rawtemplate"
)

// containersAnnotation is on a Job from the user's template. It names the template's containers, with spaces
// between them, so that they can be told from those that admission injects.
const containersAnnotation = "etcd.quartet.dev/containers"

type envVar = corev1ac.EnvVarApplyConfiguration

func decodeJobTemplate(backup *v1beta1.EtcdBackup) (*batchv1ac.JobTemplateSpecApplyConfiguration, error) {
	raw := backup.Spec.Job.JobTemplate

	return rawtemplate.Decode[batchv1ac.JobTemplateSpecApplyConfiguration]("spec.job.jobTemplate", raw)
}

// completeUsersJob gives each container of the user's template the backup's settings.
func completeUsersJob(job *batchv1ac.JobTemplateSpecApplyConfiguration, state State) {
	containers := job.Spec.Template.Spec.Containers

	var names []string

	for i := range containers {
		containers[i].Env = mergeVariables(containers[i].Env, settingsAsVariables(state))
		names = append(names, ptr.Deref(containers[i].Name, ""))
	}

	job.WithAnnotations(map[string]string{containersAnnotation: strings.Join(names, " ")})
}

// settingsAsVariables returns the variables that upstream's image reads.
func settingsAsVariables(state State) []*envVar {
	cos := ptr.Deref(state.Backup.Spec.COS, v1beta1.COS{})
	keysSecret := cosKeysSecretName(state.Backup)

	return []*envVar{
		plainVariable("OPTIONTYPE", "backup"),
		plainVariable("BUCKET", cos.Bucket),
		plainVariable("FILENAME", cos.Filename),
		secretVariable("AK", keysSecret, cosIDKey),
		secretVariable("SK", keysSecret, cosSecretKey),
		plainVariable("REGION", cos.Region),
		plainVariable("ENDPOINTS", state.connection().endpoints),
	}
}

func plainVariable(name, value string) *envVar {
	return corev1ac.EnvVar().WithName(name).WithValue(value)
}

// secretVariable returns a variable that reads a key of a Secret, or an empty variable if secretName is "".
func secretVariable(name, secretName, key string) *envVar {
	// Applying the empty value removes the key that upstream's operator has written there in plain text.
	variable := plainVariable(name, "")
	if secretName == "" {
		return variable
	}

	reference := corev1ac.SecretKeySelector().WithName(secretName).WithKey(key)

	return variable.WithValueFrom(corev1ac.EnvVarSource().WithSecretKeyRef(reference))
}

// mergeVariables lets a setting replace the template's variable of the same name, unless the setting is empty.
func mergeVariables(fromTemplate []envVar, settings []*envVar) []envVar {
	merged := fromTemplate

	for _, setting := range settings {
		hasSameName := func(variable envVar) bool { return ptr.Equal(variable.Name, setting.Name) }

		isEmpty := *setting.Value == "" && setting.ValueFrom == nil
		if isEmpty && slices.ContainsFunc(merged, hasSameName) {
			continue
		}

		merged = slices.DeleteFunc(merged, hasSameName)
		merged = append(merged, *setting)
	}

	return merged
}

// usersContainers names the containers that do a Job's work. Without the annotation, that is all of them.
func usersContainers(job *batchv1.Job) []string {
	if annotated := strings.Fields(job.Annotations[containersAnnotation]); len(annotated) > 0 {
		return annotated
	}

	var names []string
	for _, container := range job.Spec.Template.Spec.Containers {
		names = append(names, container.Name)
	}

	return names
}
