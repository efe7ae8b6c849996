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

func configuredGroup(t *testing.T, role doris.Role, file conf.File) nodegroup.Group {
	t.Helper()

	group := nodegroup.Group{Role: role}
	NewWithT(t).Expect(group.Configure(doris.Cloud, file, nil)).To(Succeed())

	return group
}

// podsWithEmptyDirs returns a template with an emptyDir at each directory, and with no list of its data directories.
func podsWithEmptyDirs(dirs ...string) *corev1.PodTemplateSpec {
	template := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}
	container := &template.Spec.Containers[0]

	for i, dir := range dirs {
		name := fmt.Sprintf("quartet-state-%d", i)
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir})
		template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: name})
	}

	return template
}

// describeVolumes gives each volume as its directory, and then its claim's size or "emptyDir".
func describeVolumes(volumes []nodegroup.Volume) []string {
	var descriptions []string

	for _, volume := range volumes {
		storage := "emptyDir"
		if volume.Claim != nil {
			storage = volume.Claim.Spec.Resources.Requests.Storage().String()
		}

		descriptions = append(descriptions, strings.TrimPrefix(volume.Dir, beHome)+" "+storage)
	}

	return descriptions
}

func TestDefaultVolumes(t *testing.T) {
	podsWithOneDisk := podsWithEmptyDirs("/a")
	podsWithOneDisk.Annotations = map[string]string{nodegroup.DataDirsAnnotation: "/a"}

	tests := map[string]struct {
		role        doris.Role
		conf        conf.File
		emptyDir    bool
		currentPods *corev1.PodTemplateSpec
		want        []string
	}{
		"a new FE": {
			role: doris.FE,
			conf: conf.File{"meta_dir": "/meta"},
			want: []string{"/meta 20Gi"},
		},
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
		"a new compute node": {
			role: doris.Compute,
			want: []string{"/file_cache 100Gi", "/storage 20Gi"},
		},
		"a new compute node that chooses emptyDir": {
			role:     doris.Compute,
			emptyDir: true,
			want:     []string{"/file_cache emptyDir", "/storage emptyDir"},
		},
		"a compute node of release 0.1.0": {
			role:        doris.Compute,
			currentPods: podsWithEmptyDirs(beHome + "/file_cache"),
			want:        []string{"/file_cache emptyDir"},
		},
		"a compute node of release 0.1.0 that chooses emptyDir": {
			role:        doris.Compute,
			emptyDir:    true,
			currentPods: podsWithEmptyDirs(beHome + "/file_cache"),
			want:        []string{"/file_cache emptyDir"},
		},
		"a BE of Apache's operator": {
			role:        doris.BE,
			currentPods: podsWithEmptyDirs(),
			want:        []string{"/storage emptyDir"},
		},
		"an existing BE with a new disk": {
			role:        doris.BE,
			conf:        conf.File{"storage_root_path": "/a;/b"},
			currentPods: podsWithOneDisk,
			want:        []string{"/a emptyDir", "/b 100Gi"},
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			group := configuredGroup(t, test.role, test.conf)
			group.Storage.EmptyDir = test.emptyDir

			volumes := defaultVolumes(group, test.currentPods)

			NewWithT(t).Expect(describeVolumes(volumes)).To(Equal(test.want))
		})
	}
}

func TestADefaultClaimHasTheStorageClassOfItsGroup(t *testing.T) {
	fastClaim := &nodegroup.Claim{Spec: corev1.PersistentVolumeClaimSpec{StorageClassName: new("fast")}}

	group := configuredGroup(t, doris.Compute, nil)
	group.Volumes = []nodegroup.Volume{{Name: "cache", Dir: beHome + "/file_cache", Claim: fastClaim}}

	volumes := defaultVolumes(group, nil)

	NewWithT(t).Expect(volumes).To(ConsistOf(HaveField("Claim.Spec.StorageClassName", HaveValue(Equal("fast")))))
}
