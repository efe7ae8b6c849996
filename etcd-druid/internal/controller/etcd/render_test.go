package etcd

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/golden"
)

func forEachManifest(t *testing.T, check func(t *testing.T, name string, etcd *v1alpha1.Etcd)) {
	inputs, err := filepath.Glob("testdata/*.etcd.yaml")
	NewWithT(t).Expect(inputs, err).NotTo(BeEmpty())

	for _, input := range inputs {
		name := strings.TrimSuffix(filepath.Base(input), ".etcd.yaml")

		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(input)
			NewWithT(t).Expect(err).NotTo(HaveOccurred())

			etcd := &v1alpha1.Etcd{}
			NewWithT(t).Expect(yaml.UnmarshalStrict(text, etcd)).To(Succeed())

			check(t, name, etcd)
		})
	}
}

func renderChildren(t *testing.T, etcd *v1alpha1.Etcd, objects ...client.Object) string {
	preview, err := suite.Define(nil, nil).Render(t.Context(), scheme.Scheme, fake.NewClientBuilder().WithObjects(objects...).Build(), etcd)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	var children strings.Builder
	for _, change := range preview.Changes {
		children.WriteString("---\n" + string(mustYAML(change.After.Object)))
	}

	return children.String()
}

// A change to a pod template in a golden file restarts every such cluster when its operator is upgraded.
func TestGoldenChildren(t *testing.T) {
	forEachManifest(t, func(t *testing.T, name string, etcd *v1alpha1.Etcd) {
		golden.Check(t, "testdata/"+name+".golden.yaml", renderChildren(t, etcd))
	})
}

func TestTheManualListsEveryUnsupportedField(t *testing.T) {
	g := NewWithT(t)
	manual, err := os.ReadFile("../../../../docs/etcd-druid/compatibility.md")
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
		"{etcd: {quota: 9Mi}}":   {HavePrefix("restarts db-1, db-0, db-2, one at a time")},
		"{storageCapacity: 2Gi}": {"expands claim db-db-0 from 1Gi to 2Gi", HavePrefix("expands"), HavePrefix("expands"), ContainSubstring("leaving its pods running")},
	} {
		etcd := w.etcd()
		setting(spec)(etcd)
		w.Expect(w.Define(nil, nil).Plan(t.Context(), w.Client, etcd)).To(HaveField("Effects", HaveExactElements(effects...)), spec)
	}
}

func TestPlanSaysWhenAnEditStopsBackups(t *testing.T) {
	w := newWorld(t, backedUp, storeSecret("s3"))

	for spec, effect := range map[string]string{
		"{backup: {store: {provider: null}}}": "stops the backups, because spec.backup.store names no provider",
		"{backup: {store: null}}":             "stops the backups, because",
		"{backup: {store: {prefix: other}}}":  "where earlier moments cannot be restored",
		"{backup: {deltaSnapshotPeriod: 0s}}": "stops the continuous backups",
	} {
		etcd := w.etcd()
		setting(spec)(etcd)

		w.Expect(w.Define(nil, nil).Plan(t.Context(), w.Client, etcd)).To(HaveField("Effects", ContainElement(ContainSubstring(effect))), spec)
	}
}
