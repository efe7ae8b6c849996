package etcd

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
)

var testImages = images.Defaults{
	Etcd:   "example.invalid/etcd:v3.6.1",
	Etcd35: "example.invalid/etcd:v3.5.1",
	Agent:  "example.invalid/agent:1",
}

// etcdWith returns an Etcd called "db", with the spec in YAML.
func etcdWith(spec string) *v1alpha1.Etcd {
	etcd := &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	if err := yaml.UnmarshalStrict([]byte(spec), &etcd.Spec); err != nil {
		panic(err)
	}

	return etcd
}

// legacyAcceptedSpec returns the spec as release 0.1.0 accepted it, with no pinned defaults.
func legacyAcceptedSpec(etcd *v1alpha1.Etcd) acceptedSpec {
	state := State{Etcd: etcd, Settings: config.Default().Controllers}

	return acceptedSpec{
		Spec:   etcd.Spec,
		Images: imagesForNewCluster(etcd.Spec, testImages),
		Backup: pinBackup(state),
	}
}
