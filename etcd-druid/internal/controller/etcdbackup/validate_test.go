package etcdbackup

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func TestEachMistakeIsNamed(t *testing.T) {
	ca := certs.NewAuthority(t)
	pair := ca.Issue(t, "client")
	afterExpiry := time.Now().Add(48 * time.Hour)

	secrets := map[string]*corev1.Secret{
		"keys":     storeSecret(),
		"good":     {Data: map[string][]byte{"ca.crt": ca.Cert, "tls.crt": pair.Cert, "tls.key": pair.Key}},
		"misnamed": {Data: map[string][]byte{"ca.pem": ca.Cert}},
		"crossed":  {Data: map[string][]byte{"ca.crt": ca.Cert, "tls.crt": pair.Cert, "tls.key": ca.Key}},
	}

	cases := []struct{ spec, verdict string }{
		{
			spec:    "{tlsSecretRef: {name: absent}}",
			verdict: "SecretNotFound: spec.tlsSecretRef: Secret absent does not exist",
		},
		{
			spec:    "{tlsSecretRef: {name: misnamed}}",
			verdict: "SecretKeyMissing: spec.tlsSecretRef: in Secret misnamed, the key ca.crt is missing",
		},
		{
			spec:    "{tlsSecretRef: {name: crossed}}",
			verdict: "CertificateMismatch: spec.tlsSecretRef: in Secret crossed",
		},
		{
			spec:    "{tlsSecretRef: {name: good}}",
			verdict: "CertificateExpired: spec.tlsSecretRef: in Secret good",
		},
		{
			spec:    "{store: {secretRef: {name: absent}}}",
			verdict: "SecretNotFound: spec.store.secretRef",
		},
		{
			spec:    "{store: {secretRef: {name: good}}}",
			verdict: "SecretKeyMissing: spec.store.secretRef: in Secret good, the key region",
		},
		{
			spec:    "{store: null, cos: {bucket: b, region: r, secretRef: {name: good}}}",
			verdict: "SecretKeyMissing: spec.cos.secretRef: in Secret good, the key secretId",
		},
		{
			spec:    "{store: null, cos: {bucket: b, region: 'example.invalid/'}}",
			verdict: "InvalidSpec: spec.cos.region",
		},
		{
			spec:    "{endpoints: '', clusterName: db}",
			verdict: "ClusterNotFound: spec.clusterName",
		},
		{
			spec:    "{endpoints: 'a:b'}",
			verdict: "InvalidSpec: spec.endpoints: address 1",
		},
		{
			spec:    "{job: {schedule: '0 0 * * 7'}}",
			verdict: "InvalidSpec: spec.job.schedule",
		},
		{
			spec:    "{job: {schedule: 'TZ=UTC'}}",
			verdict: "InvalidSpec: spec.job.schedule",
		},
		{
			spec:    "{job: {jobTemplate: {spec: {podSpec: {}}}}}",
			verdict: `InvalidSpec: spec.job.jobTemplate: unknown field "spec.podSpec"`,
		},
	}

	for _, c := range cases {
		result := validate(State{Backup: backupWith(plainEndpoint, toS3, c.spec), Secrets: secrets, Now: afterExpiry})

		NewWithT(t).Expect(result.Reason+": "+result.Message).To(HavePrefix(c.verdict), c.spec)
	}
}

func TestAnEtcdsOwnCertificatesAndStoreAreFound(t *testing.T) {
	g := NewWithT(t)

	etcdSpec := decode[v1alpha1.EtcdSpec]("{backup: "+toS3+"}", `{etcd: {
		clientPort: 4001,
		clientUrlTls: {tlsCASecretRef: {name: ca, dataKey: bundle.crt}, clientTLSSecretRef: {name: caller}}}}`)

	state := State{
		Backup:  backupWith("{clusterName: db}", toS3),
		Etcd:    &v1alpha1.Etcd{Spec: *etcdSpec},
		Secrets: map[string]*corev1.Secret{"keys": storeSecret()},
	}
	state.Backup.Namespace = "team"

	g.Expect(state.connection()).To(Equal(connection{
		endpoints:    "https://db-client.team.svc:4001",
		caSecret:     "ca",
		caKey:        "bundle.crt",
		clientSecret: "caller",
		secretsField: "spec.clusterName",
	}))
	g.Expect(checkStore(state).Reason).To(Equal("ForeignStore"))
}
