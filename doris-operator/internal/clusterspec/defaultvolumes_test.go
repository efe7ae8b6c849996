package clusterspec

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

const beHome = "/opt/apache-doris/be"

func configured(t *testing.T, role doris.Role, file conf.File) nodegroup.Group {
	t.Helper()

	g := nodegroup.Group{Role: role}
	NewWithT(t).Expect(g.Configure(doris.Cloud, file, nil)).To(Succeed())

	return g
}

// podsWith has an emptyDir at each directory. Its annotation lists none if dataDirs is empty.
func podsWith(dataDirs string, emptyDirs ...string) *corev1.PodTemplateSpec {
	pods := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}
	pods.Annotations = map[string]string{nodegroup.DataDirsAnnotation: dataDirs}

	container := &pods.Spec.Containers[0]
	for i, dir := range emptyDirs {
		name := fmt.Sprint("quartet-state-", i)
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir})
		pods.Spec.Volumes = append(pods.Spec.Volumes, corev1.Volume{Name: name})
	}

	return pods
}

func TestDefaultVolumes(t *testing.T) {
	for name, test := range map[string]struct {
		role     doris.Role
		conf     conf.File
		emptyDir bool
		present  *corev1.PodTemplateSpec
		want     []string
	}{
		"a new FE": {role: doris.FE, conf: conf.File{"meta_dir": "/meta"}, want: []string{"/meta 20Gi"}},
		"a new BE with two disks and a log": {
			role: doris.BE,
			conf: conf.File{"storage_root_path": "/a;/b", "group_commit_wal_path": " /wal ; /a/wal;"},
			want: []string{"/a 100Gi", "/b 100Gi", "/wal 20Gi"},
		},
		"a new CN": {
			role: doris.CN,
			conf: conf.File{"be_node_role": "computation"},
			want: []string{"/storage 20Gi"},
		},
		"a new compute node": {role: doris.Compute, want: []string{"/file_cache 100Gi", "/storage 20Gi"}},
		"one that chooses no claim": {
			role:     doris.Compute,
			emptyDir: true,
			want:     []string{"/file_cache emptyDir", "/storage emptyDir"},
		},
		"a compute node of the release": {
			role:    doris.Compute,
			present: podsWith("", beHome+"/file_cache"),
			want:    []string{"/file_cache emptyDir"},
		},
		"the same after choosing emptyDir": {
			role:     doris.Compute,
			emptyDir: true,
			present:  podsWith("", beHome+"/file_cache"),
			want:     []string{"/file_cache emptyDir"},
		},
		"a BE of Apache's operator": {role: doris.BE, present: podsWith(""), want: []string{"/storage emptyDir"}},
		"an old BE with a new disk": {
			role:    doris.BE,
			conf:    conf.File{"storage_root_path": "/a;/b"},
			present: podsWith("/a", "/a"),
			want:    []string{"/a emptyDir", "/b 100Gi"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := configured(t, test.role, test.conf)
			g.Storage.EmptyDir = test.emptyDir

			var found []string
			for _, volume := range defaultVolumes(g, test.present) {
				kind := "emptyDir"
				if volume.Claim != nil {
					kind = volume.Claim.Spec.Resources.Requests.Storage().String()
				}

				found = append(found, strings.TrimPrefix(volume.Dir, beHome)+" "+kind)
			}

			NewWithT(t).Expect(found).To(Equal(test.want))
		})
	}
}

func TestADefaultClaimHasTheStorageClassOfItsGroup(t *testing.T) {
	g := configured(t, doris.Compute, nil)
	fast := &nodegroup.Claim{Spec: corev1.PersistentVolumeClaimSpec{StorageClassName: new("fast")}}
	g.Volumes = []nodegroup.Volume{{Name: "cache", Dir: beHome + "/file_cache", Claim: fast}}

	NewWithT(t).Expect(defaultVolumes(g, nil)).To(ConsistOf(HaveField("Claim.Spec.StorageClassName", HaveValue(Equal("fast")))))
}
