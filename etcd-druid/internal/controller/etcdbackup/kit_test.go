package etcdbackup

import (
	"maps"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const fittedJob = `{job: {jobTemplate: {spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never,
	containers: [{name: own, image: example.invalid/own, resources: {limits: {cpu: 10m, memory: 128Mi}}}]}}}}}}`

func TestKit(t *testing.T) {
	type step = testkit.Step[*backup, *model]
	ca := certs.NewAuthority(t)
	pair := ca.Issue(t, "client")
	certificates := secret("db-client-tls", map[string][]byte{
		"ca.crt":  ca.Cert,
		"tls.crt": pair.Cert,
		"tls.key": pair.Key,
	})

	objects := []client.Object{keys("keys"), certificates, &v1beta1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}}
	kit := suite
	kit.Fit = podsettings.Fit
	kit.Scenarios = []testkit.Scenario[*backup, *model]{
		{
			Name:     "own Job",
			Resource: backupWith(plain, toCOS, ownJob),
			Objects:  objects[:1],
			Steps: []step{
				{Name: "move the keys", Edit: editing("{cos: {secretId: '', secretKey: '', secretRef: {name: keys}}}")},
				{Name: "reschedule", Edit: editing("{job: {schedule: '@daily'}}")},
			},
		},
		{
			Name:     "agent",
			Resource: backupWith("{clusterName: db}", toS3),
			Objects:  objects,
			Steps: []step{
				{Name: "fail", Disturb: running(1, "EndpointUnreachable: nobody answers"), Stalls: true},
				{Name: "succeed", Disturb: running(0, "stored")},
				{Name: "fail in the next run", Disturb: running(1, "StoreFailed: access was refused"), Stalls: true},
				{Name: "delete", Delete: true},
			},
		},
		{
			Name:     "own Job runs",
			Resource: backupWith(plain, fittedJob),
			Steps: []step{
				{Name: "succeed", Disturb: running(0, "")},
				{Name: "fail in the next run", Disturb: running(1, ""), Stalls: true},
			},
		},
	}

	const cos = "{store: null, cos: {bucket: backups-1, region: ap-beijing, secretId: me, secretKey: " + inlineKey + "}}"
	const own = "{store: null, cos: {bucket: backups-1}, job: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: own, image: own}]}}}}}}"
	values := func(values ...string) testkit.Field { return testkit.Field{Values: values} }
	with := func(with, value string) testkit.Field { return testkit.Field{With: with, Values: []string{value}} }
	kit.Fields = testkit.Fields[*backup]{
		Resource: backupWith(plain, toS3),
		Objects: append(objects, keys("others"), &v1beta1.EtcdCluster{
			ObjectMeta: metav1.ObjectMeta{Name: "own"},
			Spec:       ownPods(),
		}),
		ByPath: map[string]testkit.Field{
			"spec.endpoints":          values("'a.example.invalid, b.example.invalid'"),
			"spec.clusterName":        with("{endpoints: null, clusterName: db}", "own"),
			"spec.tlsSecretRef":       values("{name: db-client-tls}"),
			"spec.maxBackups":         values("3"),
			"spec.serviceAccountName": values("writer"),
			"spec.resources":          values("{limits: {memory: 1Gi}}"),

			"spec.store.provider":         values("local"),
			"spec.store.container":        values("another"),
			"spec.store.prefix":           values("a/b"),
			"spec.store.endpointOverride": values("https://s3.example.invalid"),
			"spec.store.secretRef":        values("{name: others}"),

			"spec.cos.bucket":    with(cos, "other-1"),
			"spec.cos.region":    with(cos, "ap-nanjing"),
			"spec.cos.path":      with(cos, "/a/"),
			"spec.cos.secretId":  with(cos, "you"),
			"spec.cos.secretKey": with(cos, "other"),
			"spec.cos.filename":  with(own, "etcd.db"),
			"spec.cos.secretRef": with(own, "{name: keys}"),

			"spec.job.schedule":                   values("'@daily'"),
			"spec.job.timeZone":                   values("Etc/UTC"),
			"spec.job.suspend":                    values("true"),
			"spec.job.startingDeadlineSeconds":    values("60"),
			"spec.job.successfulJobsHistoryLimit": values("0"),
			"spec.job.failedJobsHistoryLimit":     values("5"),
			"spec.job.concurrencyPolicy":          with(own, "Replace"),
			"spec.job.jobTemplate": with(own,
				"{spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: other, image: other}]}}}}"),
		},
	}

	maps.Copy(kit.Fields.ByPath, podsettings.Fields())

	kit.Run(t)
}

func ownPods() (spec v1beta1.EtcdClusterSpec) {
	decode(&spec, "{serviceName: peers, selector: {matchLabels: {app: db}}, template: {labels: {app: db}}}")
	return spec
}
