package main

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/cli"
)

func render(t *testing.T, input string, args ...string) (children, warnings string, err error) {
	var stdout, stderr bytes.Buffer
	command := cli.Command(operator())
	command.SetArgs(append([]string{"render"}, args...))
	command.SetIn(strings.NewReader(input))
	command.SetOut(&stdout)
	command.SetErr(&stderr)
	err = command.ExecuteContext(t.Context())

	return stdout.String(), stderr.String(), err
}

func classicManifest(name, spec string) string {
	return "{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, metadata: {name: " + name + "}, spec: " + spec + "}\n"
}

func disaggregatedManifest(name, rest string) string {
	return "{apiVersion: disaggregated.cluster.doris.com/v1, kind: DorisDisaggregatedCluster, metadata: {name: " + name +
		"}, spec: {metaService: {image: ms, fdb: {address: 'a:b@fdb:4501'}}, feSpec: {image: fe}, " + rest + "}}\n"
}

func TestOurExamplesRenderWithNothingUnsupported(t *testing.T) {
	g := NewWithT(t)
	examples, err := filepath.Glob("../../examples/*.yaml")
	g.Expect(examples, err).NotTo(BeEmpty())

	for _, example := range examples {
		children, warnings, err := render(t, "", "-f", example)
		g.Expect(children, err).To(ContainSubstring("kind: StatefulSet"), example)
		g.Expect(warnings).NotTo(Or(ContainSubstring("unsupported"), ContainSubstring("no volume")), example)
	}
}

func TestBadInputGetsAMessageThatNamesTheField(t *testing.T) {
	const conf = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {fe.conf: 'query_port = many'}}"
	for input, field := range map[string]string{
		classicManifest("db", "{}"):                                       "spec.feSpec",
		classicManifest("db", "{beSpec: {image: be}}"):                    "spec.feSpec",
		classicManifest("db", "{feSpec: {}}"):                             "spec.feSpec.image",
		classicManifest("db", "{feSpec: {image: fe, electionNumber: 0}}"): "spec.feSpec.electionNumber",
		classicManifest("db", "{feSpec: {image: fe, replicas: 0}}"):       "spec.feSpec.replicas",
		classicManifest("db", "{feSpec: {image: fe, replica: 3}}"):        "replica",
		classicManifest("db",
			"{feSpec: {image: fe, persistentVolumes: [{name: meta}]}}"): "spec.feSpec.persistentVolumes[0].persistentVolumeClaimSpec",
		classicManifest("db",
			"{feSpec: {image: fe, podLabels: {'a b': c}}}"): "spec.feSpec.podLabels",
		classicManifest("db",
			"{feSpec: {image: fe}, adminUser: {name: ops, password: 'a b'}}"): "spec.adminUser.password",
		classicManifest("db",
			"{feSpec: {image: fe, configMapInfo: {configMapName: c}}}") + conf: "spec.feSpec.configMapInfo.configMapName: in its fe.conf, query_port",
		classicManifest(strings.Repeat("a", 50), "{feSpec: {image: fe}}"): "metadata.name",
		disaggregatedManifest("db",
			"computeGroups: [{uniqueId: a_b, image: be}, {uniqueId: a-b, image: be}]"): "spec.computeGroups",
		disaggregatedManifest("db",
			"computeGroups: [{uniqueId: 'Cg 1', image: be}]"): "spec.computeGroups[0].uniqueId",
		disaggregatedManifest("db", "computeGroups: [{image: be}]"): "spec.computeGroups[0].uniqueId",
		disaggregatedManifest("db",
			"computeGroups: [{uniqueId: a, image: be}, {uniqueId: a-external, image: b}]"): "spec.computeGroups[1]",
		disaggregatedManifest("db", "disMS: {name: ms}"): "mixes two shapes",
		disaggregatedManifest(strings.Repeat("a", 45),
			"computeGroups: [{uniqueId: abcdefgh, image: be}]"): "spec.computeGroups",
	} {
		_, _, err := render(t, input, "-f", "-")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(field)), input)
	}
}

func TestTheClusterIDIsUpstreams(t *testing.T) {
	children, _, err := render(t, disaggregatedManifest("test-disaggregated-cluster", "computeGroups: []"), "-f", "-", "-n", "default")
	NewWithT(t).Expect(children, err).To(ContainSubstring(`value: "1751150972"`))
}

func TestNoPasswordIsPrinted(t *testing.T) {
	children, warnings, err := render(t, classicManifest("db",
		"{feSpec: {image: fe}, adminUser: {name: ops, password: hunter2}}"), "-f", "-")
	NewWithT(t).Expect(children+warnings, err).To(And(ContainSubstring("/etc/basic_auth"), Not(ContainSubstring("hunter2")), Not(ContainSubstring("aHVudGVyMg"))))
}

func TestAMountedConfThatTheScriptsDoNotCompleteGetsAWarning(t *testing.T) {
	cluster := strings.Replace(disaggregatedManifest("db",
		"computeGroups: [{uniqueId: a, image: be, configMaps: [{name: c}]}]"),
		"{image: fe}", "{image: fe, configMaps: [{name: c}]}", 1)

	for setting, file := range map[string]string{
		"enable_fqdn_mode = true": "fe.conf",
		"deploy_mode = cloud":     "be.conf",
	} {
		t.Run(file, func(t *testing.T) {
			warningsWith := func(conf string) (string, error) {
				configMap := "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {" + file + ": '" + conf + "'}}"
				_, warnings, err := render(t, cluster+"---\n"+configMap, "-f", "-")

				return warnings, err
			}

			g := NewWithT(t)
			g.Expect(warningsWith("sys_log_level = INFO")).To(ContainSubstring(file + " lacks " + setting))
			g.Expect(warningsWith(setting)).NotTo(ContainSubstring("lacks"))
		})
	}
}
