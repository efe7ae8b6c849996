package etcdbackup_test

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

type (
	scenario = testkit.Scenario[*backup, *model]
	step     = testkit.Step[*backup, *model]
)

func TestKit(t *testing.T) {
	kit := suite
	kit.Fit = podsettings.Fit
	kit.Scenarios = scenarios(t)
	kit.Fields = everyField(t)

	kit.Run(t)
}

// managedCluster returns the EtcdCluster "db", the client Secret that its Etcd would issue, and a store's Secret.
func managedCluster(t *testing.T) []client.Object {
	ca := certs.NewAuthority(t)
	pair := ca.Issue(t, "client")

	return []client.Object{
		storeSecret("keys"),
		secret("db-client-tls", map[string][]byte{"ca.crt": ca.Cert, "tls.crt": pair.Cert, "tls.key": pair.Key}),
		&v1beta1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}},
	}
}

func succeeding(name, message string) step {
	return step{Name: name, Disturb: func(m *model) { m.succeedOnce(message) }}
}

func failing(name, message string) step {
	return step{Name: name, Disturb: func(m *model) { m.failOnce(message) }, Stalls: true}
}

func scenarios(t *testing.T) []scenario {
	const ownJobWithinQuota = `{job: {jobTemplate: {spec: {backoffLimit: 0, template: {spec: {
		restartPolicy: Never,
		containers: [{name: own, image: example.invalid/own, resources: {limits: {cpu: 10m, memory: 128Mi}}}]}}}}}}`

	return []scenario{
		{
			Name:     "own Job",
			Resource: backupWith(plainEndpoint, toCOS, ownJob),
			Objects:  []client.Object{storeSecret("keys")},
			Steps: []step{
				{Name: "move the keys", Edit: setting("{cos: {secretId: '', secretKey: '', secretRef: {name: keys}}}")},
				{Name: "reschedule", Edit: setting("{job: {schedule: '@daily'}}")},
			},
		},
		{
			Name:     "agent",
			Resource: backupWith("{clusterName: db}", toS3),
			Objects:  managedCluster(t),
			Steps: []step{
				failing("fail", "EndpointUnreachable: nobody answers"),
				succeeding("succeed", "stored"),
				failing("fail in the next run", "StoreFailed: access was refused"),
				{Name: "delete", Delete: true},
			},
		},
		{
			Name:     "own Job runs",
			Resource: backupWith(plainEndpoint, ownJobWithinQuota),
			Steps:    []step{succeeding("succeed", ""), failing("fail in the next run", "")},
		},
	}
}

func everyField(t *testing.T) testkit.Fields[*backup] {
	const (
		byCluster = "{endpoints: null, clusterName: db}"
		withCOS   = "{store: null, cos: {bucket: backups-1, region: ap-beijing, " +
			"secretId: me, secretKey: " + inlineKey + "}}"

		withOwnJob = `{store: null, cos: {bucket: backups-1}, job: {jobTemplate: {spec: {template: {spec: {
			restartPolicy: Never, containers: [{name: own, image: own}]}}}}}}`
		otherJob = "{spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: other, image: other}]}}}}"
	)

	try := func(value string) testkit.Field { return testkit.Field{Values: []string{value}} }
	tryOn := func(spec, value string) testkit.Field { return testkit.Field{With: spec, Values: []string{value}} }

	byPath := map[string]testkit.Field{
		"spec.endpoints":          try("'a.example.invalid, b.example.invalid'"),
		"spec.clusterName":        tryOn(byCluster, "own"),
		"spec.tlsSecretRef":       try("{name: db-client-tls}"),
		"spec.maxBackups":         try("3"),
		"spec.serviceAccountName": try("writer"),
		"spec.resources":          try("{limits: {memory: 1Gi}}"),

		"spec.store.provider":         try("local"),
		"spec.store.container":        try("another"),
		"spec.store.prefix":           try("a/b"),
		"spec.store.endpointOverride": try("https://s3.example.invalid"),
		"spec.store.secretRef":        try("{name: others}"),

		"spec.cos.bucket":    tryOn(withCOS, "other-1"),
		"spec.cos.region":    tryOn(withCOS, "ap-nanjing"),
		"spec.cos.path":      tryOn(withCOS, "/a/"),
		"spec.cos.secretId":  tryOn(withCOS, "you"),
		"spec.cos.secretKey": tryOn(withCOS, "other"),
		"spec.cos.filename":  tryOn(withOwnJob, "etcd.db"),
		"spec.cos.secretRef": tryOn(withOwnJob, "{name: keys}"),

		"spec.job.schedule":                   try("'@daily'"),
		"spec.job.timeZone":                   try("Etc/UTC"),
		"spec.job.suspend":                    try("true"),
		"spec.job.startingDeadlineSeconds":    try("60"),
		"spec.job.successfulJobsHistoryLimit": try("0"),
		"spec.job.failedJobsHistoryLimit":     try("5"),
		"spec.job.concurrencyPolicy":          tryOn(withOwnJob, "Replace"),
		"spec.job.jobTemplate":                tryOn(withOwnJob, otherJob),
	}

	maps.Copy(byPath, podsettings.Fields())

	clusterWithTemplate := testkit.FromYAML[v1beta1.EtcdCluster](`{
		metadata: {name: own},
		spec: {serviceName: peers, selector: {matchLabels: {app: db}}, template: {labels: {app: db}}}}`)

	return testkit.Fields[*backup]{
		Resource: backupWith(plainEndpoint, toS3),
		Objects:  append(managedCluster(t), storeSecret("others"), clusterWithTemplate),
		ByPath:   byPath,
	}
}
