package main

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOurExamplesRenderWithNothingUnsupported(t *testing.T) {
	g := NewWithT(t)

	examples, err := filepath.Glob("../../examples/*.yaml")
	g.Expect(examples, err).NotTo(BeEmpty())

	for _, example := range examples {
		result, err := runRender(t, "", "-f", example)
		g.Expect(err).NotTo(HaveOccurred(), example)

		g.Expect(result.children).To(ContainSubstring("kind: StatefulSet"), example)
		g.Expect(result.warnings).NotTo(ContainSubstring("unsupported"), example)
		g.Expect(result.warnings).NotTo(ContainSubstring("no volume"), example)
	}
}

func TestBadInputGetsAMessageThatNamesTheField(t *testing.T) {
	withComputeGroups := func(groups string) string {
		return disaggregatedManifest("feSpec: {image: fe}, computeGroups: " + groups)
	}

	tests := map[string]struct {
		manifest string
		want     string
	}{
		"an empty spec": {
			manifest: classicManifest("{}"),
			want:     "spec.feSpec",
		},
		"BEs with no FEs": {
			manifest: classicManifest("{beSpec: {image: be}}"),
			want:     "spec.feSpec",
		},
		"no image": {
			manifest: classicManifest("{feSpec: {}}"),
			want:     "spec.feSpec.image",
		},
		"no followers": {
			manifest: classicManifest("{feSpec: {image: fe, electionNumber: 0}}"),
			want:     "spec.feSpec.electionNumber",
		},
		"too many followers": {
			manifest: classicManifest("{feSpec: {image: fe, electionNumber: 2147483647}}"),
			want:     "spec.feSpec.electionNumber",
		},
		"no FE replicas": {
			manifest: classicManifest("{feSpec: {image: fe, replicas: 0}}"),
			want:     "spec.feSpec.replicas",
		},
		"an unknown field": {
			manifest: classicManifest("{feSpec: {image: fe, replica: 3}}"),
			want:     "replica",
		},
		"a volume with no size": {
			manifest: classicManifest("{feSpec: {image: fe, persistentVolumes: [{name: meta}]}}"),
			want:     "spec.feSpec.persistentVolumes[0].persistentVolumeClaimSpec",
		},
		"too many mounts": {
			manifest: classicManifest("{feSpec: {image: fe, secrets: [" + strings.Repeat("{secretName: s},", 300) + "]}}"),
			want:     "at most 256",
		},
		"a bad label": {
			manifest: classicManifest("{feSpec: {image: fe, podLabels: {'a b': c}}}"),
			want:     "spec.feSpec.podLabels",
		},
		"a password with a space": {
			manifest: classicManifest("{feSpec: {image: fe}, adminUser: {name: ops, password: 'a b'}}"),
			want:     "spec.adminUser.password",
		},
		"a bad port in the conf": {
			manifest: withFEConf("query_port = many"),
			want:     "spec.feSpec.configMapInfo.configMapName: in its fe.conf, query_port",
		},
		"a long name": {
			manifest: namedClassicManifest(strings.Repeat("a", 50), "{feSpec: {image: fe}}"),
			want:     "metadata.name",
		},
		"compute groups that would share a StatefulSet": {
			manifest: withComputeGroups("[{uniqueId: a_b, image: be}, {uniqueId: a-b, image: be}]"),
			want:     "spec.computeGroups",
		},
		"compute groups that would share a Service": {
			manifest: withComputeGroups("[{uniqueId: a, image: be}, {uniqueId: a-external, image: b}]"),
			want:     "spec.computeGroups[1]",
		},
		"a bad uniqueId": {
			manifest: withComputeGroups("[{uniqueId: 'Cg 1', image: be}]"),
			want:     "spec.computeGroups[0].uniqueId",
		},
		"no uniqueId": {
			manifest: withComputeGroups("[{image: be}]"),
			want:     "spec.computeGroups[0].uniqueId",
		},
		"too many pods": {
			manifest: withComputeGroups("[{uniqueId: a, image: be, replicas: 10000}]"),
			want:     "spec.computeGroups[0].replicas",
		},
		"both metaService and disMS": {
			manifest: disaggregatedManifest("feSpec: {image: fe}, disMS: {name: ms}"),
			want:     "mixes two shapes",
		},
		"a name and a uniqueId that are too long together": {
			manifest: namedDisaggregatedManifest(strings.Repeat("a", 45),
				"feSpec: {image: fe}, computeGroups: [{uniqueId: abcdefgh, image: be}]"),
			want: "spec.computeGroups",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			expectRefused(t, test.manifest, test.want)
		})
	}
}

func TestTheClusterIDIsThatOfApachesOperator(t *testing.T) {
	manifest := namedDisaggregatedManifest("test-disaggregated-cluster", "feSpec: {image: fe}, computeGroups: []")

	result := render(t, manifest, "-n", "default")

	NewWithT(t).Expect(result.children).To(ContainSubstring(`value: "1751150972"`))
}

func TestNoPasswordIsPrinted(t *testing.T) {
	const passwordInBase64 = "aHVudGVyMg"

	g := NewWithT(t)

	result := render(t, classicManifest("{feSpec: {image: fe}, adminUser: {name: ops, password: hunter2}}"))

	printed := result.children + result.warnings
	g.Expect(printed).To(ContainSubstring("/etc/basic_auth"))
	g.Expect(printed).NotTo(ContainSubstring("hunter2"))
	g.Expect(printed).NotTo(ContainSubstring(passwordInBase64))
}

func TestAMountedConfThatTheScriptsDoNotCompleteGetsAWarning(t *testing.T) {
	manifest := disaggregatedManifest("feSpec: {image: fe, configMaps: [{name: c}]}, " +
		"computeGroups: [{uniqueId: a, image: be, configMaps: [{name: c}]}]")

	settingsByFile := map[string]string{
		"fe.conf": "enable_fqdn_mode = true",
		"be.conf": "deploy_mode = cloud",
	}

	for file, setting := range settingsByFile {
		t.Run(file, func(t *testing.T) {
			g := NewWithT(t)

			withoutSetting := render(t, withConf(manifest, file, "sys_log_level = INFO"))
			g.Expect(withoutSetting.warnings).To(ContainSubstring(file + " lacks " + setting))

			withSetting := render(t, withConf(manifest, file, setting))
			g.Expect(withSetting.warnings).NotTo(ContainSubstring("lacks"))
		})
	}
}
