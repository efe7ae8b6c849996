package etcd

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/golden"
)

// A change to a pod template in a golden file restarts every such cluster when its operator is upgraded.
func TestGoldenChildren(t *testing.T) {
	inputs, err := filepath.Glob("testdata/*.etcd.yaml")
	NewWithT(t).Expect(inputs, err).NotTo(BeEmpty())
	for _, input := range inputs {
		t.Run(filepath.Base(input), func(t *testing.T) {
			g := NewWithT(t)
			text, err := os.ReadFile(input)
			g.Expect(err).NotTo(HaveOccurred())
			etcd := &v1alpha1.Etcd{}
			g.Expect(yaml.UnmarshalStrict(text, etcd)).To(Succeed())
			preview, err := suite.Define(nil, nil).Render(t.Context(), scheme.Scheme, fake.NewClientBuilder().Build(), etcd)
			g.Expect(err).NotTo(HaveOccurred())

			var children strings.Builder
			for _, change := range preview.Changes {
				children.WriteString("---\n" + string(mustYAML(change.After.Object)))
			}
			golden.Check(t, strings.TrimSuffix(input, ".etcd.yaml")+".golden.yaml", children.String())
		})
	}
}

func TestTheManualListsEveryUnsupportedField(t *testing.T) {
	g := NewWithT(t)
	manual, err := os.ReadFile("../../../docs/etcd-druid.md")
	g.Expect(err).NotTo(HaveOccurred())
	_, section, _ := strings.Cut(string(manual), "\n## Unsupported fields\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var paths []string
	for _, field := range unsupportedFields {
		paths = append(paths, "`"+field.path+"`")
	}
	g.Expect(regexp.MustCompile("`spec(\\.\\w+)+`").FindAllString(section, -1)).To(ConsistOf(paths))
}

func TestPlanSaysWhatWouldHappenToTheMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 3, storageCapacity: 1Gi}")
	for spec, effects := range map[string][]any{
		"{}":                     nil,
		"{replicas: 5}":          {"adds db-3, db-4, one at a time, each first as a learner"},
		"{replicas: 1}":          {HavePrefix("removes db-2, db-1, one at a time")},
		"{replicas: 0}":          {HavePrefix("stops all 3 members")},
		"{etcd: {quota: 1Gi}}":   {HavePrefix("restarts db-1, db-0, db-2, one at a time")},
		"{storageCapacity: 2Gi}": {"expands claim db-db-0 from 1Gi to 2Gi", HavePrefix("expands"), HavePrefix("expands"), ContainSubstring("leaving its pods running")},
	} {
		etcd := w.etcd()
		setting(spec)(etcd)
		w.Expect(w.Define(nil, nil).Plan(t.Context(), w.Client, etcd)).To(HaveField("Effects", HaveExactElements(effects...)), spec)
	}
}
