package etcd_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

const day = 24 * time.Hour

// Parts of a spec, in YAML.
const (
	// s3Store uses the Secret from storeSecret("s3").
	s3Store       = "store: {provider: S3, container: backups, prefix: db, secretRef: {name: s3}}"
	oneWithBackup = "{replicas: 1, backup: {" + s3Store + "}}"

	// joinOldCluster names the cluster that startOldCluster starts.
	joinOldCluster = `etcd: {bootstrapWithExistingCluster: {
		clientEndpoints: ['http://old:2379'],
		members: [{name: old, peerUrls: ['http://old:2380']}]}}`
)

func etcdVersion(version string) string {
	return "etcd: {image: 'example.invalid/etcd:v" + version + "'}"
}

// tlsOf returns the TLS settings of a port that uses the Secrets from tlsSecrets.
func tlsOf(prefix string) string {
	return fmt.Sprintf(`{
		tlsCASecretRef: {name: %[1]s-ca},
		serverTLSSecretRef: {name: %[1]s-server},
		clientTLSSecretRef: {name: %[1]s-client}}`, prefix)
}

func spreadOver(topologyKey string) string {
	return "[{maxSkew: 1, topologyKey: " + topologyKey + ", whenUnsatisfiable: ScheduleAnyway}]"
}

func startOldCluster(members *model) {
	members.StartElsewhere("3.6.9", "old")
}

// etcdWith returns an Etcd called "db", with the spec in YAML.
func etcdWith(spec string) *v1alpha1.Etcd {
	db := &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	mergeSpec(db, spec)

	return db
}

func mergeSpec(db *v1alpha1.Etcd, spec string) {
	if err := yaml.UnmarshalStrict([]byte(spec), &db.Spec); err != nil {
		panic(err)
	}
}

// setting returns the edit that merges YAML into the spec.
func setting(spec string) func(*v1alpha1.Etcd) {
	return func(db *v1alpha1.Etcd) { mergeSpec(db, spec) }
}

// annotating returns the edit that sets an annotation.
func annotating(key, value string) func(*v1alpha1.Etcd) {
	return func(db *v1alpha1.Etcd) { metav1.SetMetaDataAnnotation(&db.ObjectMeta, key, value) }
}

func secret(name string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}
}

func keyPairSecret(name string, pair certs.Pair) *corev1.Secret {
	return secret(name, map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key})
}

// tlsSecrets returns the Secrets PREFIX-ca, PREFIX-server and PREFIX-client. The CA's key bundle.crt holds
// a second, unrelated CA as well.
func tlsSecrets(t *testing.T, prefix string) []client.Object {
	ca := certs.NewAuthority(t)
	unrelated := certs.NewAuthority(t)

	return []client.Object{
		secret(prefix+"-ca", map[string][]byte{
			"ca.crt":     ca.Cert,
			"ca.key":     ca.Key,
			"bundle.crt": slices.Concat(unrelated.Cert, ca.Cert),
		}),
		keyPairSecret(prefix+"-server", ca.Issue(t, prefix+"-server", "db-local")),
		keyPairSecret(prefix+"-client", ca.Issue(t, prefix+"-client", "db-local")),
	}
}

func storeSecret(name string) *corev1.Secret {
	return secret(name, map[string][]byte{
		"region":          []byte("region-of-" + name),
		"accessKeyID":     []byte("the-id-of-" + name),
		"secretAccessKey": []byte("the-key-of-" + name),
	})
}
