package etcdbackup

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
)

// Parts of a spec, in YAML.
const (
	plainEndpoint = "{endpoints: 'etcd.example.invalid:2379'}"
	toS3          = "{store: {provider: S3, container: backups, prefix: db, secretRef: {name: keys}}}"
)

// decode merges each text into a new T.
func decode[T any](texts ...string) *T {
	result := new(T)

	for _, text := range texts {
		if err := yaml.UnmarshalStrict([]byte(text), result); err != nil {
			panic(err)
		}
	}

	return result
}

// backupWith returns an EtcdBackup called "nightly", with the YAML merged into its spec.
func backupWith(specs ...string) *v1beta1.EtcdBackup {
	return &v1beta1.EtcdBackup{
		ObjectMeta: metav1.ObjectMeta{Name: "nightly"},
		Spec:       *decode[v1beta1.EtcdBackupSpec](specs...),
	}
}

func storeSecret() *corev1.Secret {
	return &corev1.Secret{
		Data: map[string][]byte{
			"region":    []byte("the-test-region"),
			"secretId":  []byte("THE-TEST-KEY-ID"),
			"secretKey": []byte("the-test-secret-key"),
		},
	}
}
