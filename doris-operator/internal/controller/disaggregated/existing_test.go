package disaggregated

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestARemovedGroupKeepsTheNameThatItHadInTheSpec(t *testing.T) {
	tests := map[string]struct {
		labels map[string]string
		env    []corev1.EnvVar

		wantName      string
		wantClusterID string
	}{
		"a compute group": {
			labels:   map[string]string{"app.doris.disaggregated.cg-uniqueid": "reports"},
			wantName: "reports",
		},
		"a compute group whose user has set CLUSTER_NAME": {
			labels:   map[string]string{"app.doris.disaggregated.cg-uniqueid": "reports"},
			env:      []corev1.EnvVar{{Name: "CLUSTER_NAME", Value: "production"}},
			wantName: "reports",
		},
		"a compute cluster": {
			labels:        map[string]string{"app.doris.disaggregated.cc-clusterid": "team_db_reports"},
			env:           []corev1.EnvVar{{Name: "CLUSTER_NAME", Value: "reports"}},
			wantName:      "reports",
			wantClusterID: "team_db_reports",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			set := &appsv1.StatefulSet{}
			set.Name = "db-reports"
			set.Labels = test.labels
			set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "compute", Env: test.env}}

			group := removedComputeGroup(set)

			NewWithT(t).Expect(group).To(Equal(computeGroup{
				name:        test.wantName,
				clusterID:   test.wantClusterID,
				statefulSet: "db-reports",
				isRemoved:   true,
			}))
		})
	}
}
