package rawtemplate

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
)

func TestAValueOutOfRangeIsNamedWithoutBeingParsed(t *testing.T) {
	inPod := func(spec string) string { return `{"spec": {"template": {"spec": ` + spec + `}}}` }

	cases := []struct{ template, message string }{
		{
			template: `{"spec": {"backoffLimit": 99999999999}}`,
			message:  "job.spec.backoffLimit: must be a whole number from",
		},
		{
			template: inPod(`{"containers": [{"resources": {"limits": {"cpu": "1e-999999999"}}}]}`),
			message:  "job.spec.template.spec.containers[0].resources.limits.cpu: must be a quantity",
		},
		{
			template: inPod(`{"volumes": [{"emptyDir": {"sizeLimit": "1e999999999"}}]}`),
			message:  "job.spec.template.spec.volumes[0].emptyDir.sizeLimit: must be a quantity",
		},
	}

	for _, c := range cases {
		raw := &runtime.RawExtension{Raw: []byte(c.template)}

		_, err := Decode[batchv1ac.JobTemplateSpecApplyConfiguration]("job", raw)

		NewWithT(t).Expect(err).To(MatchError(HavePrefix(c.message)))
	}
}
